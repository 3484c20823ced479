"""Gives each of a table's rows its customer and day, or else the reason why it is left out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.importers.body.kinds import classified, is_kind
from pipelines.importers.body.shifted import is_shifted
from pipelines.importers.cells.dates import read_dates, with_time, with_year
from pipelines.importers.layout.header_row import is_header
from pipelines.importers.layout.table import Table
from pipelines.importers.one_person import without_periods
from pipelines.importers.quoting import CAUSES_SHOWN, excerpt, rows_note
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.units import EARLIEST_DAY, ONE_DAY

_NO_YEAR: Final = r"^\d\d?\s*[-./월]\s*\d\d?\s*[.일]?\s*(\(.\))?$"
HALF_A_YEAR: Final = 183 * ONE_DAY


@dataclass(frozen=True)
class Rows:
    frame: pl.DataFrame  # the grid's usable rows, with `customer`, `day`, `time` and `kind`
    lists_meals: bool
    spoiled: pl.DataFrame  # `customer` and `day` of the rows that were left out
    notes: list[Finding]
    problems: list[Finding]


def read_rows(table: Table, today: date) -> Rows:
    earliest = EARLIEST_DAY + ONE_DAY if table.options.intake_day == "before" else EARLIEST_DAY
    kinds = classified(table, _without_repeated_headers(table, _dated(table)))
    frame = kinds.frame.filter(~is_kind("aside", "heading", "empty"))
    frame = frame.with_columns(reason=_reason_to_skip(table, earliest, today))
    faulty = frame.drop_nulls("reason")
    asides = kinds.frame.filter(is_kind("aside"))
    return Rows(
        frame.filter(pl.col("reason").is_null()),
        kinds.lists_meals,
        spoiled=faulty.select("customer", "day"),
        notes=rows_note("table_totals_skipped", asides) + _heading_notes(table, kinds.frame),
        problems=list(_problems(table, faulty, earliest)),
    )


def _dated(table: Table) -> pl.DataFrame:
    """The body, with the `customer`, `day` and `time` that each row states itself."""
    cells, options = table.body.cells, table.options
    written = table.text("day")
    if "sent" in table.columns:
        written = pl.coalesce(written.replace("", None), table.text("sent"))
    if options.year:
        written = with_year(written, options.year, options.date_order)
    if "time" in table.columns:
        written = with_time(written, table.text("time"))
    dates = read_dates(cells.select(written).to_series(), options.date_order, table.app.date_order)
    customer = table.text("customer").str.normalize("NFC").replace("", None)
    dated = cells.hstack(dates).with_columns(customer=customer)
    if options.year:
        _require_no_turn_of_year(dated.filter(table.text("day").str.contains(_NO_YEAR)))
    return dated


def _require_no_turn_of_year(yearless: pl.DataFrame) -> None:
    """Dates that were all given one year must not run from a December into a January."""
    jumps = pl.col("day").diff().abs().over("customer") > HALF_A_YEAR
    turns = yearless.drop_nulls("day").filter(jumps)
    if turns.height:
        raise Refusal("table_year_turns", row=turns["row"][0])


def _heading_notes(table: Table, frame: pl.DataFrame) -> list[Finding]:
    """Headings among nameless rows may be names. They are refused if the days start again."""
    if "customer" in table.columns:
        return []
    headings = frame.filter(is_kind("heading")).select("row", table.text("day"))
    named = {row: excerpt(cell) for row, cell in headings.iter_rows() if without_periods(cell)}
    if not named:
        return []
    under = pl.when(pl.col("row").is_in(list(named))).then("row").forward_fill().fill_null(0)
    days = frame.with_columns(under=under).filter(is_kind("entry")).drop_nulls("day")
    again = days.filter(pl.col("under") != pl.col("under").first().over("day"))
    if again.height:
        row = again["under"][0]
        raise Refusal("table_days_start_again", row=row, cell=named[row])
    between = [cell for row, cell in named.items() if (days["under"] == row).any()]
    return [finding("table_headings", cells=tuple(between[:CAUSES_SHOWN]))] if between else []


def _without_repeated_headers(table: Table, frame: pl.DataFrame) -> pl.DataFrame:
    """Files pasted end to end repeat their header. Any other second table is refused."""
    wordy = pl.col("day").is_null() & ~table.text("day").str.contains(r"\d\d:|^\d")
    suspects = frame.filter(wordy).select(table.body.cells.columns)
    repeats = []
    for row, cells in replace(table.body, cells=suspects).rows():
        if not is_header(cells, table.naming):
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
    reasons = {
        "shifted": is_shifted(table),
        "blank": day.is_null() & pl.col("is_undated"),
        "stray": is_kind("stray"),
        "yearless": day.is_null() & table.text("day").str.contains(_NO_YEAR),
        "unreadable": day.is_null(),
        "future": day > today,
        "too_early": day < earliest,
        "nobody": customer.is_null() & customer.is_not_null().any(),
    }
    return pl.coalesce(pl.when(holds).then(pl.lit(reason)) for reason, holds in reasons.items())


def _problems(table: Table, faulty: pl.DataFrame, earliest: date) -> Iterator[Finding]:
    details = faulty.select("row", "reason", "day", table.text("day"))
    for row, reason, day, cell in details.iter_rows():
        match reason:
            case "shifted":
                yield finding("cell_shifted", row=row)
            case "blank":
                yield finding("cell_day_blank", row=row)
            case "stray":
                yield finding("cell_row_unnamed", row=row)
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
