"""What customers read once an operator has approved it: a plan, or the week's report."""
