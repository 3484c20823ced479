"""What an operator can do to a revision. The commands, the apps and the chat all call these."""
