"""Cohort: everyone at once, and a box for SQL."""
