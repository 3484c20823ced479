"""Trends: one customer's progress."""
