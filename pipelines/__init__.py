"""Facts and candidates. No network, no screen and no sentences: only codes with parameters."""
