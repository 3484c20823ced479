"""The files of the program that coachbench replaces: its customers and their ledgers."""
