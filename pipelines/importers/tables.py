"""The general reader, which every table passes: from its header to rows, values and records."""

import re
from dataclasses import replace
from datetime import date
from itertools import combinations
from typing import Final

import polars as pl

from pipelines.contracts import checked
from pipelines.importers.apps.app import App
from pipelines.importers.columns import Table, find_tables
from pipelines.importers.grids import Grid
from pipelines.importers.headers import key_of
from pipelines.importers.naming import Naming
from pipelines.importers.options import ReadOptions
from pipelines.importers.records import (
    CAUSES_SHOWN,
    Log,
    Records,
    as_records,
    intake_on_day_before,
    require_daily_totals,
    with_last_intakes,
    without_intake,
)
from pipelines.importers.rows import read_rows
from pipelines.importers.totals import daily_totals, lists_meals, with_days_filled_down
from pipelines.importers.values import read_values
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS

_YESTERDAY: Final = re.compile("yesterday|어제|전날", re.IGNORECASE)
_PERIOD: Final = re.compile(
    r"(20\d\d년?)?(\d\d?(월|주차?|분기))?|20\d{4}|(week|w|q)\d\d?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|sept|oct|nov|dec|january|february|march|april|june"
    r"|july|august|september|october|november|december)\d*"
)


def read_tables(
    name: str, grids: list[Grid], app: App, options: ReadOptions, today: date
) -> list[Log]:
    """A log for each sheet that holds a table."""
    tables = find_tables(_wanted(grids, app, options.sheet), Naming(options, app.renames))
    if not app.sheets:
        _require_one_history(tables)
    logs = [
        _read(f"{name} ({table.body.sheet})" if len(tables) > 1 else name, table, app, today)
        for table in tables
    ]
    if all(log.records.is_empty() for log in logs):
        problems = [problem for log in logs for problem in log.problems]
        raise Refusal("table_no_usable_rows").because(problems[:CAUSES_SHOWN])
    return [log for log in logs if len(log.records) or log.problems]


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
    if all(_PERIOD.fullmatch(key_of(table.body.sheet)) for table in tables):
        return
    if any(
        set(one.value_fields) & set(other.value_fields) for one, other in combinations(tables, 2)
    ):
        raise Refusal("table_several_sheets", sheets=tuple(table.body.sheet for table in tables))


def _read(name: str, found: Table, app: App, today: date) -> Log:
    options = found.naming.options
    table = app.reshape(replace(found, date_order=app.date_order))
    has_meals = app.rows_are_meals or (options.intake_rows != "last" and lists_meals(table))
    if has_meals:
        table = with_days_filled_down(table)
    rows = read_rows(table, options, today)
    values = read_values(
        table, rows.frame, app.weight_unit or options.weight_unit, is_typed=app.is_typed
    )
    records = as_records(rows.frame.hstack(values.frame))
    notes = [*table.body.notes, *values.notes, *_intake_day_notes(table), *rows.notes]
    problems = rows.problems + values.problems
    if has_meals or options.intake_rows == "sum":
        totals = daily_totals(table, rows, values)
        measured = without_intake(records, where=pl.lit(True))
        records = pl.concat([measured, totals.records]).sort("row", maintain_order=True)
        notes += [finding("table_meals_added"), *totals.notes] if app.is_typed else totals.notes
        problems += totals.problems
    return Log(
        name=name,
        format=app.name,
        records=checked(Records, _one_intake_a_day(records, app, options)),
        columns=_columns_read(table),
        ignored=_ignored(found, table),
        weight_units=values.weight_units,
        weight_unit_assumed=values.weight_unit_assumed,
        notes=tuple(notes),
        problems=tuple(sorted(problems, key=_row_of)),
        choices=found.naming.to_remember(found.headers),
    )


def _one_intake_a_day(records: pl.DataFrame, app: App, options: ReadOptions) -> pl.DataFrame:
    if not app.is_typed:
        # An app writes 0 for a day on which nothing was logged. Only a person can mean a fast.
        records = without_intake(records, where=pl.col("energy_kcal") == 0)
    if options.intake_rows == "last":
        records = with_last_intakes(records)
    require_daily_totals(records)
    moves = options.intake_day == "before" and app.is_typed
    return intake_on_day_before(records) if moves else records


def _columns_read(table: Table) -> dict[str, str]:
    fields = [field for field in ("customer", "day", "time") if field in table.columns]
    return {field: table.columns[field].header for field in (*fields, *table.value_fields)}


def _ignored(*tables: Table) -> tuple[str, ...]:
    columns = [each for table in tables for each in table.columns.values()]
    read = {column.index for column in columns if column.meaning.field != "meal"}
    return tuple(name for index, name in enumerate(tables[0].headers) if name and index not in read)


def _intake_day_notes(table: Table) -> list[Finding]:
    headers = [table.columns[field].header for field in INTAKE_FIELDS if field in table.columns]
    yesterdays = [header for header in headers if _YESTERDAY.search(header)]
    if yesterdays and table.naming.options.intake_day == "same":
        return [finding("table_asks_about_yesterday", header=yesterdays[0])]
    return []


def _row_of(problem: Finding) -> int:
    row = problem.params["row"]
    return row if isinstance(row, int) else 0
