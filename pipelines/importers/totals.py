"""Adds meals up to days. A total that would be short of a meal is unknown, and never too low."""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.frames import divide
from pipelines.importers.amounts import MILLION
from pipelines.importers.columns import Table
from pipelines.importers.records import HAS_INTAKE, as_records
from pipelines.importers.rows import SUMMARY, Rows
from pipelines.importers.values import Values
from pipelines.records.findings import Finding, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import ACCEPTED

_DAY: Final = ["customer", "day"]
_MEAL: Final = (
    r"(?i)^(breakfast|brunch|lunch|dinner|supper|snacks?|meal ?\d"
    r"|(아침|점심|저녁)( ?식사)?|아점|(오전|오후)? ?간식|야식|조식|중식|석식|\d ?끼)$"
)


@dataclass(frozen=True)
class Totals:
    records: pl.DataFrame  # one for each customer and day, with intake alone
    notes: list[Finding]
    problems: list[Finding]


def lists_meals(table: Table) -> bool:
    """Whether a column names each row's meal. One that describes what was eaten does not."""
    names = table.body.cells.select(name=table.text("meal"))["name"]
    names = names.filter((names != "") & ~names.str.contains(SUMMARY))
    return 2 * names.str.contains(_MEAL).sum() > len(names) and not _repeats_totals(table)


def _repeats_totals(table: Table) -> bool:
    """ "아침" and "저녁" may be two weigh-ins, each with the whole day's intake beside it."""
    intake = pl.concat_str([table.text(field) for field in INTAKE_FIELDS], separator=" ")
    rows = table.body.cells.with_columns(
        customer=table.text("customer"), day=table.text("day"), intake=intake.str.strip_chars()
    )
    given = rows.filter(pl.col("intake") != "", pl.col("day") != "")
    days = given.group_by(_DAY).agg(pl.len(), pl.col("intake").n_unique()).filter(pl.col("len") > 1)
    return days["intake"].max() == 1


def with_days_filled_down(table: Table) -> Table:
    """A list of meals often has its date only beside the day's first, or in a merged cell."""
    is_meal = (table.text("meal") != "") & ~table.text("meal").str.contains(SUMMARY)
    continues = is_meal & (table.text("day") == "")
    for field in ("customer", "day"):
        if field in table.columns:
            above = table.text(field).replace("", None).forward_fill()
            cells = pl.when(continues).then(above).otherwise(table.text(field))
            table = table.with_cells(field, cells, table.columns[field].header)
    return table


def daily_totals(table: Table, rows: Rows, values: Values) -> Totals:
    """Where the file has a row with a day's own total, that is taken in place of the sum."""
    fields = [field for field in INTAKE_FIELDS if field in values.frame]
    meals = rows.frame.select("row", *_DAY, is_total=table.text("meal").str.contains(SUMMARY))
    for field in fields:
        amounts = values.amounts[field]
        meals = meals.with_columns(
            amounts["millionths"].alias(field), amounts["fault"].is_not_null().alias(f"bad_{field}")
        )
    says_something = pl.any_horizontal(False, *(_is_given(field) for field in fields))
    meals = meals.filter(says_something)
    is_last_total = pl.col("row") == pl.col("row").filter("is_total").max().over(_DAY)
    meals = meals.filter(is_last_total.fill_null(True))
    meals = meals.join(rows.spoiled, on=_DAY, how="anti", nulls_equal=True, maintain_order="left")
    days = meals.group_by(_DAY, maintain_order=True).agg(
        pl.col("row").first(),
        *(_sum(field).alias(field) for field in fields),
        *(_has_gap(field).alias(f"gap_{field}") for field in fields),
    )
    return _judged(days, fields)


def _is_given(field: str) -> pl.Expr:
    return pl.col(field).is_not_null() | pl.col(f"bad_{field}")


def _sum(field: str) -> pl.Expr:
    is_known = pl.col(field).is_not_null().any() & ~pl.col(f"bad_{field}").any()
    return pl.when(is_known).then(divide(pl.col(field).sum(), pl.lit(MILLION)))


def _has_gap(field: str) -> pl.Expr:
    return _is_given(field).any() & ~_is_given(field).all()


def _judged(days: pl.DataFrame, fields: list[str]) -> Totals:
    """Apps leave a food's macro blank when it has next to none, but energy is never so left."""
    problems, notes = [], []
    for field in fields:
        unknown = pl.col(field) > ACCEPTED[field][1]
        for row, day in days.filter(unknown).select("row", "day").rows():
            problems.append(finding("cell_total_too_high", row=row, day=day, field=field))
        gaps = days.filter(f"gap_{field}").select("row", "day")
        if field == "energy_kcal":
            problems += [
                finding("cell_meal_without_energy", row=row, day=day) for row, day in gaps.rows()
            ]
            unknown |= pl.col(f"gap_{field}")
        elif gaps.height:
            notes.append(finding("table_foods_without_macro", field=field, count=gaps.height))
        days = days.with_columns(pl.when(~unknown).then(field).alias(field))
    records = as_records(days.with_columns(time=pl.lit(None, pl.Time)))
    return Totals(records.filter(HAS_INTAKE), notes, problems)
