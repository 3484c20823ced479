"""What a card says and offers of a revision, in the Review app and in Telegram alike."""
