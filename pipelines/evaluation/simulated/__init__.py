"""Invented customers: `bodies`, the `people` who live in them, `cohorts`, and a `practice`."""
