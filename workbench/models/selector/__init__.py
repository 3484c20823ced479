"""Chooses one of two fixed lines for the Korean daily confirmation. It writes no word itself."""
