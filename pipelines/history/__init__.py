"""From ledger rows to what is so: the practice, authority, revisions, targets and days."""
