"""The DuckDB stage: views across customers, what past changes achieved, and a coach's own SQL."""
