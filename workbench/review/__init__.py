"""A customer receives only the exact revision that an operator approved.

`run` finds who is due a revision, `compiler` makes it, `card` shows it, and `actions` take it as
far as a request to send, where `workbench.outbox` takes over. Every action goes by the table in
`transitions`, and stops at whatever `blocking` finds.
"""
