"""A Zepp scale's export can hold a whole family, told apart only by their heights."""

import polars as pl

from pipelines.importers.columns import Table
from pipelines.records.findings import Refusal


def of_one_person(table: Table) -> Table:
    height = table.under("height").str.extract(r"^([1-9][0-9]{1,2})\b").cast(pl.Int64)
    heights = table.body.cells.select(height).to_series().drop_nulls().unique().sort()
    wanted = table.naming.options.heights_cm
    if any(each in heights for each in wanted):
        return table.where(height.is_in(wanted))
    if len(heights) > 1 or (wanted and len(heights)):
        raise Refusal("table_several_people", heights=tuple(map(str, heights[:10])))
    return table
