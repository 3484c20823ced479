"""Reads prose, whoever wrote it: its numbers, whom it names, and advice that is prohibited."""
