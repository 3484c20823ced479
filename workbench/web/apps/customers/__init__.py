"""Customers: registration, and every later change to a customer or their days."""
