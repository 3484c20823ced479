"""Where people decide: the practice, its customers, review, and what is shown to them."""
