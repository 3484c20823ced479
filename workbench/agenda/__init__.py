"""What is due now, as a function of the clock: prompts, the daily run, and word of an outage."""
