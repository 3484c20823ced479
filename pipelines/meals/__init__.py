"""Turns a plan's targets into meals, from an approved catalog and a customer's constraints."""
