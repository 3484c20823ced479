"""Who the customers are: registration, and every later change to their authority."""
