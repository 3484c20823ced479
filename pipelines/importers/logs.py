"""Reads a file of weights and intake rightly, or refuses it with the cause and the remedy.

The steps are grids, table, rows, values, records. An app whose export needs more than that is
one more module, which turns its grid into `Records`.
"""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Final

import polars as pl

from pipelines.contracts import checked
from pipelines.importers.columns import Table, find_table
from pipelines.importers.grids import read_grids
from pipelines.importers.headers import VALUE_FIELDS
from pipelines.importers.options import ReadOptions
from pipelines.importers.records import (
    CAUSES_SHOWN,
    HAS_VALUE,
    Records,
    intake_on_day_before,
    require_daily_totals,
)
from pipelines.importers.rows import read_rows
from pipelines.importers.values import read_values
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import nfc

_YESTERDAY: Final = re.compile("yesterday|어제|전날", re.IGNORECASE)


@dataclass(frozen=True)
class Log:
    name: str
    records: pl.DataFrame  # `Records`, in the file's order
    columns: dict[str, str]  # a field of the records, and the header that it was read from
    ignored: tuple[str, ...]  # the other headers
    weight_unit_assumed: bool  # nothing gave a unit, so kilograms were assumed
    notes: tuple[Finding, ...]  # worth saying, but no fault
    problems: tuple[Finding, ...]  # bad cells, each with its `row`; the good ones are kept


def read_log(path: Path, options: ReadOptions, today: date) -> Log:
    """Raises a `Refusal` if nothing in the file can be used, or if it can be read in two ways."""
    table = find_table(read_grids(path))
    rows = read_rows(table, options, today)
    values = read_values(table, rows.frame, options.weight_unit)
    problems = sorted(rows.problems + values.problems, key=_row_of)
    records = _records(rows.frame, values.frame)
    if records.is_empty():
        raise Refusal("table_no_usable_rows").because(problems[:CAUSES_SHOWN])
    require_daily_totals(records)
    if options.intake_day == "before":
        records = intake_on_day_before(records)
    columns = _columns_read(table)
    return Log(
        name=nfc(path.name),
        records=checked(Records, records),
        columns=columns,
        ignored=_ignored(table),
        weight_unit_assumed=values.weight_unit_assumed,
        notes=(*values.notes, *_intake_day_notes(columns, options), *rows.notes),
        problems=tuple(problems),
    )


def _records(rows: pl.DataFrame, values: pl.DataFrame) -> pl.DataFrame:
    absent = [pl.lit(None, pl.Int64).alias(field) for field in VALUE_FIELDS if field not in values]
    records = rows.hstack(values).with_columns(absent).filter(HAS_VALUE)
    weighed_at = pl.when(pl.col("weight_g").is_not_null()).then("time").alias("weighed_at")
    return records.select("row", "customer", "day", weighed_at, *VALUE_FIELDS)


def _columns_read(table: Table) -> dict[str, str]:
    fields = [field for field in ("customer", "day", *VALUE_FIELDS) if field in table.columns]
    return {field: table.columns[field].header for field in fields}


def _ignored(table: Table) -> tuple[str, ...]:
    read = {column.index for column in table.columns.values()}
    return tuple(name for index, name in enumerate(table.headers) if name and index not in read)


def _intake_day_notes(columns: dict[str, str], options: ReadOptions) -> list[Finding]:
    headers = [columns[field] for field in INTAKE_FIELDS if field in columns]
    yesterdays = [header for header in headers if _YESTERDAY.search(header)]
    if yesterdays and options.intake_day == "same":
        return [finding("table_asks_about_yesterday", header=yesterdays[0])]
    return []


def _row_of(problem: Finding) -> int:
    row = problem.params["row"]
    return row if isinstance(row, int) else 0
