"""The operators' side of Telegram: the review topic, its cards, and what their buttons do."""
