"""The roster sheet to fill in: empty, or with what the predecessor's registry knows."""

from collections.abc import Mapping, Sequence

import polars as pl

from workbench.roster.spreadsheet.columns import COLUMNS
from workbench.table_files import csv_file, xlsx_file
from workbench.wording.phrases import Phrases


def roster_template(
    say: Phrases, rows: Sequence[Mapping[str, str]] = (), *, as_csv: bool = False
) -> bytes:
    """As a workbook, it has a second sheet that says what goes in each column."""
    filled = {name for row in rows for name in row}
    names = [column.name for column in COLUMNS if column.in_template or column.name in filled]
    headers = [say(f"roster_column.{name}") for name in names]
    cells = [[row.get(name) for name in names] for row in rows]
    roster = pl.DataFrame(cells, dict.fromkeys(headers, pl.String), orient="row")
    if as_csv:
        return csv_file(roster)
    guide = {
        say("roster.guide_column"): headers,
        say("roster.guide_holds"): [say(f"roster_expects.{name}") for name in names],
    }
    return xlsx_file({say("roster.sheet"): roster, say("roster.guide"): pl.DataFrame(guide)})
