"""Sorts a table's rows into those that describe a customer's day and those that cannot."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.importers.columns import Table
from pipelines.importers.dates import read_dates, with_time
from pipelines.importers.options import DateOrder, ReadOptions
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.units import EARLIEST_DAY, ONE_DAY

SUMMARY: Final = (
    r"(?i)^\W*((grand |sub|weekly |monthly )?(totals?|sum|average|avg|mean)\b"
    r"|.{0,12}(합\s*계|총\s*계|소\s*계|총합|평\s*균)\W*$|계$)"
)
_NO_YEAR: Final = r"^\d\d?\s*[-./월]\s*\d\d?\s*[.일]?\s*(\(.\))?$"


@dataclass(frozen=True)
class Rows:
    frame: pl.DataFrame  # the grid's usable rows, with `customer`, `day` and `time`
    spoiled: pl.DataFrame  # `customer` and `day` of the rows that were left out
    notes: list[Finding]
    problems: list[Finding]


def excerpt(cell: str) -> str:
    """Enough of a cell to find it by, on one line."""
    return "".join(character if character.isprintable() else " " for character in cell[:40])


def read_rows(table: Table, options: ReadOptions, today: date) -> Rows:
    earliest = EARLIEST_DAY + ONE_DAY if options.intake_day == "before" else EARLIEST_DAY
    frame = _without_repeated_headers(table, _dated(table, options.date_order))
    has_value = pl.any_horizontal(
        ~table.text(field).str.contains(r"^[-–—]*$") for field in table.value_fields
    )
    frame = frame.filter(has_value).with_columns(reason=_reason_to_skip(table, earliest, today))
    totals = frame.filter(reason="totals")["row"]
    faulty = frame.filter(pl.col("reason") != "totals")
    return Rows(
        frame.filter(pl.col("reason").is_null()),
        spoiled=faulty.select("customer", "day"),
        notes=[finding("table_totals_skipped", row=row) for row in totals],
        problems=list(_problems(table, faulty, earliest)),
    )


def _dated(table: Table, order: DateOrder | None) -> pl.DataFrame:
    cells = table.body.cells
    written = table.text("day")
    if "time" in table.columns:
        written = with_time(written, table.text("time"))
    dates = read_dates(cells.select(written).to_series(), order, table.date_order)
    customer = table.text("customer").str.normalize("NFC").replace("", None)
    return cells.hstack(dates).with_columns(customer=customer)


def _without_repeated_headers(table: Table, frame: pl.DataFrame) -> pl.DataFrame:
    """Files pasted end to end repeat their header. Any other second table is refused."""
    wordy = pl.col("day").is_null() & ~table.text("day").str.contains(r"\d\d:|^\d")
    suspects = frame.filter(wordy).select(table.body.cells.columns)
    repeats = []
    for row, cells in replace(table.body, cells=suspects).rows():
        if not table.is_header(cells):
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


def _reason_to_skip(table: Table, earliest: date, today: date) -> pl.Expr:
    """The first reason that applies, or null for a usable row."""
    day, customer = pl.col("day"), pl.col("customer")
    any_cell = pl.col(r"^\d+$")
    reasons = {
        "totals": day.is_null() & pl.any_horizontal(any_cell.str.contains(SUMMARY)),
        "shifted": _shifted(table),
        "blank": table.text("day") == "",
        "yearless": table.text("day").str.contains(_NO_YEAR),
        "unreadable": day.is_null(),
        "future": day > today,
        "too_early": day < earliest,
        "nobody": customer.is_null() & customer.is_not_null().any(),
    }
    return pl.coalesce(pl.when(holds).then(pl.lit(reason)) for reason, holds in reasons.items())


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


def _problems(table: Table, faulty: pl.DataFrame, earliest: date) -> Iterator[Finding]:
    details = faulty.select("row", "reason", "day", table.text("day"))
    for row, reason, day, cell in details.iter_rows():
        match reason:
            case "shifted":
                yield finding("cell_shifted", row=row)
            case "blank":
                yield finding("cell_day_blank", row=row)
            case "yearless":
                yield finding("cell_day_without_year", row=row, cell=excerpt(cell))
            case "unreadable":
                yield finding("cell_day_unreadable", row=row, cell=excerpt(cell))
            case "future":
                yield finding("cell_day_future", row=row, day=day)
            case "too_early":
                yield finding("cell_day_too_early", row=row, day=day, earliest=earliest)
            case "nobody":
                yield finding("cell_customer_blank", row=row)
