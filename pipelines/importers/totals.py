"""Adds meals up to days. A total that would be short of a meal is unknown, and never too low."""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.frames import divide
from pipelines.importers.amounts import MILLION
from pipelines.importers.columns import Table
from pipelines.importers.kinds import is_kind
from pipelines.importers.records import CAUSES_SHOWN, DAY, HAS_INTAKE, as_records, rows_note
from pipelines.importers.rows import Rows, excerpt
from pipelines.importers.values import Values
from pipelines.records.findings import Finding, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import ACCEPTED

_ROUNDING_KCAL: Final = 10  # by which a typed total may differ from the sum of its meals


@dataclass(frozen=True)
class Totals:
    records: pl.DataFrame  # one for each customer and day, with intake alone
    notes: list[Finding]
    problems: list[Finding]


def daily_totals(table: Table, rows: Rows, values: Values, *, is_typed: bool) -> Totals:
    """Where the file has one row with a day's own total, that is taken in place of the sum."""
    fields = [field for field in INTAKE_FIELDS if field in values.frame]
    meals = _meals(table, rows, values, fields)
    notes, problems = [], []
    if is_typed and "energy_kcal" in fields:
        suspects = meals.filter(_may_be_a_total())
        problems = [finding("cell_equals_the_rest", row=row) for row in suspects["row"]]
        meals = meals.join(suspects, on=DAY, how="anti", nulls_equal=True, maintain_order="left")
        notes = _typed_notes(meals)
    days = (
        meals.filter(_counts())
        .group_by(DAY, maintain_order=True)
        .agg(
            pl.col("row").first(),
            *(_sum(field).alias(field) for field in fields),
            *(_has_gap(field).alias(f"gap_{field}") for field in fields),
        )
    )
    totals = _judged(days, fields)
    return Totals(totals.records, notes + totals.notes, problems + totals.problems)


def _meals(table: Table, rows: Rows, values: Values, fields: list[str]) -> pl.DataFrame:
    """The rows that speak of intake, in millionths, on the days of which no row was left out."""
    meals = rows.frame.select("row", *DAY, "kind", "names_meal", label=table.text("meal"))
    for field in fields:
        amounts = values.amounts[field]
        meals = meals.with_columns(
            amounts["millionths"].alias(field), amounts["fault"].is_not_null().alias(f"bad_{field}")
        )
    meals = meals.filter(pl.any_horizontal(is_kind("gap"), *map(_is_given, fields)))
    return meals.join(rows.spoiled, on=DAY, how="anti", nulls_equal=True, maintain_order="left")


def _counts() -> pl.Expr:
    """Several totals among a day's meals are those of its parts."""
    is_total = is_kind("total")
    has_own_total = ((is_total.sum() == 1) | is_total.all()).over(DAY)
    is_last_total = pl.col("row") == pl.col("row").filter(is_total).max().over(DAY)
    return pl.when(has_own_total).then(is_last_total).otherwise(~is_total)


def _may_be_a_total() -> pl.Expr:
    """A day's last row, if it names no meal and equals the sum of two or more above it."""
    energy = pl.col("energy_kcal")
    is_last = pl.col("row") == pl.col("row").max()
    is_sum = (2 * energy == energy.sum()) & ((energy > 0).sum() > 2)
    return (is_last & is_sum & ~is_kind("total").any()).over(DAY) & ~pl.col("names_meal")


def _typed_notes(meals: pl.DataFrame) -> list[Finding]:
    energy = pl.col("energy_kcal")
    of_entries = energy.filter(is_kind("entry"))
    is_whole = ((of_entries.count() > 0) & ~is_kind("gap").any()).over(DAY)
    is_off = (energy - of_entries.sum().over(DAY)).abs() > _ROUNDING_KCAL * MILLION
    notes = rows_note(
        "table_total_differs", meals.filter(is_kind("total"), _counts(), is_whole, is_off)
    )
    unknown = meals.filter(
        is_kind("entry"), _counts(), ~pl.col("names_meal"), pl.col("label") != ""
    )
    if labels := tuple(map(excerpt, unknown["label"].unique(maintain_order=True)[:CAUSES_SHOWN])):
        notes.append(finding("table_labels_added", cells=labels))
    return notes


def _is_given(field: str) -> pl.Expr:
    return pl.col(field).is_not_null() | pl.col(f"bad_{field}")


def _sum(field: str) -> pl.Expr:
    is_known = pl.col(field).is_not_null().any() & ~pl.col(f"bad_{field}").any()
    return pl.when(is_known).then(divide(pl.col(field).sum(), pl.lit(MILLION)))


def _has_gap(field: str) -> pl.Expr:
    if field == "energy_kcal":
        return (_is_given(field) | is_kind("gap")).any() & ~_is_given(field).all()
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
