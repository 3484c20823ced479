"""Lays results out for the terminal or, with `--json`, prints their documents."""
