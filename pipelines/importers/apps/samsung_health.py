"""Samsung Health writes times in UTC, and the wearer's own offset in another column."""

from dataclasses import replace

from pipelines.importers.columns import Table
from pipelines.importers.dates import as_utc


def renames(**plain_names: str) -> dict[str, str]:
    """Only these columns are read. Some versions put the table's name before each."""
    names = {"starttime": "date", **plain_names}
    prefix = "(comsamsunghealth(weight|nutrition|foodintake))?"
    return {prefix + key: name for key, name in names.items()} | {".*": ""}


def with_times_in_utc(table: Table) -> Table:
    table = table.with_cells("day", as_utc(table.text("day")), table.columns["day"].header)
    # Rows may end in a comma too many, which is no sign that their cells have shifted.
    return replace(table, body=replace(table.body, separator=None))
