"""Samsung Health writes times in UTC, and the wearer's own offset in another column."""

from dataclasses import replace

import polars as pl

from pipelines.importers.columns import Table


def renames(**plain_names: str) -> dict[str, str]:
    """Only these columns are read. Some versions put the table's name before each."""
    names = {"starttime": "date", **plain_names}
    prefix = "(comsamsunghealth(weight|nutrition|foodintake))?"
    return {prefix + key: name for key, name in names.items()} | {".*": ""}


def with_times_in_utc(table: Table) -> Table:
    written = table.text("day")
    in_utc = pl.when(written.str.contains(r":\d\d([.,]\d+)?( ?[AP]M)?$")).then(written + "Z")
    table = table.with_cells("day", pl.coalesce(in_utc, written), table.columns["day"].header)
    # Rows may end in a comma too many, which is no sign that their cells have shifted.
    return replace(table, body=replace(table.body, separator=None))
