"""Makes the content of revisions from a case. Nothing here writes, locks or calls a model."""
