"""Charts, and the reports that carry them."""
