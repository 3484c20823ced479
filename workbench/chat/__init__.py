"""The conversation with customers and trainers. It reads updates, and asks the bridge for posts.

An update is stored in the `inbox`. The `switchboard` finds out who is speaking, and begins one of
the `turns`, which `customers` or `trainers` then take. An answer to a check-in goes on to the
`interview`, and a saved one to `after_saving`.
"""
