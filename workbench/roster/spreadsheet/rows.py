"""Finds the roster in a file, and reads its cells. No rule about customers is applied."""

from collections import Counter
from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.importers.body.kinds import SUMMARY
from pipelines.importers.cells.amounts import decimal_mark, is_blank
from pipelines.importers.cells.dates import read_dates
from pipelines.importers.cells.headers import UNITS, words_of
from pipelines.importers.files.grids import Grid, grid_of, grids_in
from pipelines.importers.files.sources import Source, zip_entries
from pipelines.importers.options import DateOrder
from pipelines.importers.predecessor.registry import is_registry, registry_rows
from pipelines.records.findings import Refusal
from pipelines.records.units import nfc
from workbench.roster.spreadsheet.columns import COLUMNS, SheetColumn, column_headed

MOST_ROWS: Final = 50_000
_HEADERS_NEEDED: Final = 3


Section = dict[str, object]  # one table of a customer's form, as yet unchecked


@dataclass(frozen=True)
class SheetRow:
    number: int
    values: dict[SheetColumn, object]  # of the cells that are not blank
    is_shifted: bool  # it has cells beyond the header's

    def section(self, name: str) -> Section:
        """The values that belong directly in this table of the form, by their fields."""
        return {each.field: value for each, value in self.values.items() if each.section == name}


@dataclass(frozen=True)
class Sheet:
    rows: list[SheetRow]
    headers: dict[SheetColumn, str]
    ignored: tuple[str, ...]


def rows_of_registry(source: Source) -> list[dict[str, str]] | None:
    """The predecessor's customers, if the file is its registry or a zip that holds it."""
    with zip_entries(source) as entries:
        registry = next(filter(is_registry, entries or [source]), None)
        return registry_rows(registry) if registry else None


def read_sheet(source: Source, date_order: DateOrder | None) -> Sheet:
    grid, header_row, headers = _find(_grids(source))
    places = {
        place: column for place, each in enumerate(headers) if (column := column_headed(each))
    }
    for column, uses in Counter(places.values()).items():
        if uses > 1:
            rivals = tuple(headers[place] for place in places if places[place] == column)
            raise Refusal("roster_rival_columns", headers=rivals)
    filled = pl.any_horizontal(pl.col(pl.String) != "")
    body = Grid(grid.cells.filter(pl.col("row") > header_row, filled))
    if len(body.cells) > MOST_ROWS:
        raise Refusal("roster_too_long", limit=MOST_ROWS)
    return Sheet(
        rows=_rows(body, headers, places, date_order),
        headers={column: headers[place] for place, column in places.items()},
        ignored=tuple(each for place, each in enumerate(headers) if each and place not in places),
    )


def _grids(source: Source) -> list[Grid]:
    if (rows := rows_of_registry(source)) is None:
        return grids_in(source, column_headed)
    names = [column.name for column in COLUMNS]
    return [grid_of(names, enumerate(([row.get(name, "") for name in names] for row in rows), 1))]


def _find(grids: list[Grid]) -> tuple[Grid, int, list[str]]:
    found = []
    for grid in grids:
        for row, cells in grid.top():
            if len({column_headed(cell) for cell in cells} - {None}) >= _HEADERS_NEEDED:
                found.append((grid, row, cells))
                break
    if not found:
        raise Refusal("roster_no_header")
    if len(found) > 1:
        raise Refusal("roster_several_sheets", sheets=tuple(grid.sheet for grid, _, _ in found))
    return found[0]


def _rows(
    body: Grid, headers: list[str], places: dict[int, SheetColumn], date_order: DateOrder | None
) -> list[SheetRow]:
    mark = decimal_mark(body.cells[str(place)] for place, column in places.items() if column.read)
    dated = [body.cells[str(place)] for place, column in places.items() if column.read is None]
    written = pl.concat([pl.Series([""]), *dated]).unique(maintain_order=True)
    days = dict(zip(written, read_dates(written, date_order)["day"], strict=True))
    rows = []
    for number, cells in body.rows():
        values = {
            column: column.read(nfc(cell), mark) if column.read else days[cell] or cell
            for place, cell in enumerate(cells)
            if (column := places.get(place)) and not _is_empty(column, cell)
        }
        if values and cells != headers and not _is_nobody(cells, values):
            rows.append(SheetRow(number, values, is_shifted=any(cells[len(headers) :])))
    return rows


def _is_nobody(cells: list[str], values: dict[SheetColumn, object]) -> bool:
    """A row of units under the header, or of totals. A customer would have a start day."""
    if any(column.name == "starts_on" for column in values):
        return False
    filled = [cell for cell in cells if not is_blank(cell)]
    are_units = all(word in UNITS for cell in filled for word in words_of(cell))
    return are_units or pl.Series(filled[:1]).str.contains(SUMMARY).any()


def _is_empty(column: SheetColumn, cell: str) -> bool:
    """A key or a name may look like a word for "nothing"."""
    return not cell if column.name in ("key", "name") else is_blank(cell)
