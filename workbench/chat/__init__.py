"""The conversation with customers and trainers. It reads updates and asks for posts: no network."""
