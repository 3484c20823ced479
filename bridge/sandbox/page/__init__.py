"""The chat page, on which anyone can be a customer, an operator or a trainer."""
