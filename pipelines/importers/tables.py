"""The general reader, which every table passes: from its header to rows, values and records."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.contracts import checked
from pipelines.importers.apps.app import App
from pipelines.importers.columns import Table
from pipelines.importers.grids import Grid
from pipelines.importers.options import ReadOptions
from pipelines.importers.people import weight_clashes
from pipelines.importers.records import (
    CAUSES_SHOWN,
    Log,
    Records,
    as_records,
    intake_on_day_before,
    loosely,
    require_daily_totals,
    rows_note,
    with_last_intakes,
    without_intake,
)
from pipelines.importers.rows import read_rows
from pipelines.importers.sheets import tables_to_read
from pipelines.importers.totals import daily_totals
from pipelines.importers.values import read_values
from pipelines.importers.weigh_ins import with_first_weigh_ins
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS

_YESTERDAY: Final = re.compile("yesterday|어제|전날", re.IGNORECASE)
_ABOUT_A_DAY: Final = re.compile(r"\bdate\b|which day|날짜|언제|며칠", re.IGNORECASE)


def read_tables(
    name: str, grids: list[Grid], app: App, options: ReadOptions, today: date
) -> list[Log]:
    """A log for each sheet that holds a table."""
    tables, notes = tables_to_read(grids, app, options)
    logs = [
        _read(f"{name} ({table.body.sheet})" if len(tables) > 1 else name, table, app, today)
        for table in tables
    ]
    if all(log.records.is_empty() for log in logs):
        problems = [problem for log in logs for problem in log.problems]
        raise Refusal("table_no_usable_rows").because([*problems[:CAUSES_SHOWN], *notes])
    first, *others = (log for log in logs if len(log.records) or log.problems)
    return [replace(first, notes=(*notes, *first.notes)), *others]


def _read(name: str, found: Table, app: App, today: date) -> Log:
    options = found.naming.options
    table = app.reshape(replace(found, date_order=app.date_order))
    rows = read_rows(table, app, today)
    values = read_values(
        table, rows.frame, app.weight_unit or options.weight_unit, is_typed=app.is_typed
    )
    frame, weigh_in_notes = with_first_weigh_ins(table, rows.frame.hstack(values.frame))
    records = as_records(frame)
    notes = [
        *table.body.notes,
        *values.notes,
        *_day_notes(table, app),
        *rows.notes,
        *weigh_in_notes,
    ]
    problems = rows.problems + values.problems
    if rows.lists_meals:
        totals = daily_totals(table, rows, values, is_typed=app.is_typed)
        measured = without_intake(records, where=pl.lit(True))
        records = pl.concat([measured, totals.records]).sort("row", maintain_order=True)
        notes += [finding("table_meals_added"), *totals.notes] if app.is_typed else totals.notes
        problems += totals.problems
    records = checked(Records, _one_intake_a_day(records, app, options))
    log = Log(
        name=name,
        format=app.name,
        records=records,
        columns=_columns_read(table),
        ignored=_ignored(found, table),
        weight_units=values.weight_units,
        weight_unit_assumed=values.weight_unit_assumed,
        notes=(*notes, *rows_note("table_fasts", records.filter(energy_kcal=0))),
        problems=tuple(sorted(problems, key=_row_of)),
        choices=found.naming.to_remember(found.headers),
        is_typed=app.is_typed,
        names=_names(table, rows.frame),
    )
    return log if app.is_typed else replace(log, notes=(*log.notes, *weight_clashes([log])))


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
    read = {column.index for table in tables for column in table.columns_read}
    return tuple(name for index, name in enumerate(tables[0].headers) if name and index not in read)


def _names(table: Table, rows: pl.DataFrame) -> dict[str, str]:
    """The name beside each member's number, unless it also stands beside another."""
    if "name" not in table.columns:
        return {}
    pairs = rows.select("customer", name=table.text("name").replace("", None)).drop_nulls()
    names = {(number, loosely(name)) for number, name in pairs.unique().iter_rows()}
    numbers_used, names_used = (
        Counter(each for each, _ in names),
        Counter(each for _, each in names),
    )
    return {number: name for number, name in names if numbers_used[number] == names_used[name] == 1}


def _day_notes(table: Table, app: App) -> Iterator[Finding]:
    """Signs that values belong to another day than the one for which they were read."""
    moves = table.naming.options.intake_day == "before"
    headers = [table.columns[field].header for field in INTAKE_FIELDS if field in table.columns]
    yesterdays = [header for header in headers if _YESTERDAY.search(header)]
    if yesterdays and not moves:
        yield finding("table_asks_about_yesterday", header=yesterdays[0])
    if headers and moves and not app.is_typed:
        yield finding("table_export_not_moved")
    rank = table.columns["day"].meaning.rank
    questions = [header for header in _ignored(table) if _ABOUT_A_DAY.search(header)]
    if questions and rank.is_when_sent:
        yield finding("table_day_is_when_sent", header=questions[0])


def _row_of(problem: Finding) -> int:
    row = problem.params["row"]
    return row if isinstance(row, int) else 0
