"""Chat messages that need no approval: cards, prompts and alerts. Each is sent at most once."""
