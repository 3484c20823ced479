"""Practice: set-up, policy, features, the bot, staff and the access log."""
