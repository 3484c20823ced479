"""Folds ledger rows into what holds now: the practice, and each customer.

`customer.read_customer` gathers one customer's `authority`, `diary`, `revisions` and `timeline`.
`cache` reads many of them faster, to the same result.
"""
