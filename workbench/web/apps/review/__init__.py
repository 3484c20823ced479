"""Review: the queue, and one card to decide."""
