"""What holds for a whole practice: its settings, policy and features."""
