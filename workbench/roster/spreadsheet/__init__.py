"""Many customers in one sheet: its `columns`, its `rows`, and the `customers` that they make."""
