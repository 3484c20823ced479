"""What Telegram would hold and allow: people, chats, messages and updates. It knows no HTTP."""
