"""Turns the files that coaches are sent into records. Start at `logs.read_logs`."""
