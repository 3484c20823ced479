"""Telegram in, Telegram out. The only holder of the bot token; it keeps no files of its own."""
