"""A check-in apart from any chat: what it asks, and how its answers reach the ledger.

`flows` lists the steps, `answers` reads what is typed, `drafts` moves from step to step, and
`saving` writes the ledger.
"""
