"""Every event type, the units they are stored in, and the findings that point at bad data."""
