"""From grids to tables: which sheets to read, where the header is, what each column holds.

Start at `sheets.tables_to_read`.
"""
