"""The chat page: what the bot sent, as its readers would see it."""
