"""Brings logs into the ledgers. Start at `recording`.

It divides them into customers' `shares`, keeps what is new by `novelty`, and reports the
`differences` from what is recorded. `past` lists imports, and undoes one.
"""
