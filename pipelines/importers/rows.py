"""Sorts a table's rows into those that describe a customer's day and those that cannot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.importers.columns import Table, is_header
from pipelines.importers.dates import read_dates, with_time
from pipelines.importers.options import DateOrder
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.units import EARLIEST_DAY

_SUMMARY: Final = (
    r"(?i)^\W*((grand |sub|weekly |monthly )?(totals?|sum|average|avg|mean)\b"
    r"|.{0,12}(합\s*계|총\s*계|소\s*계|총합|평\s*균)\W*$|계$)"
)
_NO_YEAR: Final = r"^\d\d?\s*[-./월]\s*\d\d?\s*[.일]?\s*(\(.\))?$"

# Why a row is left out. The first that applies is the one reported.
_SHIFTED, _TOTALS, _NO_DAY, _FUTURE, _TOO_EARLY, _NOBODY = range(6)


@dataclass(frozen=True)
class Rows:
    frame: pl.DataFrame  # the grid's usable rows, with `customer`, `day` and `time`
    notes: list[Finding]
    problems: list[Finding]


def excerpt(cell: str) -> str:
    """Enough of a cell to find it by, on one line."""
    return "".join(character if character.isprintable() else " " for character in cell[:40])


def read_rows(table: Table, order: DateOrder | None, today: date) -> Rows:
    frame = _dated(table, order, today)
    frame = _without_repeated_headers(table, frame)
    has_value = pl.any_horizontal(table.text(field) != "" for field in table.value_fields)
    frame = frame.filter(has_value).with_columns(reason=_reason_to_skip(table, today))
    totals = frame.filter(reason=_TOTALS)["row"]
    return Rows(
        frame.filter(pl.col("reason").is_null()),
        notes=[finding("table_totals_skipped", row=row) for row in totals],
        problems=list(_problems(table, frame.filter(pl.col("reason") != _TOTALS))),
    )


def _dated(table: Table, order: DateOrder | None, today: date) -> pl.DataFrame:
    cells = table.body.cells
    written = table.text("day")
    if "time" in table.columns:
        written = with_time(written, table.text("time"))
    dates = read_dates(cells.select(written).to_series(), order, today)
    customer = table.text("customer").str.normalize("NFC").replace("", None)
    return cells.hstack(dates).with_columns(customer=customer)


def _without_repeated_headers(table: Table, frame: pl.DataFrame) -> pl.DataFrame:
    """Files pasted end to end repeat their header. Any other second table is refused."""
    wordy = pl.col("day").is_null() & ~table.text("day").str.contains(r"\d\d:|^\d")
    suspects = frame.filter(wordy).select(table.body.cells.columns)
    repeats = []
    for row, cells in replace(table.body, cells=suspects).rows():
        if not is_header(cells):
            continue
        if cells != table.headers or _restarts(frame, row):
            raise Refusal("table_second_header", row=row)
        repeats.append(row)
    return frame.filter(~pl.col("row").is_in(repeats))


def _restarts(frame: pl.DataFrame, row: int) -> bool:
    """Whether nameless days above a row come again below it, as they would for a second person."""
    nameless = frame.filter(pl.col("customer").is_null()).drop_nulls("day")
    above = nameless.filter(pl.col("row") < row)
    return not above.join(nameless.filter(pl.col("row") > row), on="day", how="semi").is_empty()


def _reason_to_skip(table: Table, today: date) -> pl.Expr:
    day, customer = pl.col("day"), pl.col("customer")
    labelled_total = pl.any_horizontal(pl.col(r"^\d+$").str.contains(_SUMMARY))
    return (
        pl.when(day.is_null() & labelled_total)
        .then(_TOTALS)
        .when(_shifted(table))
        .then(_SHIFTED)
        .when(day.is_null())
        .then(_NO_DAY)
        .when(day > today)
        .then(_FUTURE)
        .when(day < EARLIEST_DAY)
        .then(_TOO_EARLY)
        .when(customer.is_null() & customer.is_not_null().any())
        .then(_NOBODY)
    )


def _shifted(table: Table) -> pl.Expr:
    """Rows in which an unquoted separator, as in 2,150, has pushed cells under other headers."""
    if table.body.separator is None:
        return pl.lit(False)
    width, expected = pl.col("width"), len(table.headers)
    beyond = [pl.col(name) != "" for name in table.body.cells.columns[2 + expected :]]
    too_long = (width > expected) & pl.any_horizontal(width > width.min(), *beyond)
    # Words straight after the last number show that the extra separators are in a note.
    last = max(table.columns.values(), key=lambda column: column.index)
    if last.meaning.field != "customer":
        too_long &= ~_after(table, last.index).str.contains(r"^\p{L}")
    if table.body.separator != "," or "energy_kcal" not in table.columns:
        return too_long
    thousands = table.text("energy_kcal").str.contains(r"^[1-9]$")
    rest = _after(table, table.columns["energy_kcal"].index).str.contains(r"^\d{3}\b")
    return too_long | (thousands & rest)


def _after(table: Table, index: int) -> pl.Expr:
    name = str(index + 1)
    return pl.col(name) if name in table.body.cells.columns else pl.lit("")


def _problems(table: Table, skipped: pl.DataFrame) -> Iterator[Finding]:
    cell = table.text("day")
    details = skipped.select("row", "reason", "day", cell, cell.str.contains(_NO_YEAR).alias("_"))
    for row, reason, day, text, yearless in details.iter_rows():
        if reason == _SHIFTED:
            yield finding("cell_shifted", row=row)
        elif reason == _FUTURE:
            yield finding("cell_day_future", row=row, day=day)
        elif reason == _TOO_EARLY:
            yield finding("cell_day_too_early", row=row, day=day, earliest=EARLIEST_DAY)
        elif reason == _NOBODY:
            yield finding("cell_customer_blank", row=row)
        elif not text:
            yield finding("cell_day_blank", row=row)
        elif yearless:
            yield finding("cell_day_without_year", row=row, cell=excerpt(text))
        else:
            yield finding("cell_day_unreadable", row=row, cell=excerpt(text))
