"""Getting ledgers back: `restoring` a whole backup, or the `repair` of one owner's damage.

Both work out what can be had of each stream (`recovered_stream`), build the new ledgers beside the
live ones (`staging`), add what must not be forgotten (`carry_over`), and only then replace them.
"""
