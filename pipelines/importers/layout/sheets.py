"""Chooses the tables to read among a file's sheets, and says which sheets and columns are not."""

from dataclasses import replace

from pipelines.importers.cells.headers import key_of
from pipelines.importers.files.grids import Grid
from pipelines.importers.layout.header_row import table_in, what_is_missing
from pipelines.importers.layout.lookalikes import without_lookalikes
from pipelines.importers.layout.naming import Naming
from pipelines.importers.layout.table import App, Table
from pipelines.importers.one_person import may_be_people
from pipelines.importers.options import ReadOptions
from pipelines.importers.quoting import headers_shown
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import VALUE_FIELDS


def tables_to_read(
    grids: list[Grid], app: App, options: ReadOptions
) -> tuple[list[Table], list[Finding]]:
    """At least one table, and notes on the whole file. Refuses if none has a day and a value."""
    naming, wanted = Naming(options, app.renames), _wanted(grids, app, options.sheet)
    headed = (table_in(grid, naming, app) for grid in wanted)
    found = [without_lookalikes(table) for table in headed if table]
    if not found:
        raise what_is_missing(wanted, naming)
    tables = [
        _with_notes(table, doubts if app.is_typed else [])
        for table, doubts in found
        if not table.columns.keys().isdisjoint(VALUE_FIELDS)
    ]
    if not tables:
        table, doubts = found[0]
        raise Refusal("table_no_value_column", headers=headers_shown(table.headers)).because(doubts)
    read = {table.body.sheet for table in tables}
    unread = tuple(grid.sheet for grid in wanted if grid.sheet not in read)
    filled = [table for table in tables if table.body.cells.height] or tables[:1]
    if not app.sheets:
        _require_one_history(filled)
    return filled, [finding("table_sheets_unread", sheets=unread)] if unread else []


def _with_notes(table: Table, notes: list[Finding]) -> Table:
    return replace(table, body=replace(table.body, notes=(*table.body.notes, *notes)))


def _wanted(grids: list[Grid], app: App, sheet: str | None) -> list[Grid]:
    if sheet is None or not grids[0].sheet:
        return [grid for grid in grids if key_of(grid.sheet) in app.sheets] or grids
    if named := [grid for grid in grids if key_of(grid.sheet) == key_of(sheet)]:
        return named
    raise Refusal("table_sheet_missing", sheet=sheet, sheets=tuple(grid.sheet for grid in grids))


def _require_one_history(tables: list[Table]) -> None:
    """Sheets may be people. They are not if they name their customers, or are months or topics."""
    if all("customer" in table.columns for table in tables):
        return
    if may_be_people((table.body.sheet, table.value_fields) for table in tables):
        raise Refusal("table_several_sheets", sheets=tuple(table.body.sheet for table in tables))
