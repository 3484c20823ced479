"""Deliveries: what waits, what arrived, what is unknown, and any history as it was known."""
