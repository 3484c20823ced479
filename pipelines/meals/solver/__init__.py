"""Finds a day's meals for a brief.

Each of the `attempts` takes `shortlists`, and solves one `integer_program` for the `foods` and a
second for their `portions`. Both keep the `balance`.
"""
