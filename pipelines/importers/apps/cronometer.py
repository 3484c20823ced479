"""Cronometer's biometrics have a row for each metric, and every row has a unit of its own."""

from typing import Final

import polars as pl

from pipelines.importers.columns import Table

_METRICS: Final = {"weight_g": "Weight", "body_fat_bp": "Body Fat", "waist_mm": "Waist"}


def with_a_column_for_each_metric(table: Table) -> Table:
    amount = table.under("amount")
    is_bare = amount.str.contains(r"\d$")
    with_unit = pl.when(is_bare).then(amount + " " + table.under("unit")).otherwise(amount)
    for field, metric in _METRICS.items():
        # One that was synced names its source, as in "Weight (Google Fit)".
        is_it = table.under("metric").str.contains(rf"(?i)^{metric}( size)?\s*(\(.*\))?$")
        cells = pl.when(is_it).then(with_unit.str.strip_chars())
        table = table.with_cells(field, cells, metric)
    return table
