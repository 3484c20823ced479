"""A home on disk: hash-chained streams, their heads, and the locks that guard them."""
