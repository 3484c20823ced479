"""What a check-in asks, how its answers are read and screened, and how it reaches the ledger."""
