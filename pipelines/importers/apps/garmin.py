"""Garmin Connect puts each date on a row of its own, above the times of that day's weigh-ins."""

from dataclasses import replace

import polars as pl

from pipelines.importers.columns import Table


def with_dates_filled_down(table: Table) -> Table:
    if "time" in table.columns:
        return table  # someone has given every row its date
    first, written = table.columns["day"], table.text("day")
    is_clock = written.str.contains(r"^(1899-12-3\d |\D{0,3})\d\d?:\d\d")
    above = pl.when(~is_clock & (written != "")).then(written).forward_fill()
    dated = table.with_cells("day", above, first.header)
    return replace(dated, columns=dated.columns | {"time": first})
