"""What the general reader cannot know about particular apps. A new one goes in `known.APPS`."""
