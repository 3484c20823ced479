"""Reads a table's body into a log: rows, then values, then one weight and one intake a day."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.contracts import checked
from pipelines.importers.body.dating import read_rows
from pipelines.importers.body.intakes import with_one_intake_a_day
from pipelines.importers.body.values import read_values
from pipelines.importers.body.weigh_ins import with_first_weigh_ins
from pipelines.importers.layout.table import Table
from pipelines.importers.log import (
    Log,
    Records,
    as_records,
    loosely,
)
from pipelines.importers.one_person import weight_clashes
from pipelines.records.findings import Finding, finding
from pipelines.records.observations import INTAKE_FIELDS

_YESTERDAY: Final = re.compile("yesterday|어제|전날", re.IGNORECASE)
_ABOUT_A_DAY: Final = re.compile(r"\bdate\b|which day|날짜|언제|며칠", re.IGNORECASE)


def log_of(found: Table, name: str, today: date) -> Log:
    table = found.app.reshape(found)
    rows = read_rows(table, today)
    values = read_values(table, rows.frame)
    frame, weigh_in_notes = with_first_weigh_ins(table, rows.frame.hstack(values.frame))
    settled = with_one_intake_a_day(as_records(frame), table, rows, values)
    notes = [*values.notes, *_day_notes(table), *rows.notes, *weigh_in_notes, *settled.notes]
    log = Log(
        name=name,
        format=table.app.name,
        records=checked(Records, settled.records),
        columns=_columns_read(table),
        ignored=_ignored(found, table),
        weight_units=values.weight_units,
        weight_unit_assumed=values.weight_unit_assumed,
        notes=(*table.body.notes, *notes),
        problems=tuple(sorted(rows.problems + values.problems + settled.problems, key=_row_of)),
        choices=found.naming.to_remember(found.headers),
        is_typed=table.app.is_typed,
        names=_names(table, rows.frame),
    )
    return log if log.is_typed else replace(log, notes=(*log.notes, *weight_clashes([log])))


def _columns_read(table: Table) -> dict[str, str]:
    fields = [field for field in ("customer", "day", "time") if field in table.columns]
    return {field: table.columns[field].header for field in (*fields, *table.value_fields)}


def _ignored(*tables: Table) -> tuple[str, ...]:
    """The headers that are read in none of these shapes of one table."""
    read = {column.index for table in tables for column in table.columns_read}
    return tuple(name for index, name in enumerate(tables[0].headers) if name and index not in read)


def _names(table: Table, rows: pl.DataFrame) -> dict[str, str]:
    """The name beside each member's number, unless it also stands beside another."""
    if "name" not in table.columns:
        return {}
    pairs = rows.select("customer", name=table.text("name").replace("", None)).drop_nulls()
    names = {(number, loosely(name)) for number, name in pairs.unique().iter_rows()}
    numbers_used = Counter(number for number, _ in names)
    names_used = Counter(name for _, name in names)
    return {number: name for number, name in names if numbers_used[number] == names_used[name] == 1}


def _day_notes(table: Table) -> Iterator[Finding]:
    """Signs that values belong to another day than the one for which they were read."""
    moves = table.options.intake_day == "before"
    headers = [table.columns[field].header for field in INTAKE_FIELDS if field in table.columns]
    yesterdays = [header for header in headers if _YESTERDAY.search(header)]
    if yesterdays and not moves:
        yield finding("table_asks_about_yesterday", header=yesterdays[0])
    if headers and moves and not table.app.is_typed:
        yield finding("table_export_not_moved")
    rank = table.columns["day"].meaning.rank
    questions = [header for header in _ignored(table) if _ABOUT_A_DAY.search(header)]
    if questions and rank.is_when_sent:
        yield finding("table_day_is_when_sent", header=questions[0])


def _row_of(problem: Finding) -> int:
    row = problem.params["row"]
    return row if isinstance(row, int) else 0
