"""What operators do to customers' days: imports, corrections, marks and safety flags."""
