"""What the days show: which of them mislead, the estimate, and the weekly snapshot."""
