"""A practice of simulated customers. Their records are invented; their decisions are not."""
