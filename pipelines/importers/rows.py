"""Sorts a table's rows into those that describe a customer's day and those that cannot."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import Final

import polars as pl

from pipelines.importers.apps.app import App
from pipelines.importers.columns import Table
from pipelines.importers.dates import read_dates, with_time, with_year
from pipelines.importers.kinds import classified, is_kind
from pipelines.importers.options import ReadOptions
from pipelines.importers.people import without_periods
from pipelines.importers.records import CAUSES_SHOWN, rows_note
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import EARLIEST_DAY, ONE_DAY

_NO_YEAR: Final = r"^\d\d?\s*[-./월]\s*\d\d?\s*[.일]?\s*(\(.\))?$"
_MEMO: Final = re.compile("memo|note|comment|remark|메모|비고|특이|코멘트|기타|일기", re.IGNORECASE)
_AMOUNT: Final = r"^\d+(\.\d+)? ?(?i:kg|lbs?|cm|%|kcal|g)?$"
_ONE_DIGIT: Final = "^[1-9]$"
HALF_A_YEAR: Final = 183 * ONE_DAY


@dataclass(frozen=True)
class Rows:
    frame: pl.DataFrame  # the grid's usable rows, with `customer`, `day`, `time` and `kind`
    lists_meals: bool
    spoiled: pl.DataFrame  # `customer` and `day` of the rows that were left out
    notes: list[Finding]
    problems: list[Finding]


def excerpt(cell: str) -> str:
    """Enough of a cell to find it by, on one line."""
    return "".join(character if character.isprintable() else " " for character in cell[:40])


def read_rows(table: Table, app: App, today: date) -> Rows:
    options = table.naming.options
    earliest = EARLIEST_DAY + ONE_DAY if options.intake_day == "before" else EARLIEST_DAY
    kinds = classified(table, _without_repeated_headers(table, _dated(table, options)), app)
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


def _dated(table: Table, options: ReadOptions) -> pl.DataFrame:
    cells = table.body.cells
    written = table.text("day")
    if "sent" in table.columns:
        written = pl.coalesce(written.replace("", None), table.text("sent"))
    if options.year:
        written = with_year(written, options.year, options.date_order)
    if "time" in table.columns:
        written = with_time(written, table.text("time"))
    dates = read_dates(cells.select(written).to_series(), options.date_order, table.date_order)
    customer = table.text("customer").str.normalize("NFC").replace("", None)
    dated = cells.hstack(dates).with_columns(customer=customer)
    if options.year:
        _require_one_year(dated.filter(table.text("day").str.contains(_NO_YEAR)))
    return dated


def _require_one_year(yearless: pl.DataFrame) -> None:
    is_leap = pl.col("day").diff().abs().over("customer") > HALF_A_YEAR
    turns = yearless.drop_nulls("day").filter(is_leap)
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
    reasons = {
        "shifted": _shifted(table),
        "blank": day.is_null() & pl.col("is_undated"),
        "stray": is_kind("stray"),
        "yearless": day.is_null() & table.text("day").str.contains(_NO_YEAR),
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
    last = max(table.columns_read, key=lambda column: column.index)
    if last.meaning.field != "customer":
        too_long &= ~_after(table, last.index).str.contains(r"^\p{L}")
    if table.body.separator != ",":
        return too_long
    return too_long | _split_thousands(table) | _split_fraction(table)


def _split_thousands(table: Table) -> pl.Expr:
    if "energy_kcal" not in table.columns:
        return pl.lit(False)
    rest = _after(table, table.columns["energy_kcal"].index).str.contains(r"^\d{3}\b")
    return table.text("energy_kcal").str.contains(_ONE_DIGIT) & rest


def _split_fraction(table: Table) -> pl.Expr:
    """`70,2` in a row that is no longer for it, since its last cell was left out.

    By itself that may be 70 kg and a score of 2. It gives itself away by a number that has landed
    in a memo, or by a day's energy of one digit.
    """
    splits = []
    for field in (each for each in table.value_fields if each not in INTAKE_FIELDS):
        index = table.columns[field].index
        is_whole = table.text(field).str.contains(r"^\d{1,3}$")
        has_fraction = _after(table, index).str.contains(r"^\d\d? ?(?i:kg|lbs?|cm|%)?$")
        signs = [_after(table, each - 1).str.contains(_AMOUNT) for each in _memos(table, index)]
        if "energy_kcal" in table.columns and table.columns["energy_kcal"].index == index + 1:
            signs.append(table.text("energy_kcal").str.contains(_ONE_DIGIT))
        splits.append(is_whole & has_fraction & pl.any_horizontal(False, *signs))
    return pl.any_horizontal(False, *splits)


def _memos(table: Table, after: int) -> list[int]:
    later = enumerate(table.headers[after + 1 :], after + 1)
    return [index for index, header in later if _MEMO.search(header)]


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
