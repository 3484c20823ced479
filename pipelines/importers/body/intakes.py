"""Leaves each day with one intake: its meals added up, or the one row that gives it.

A total that would be short of a meal is unknown, and so is never too low.
"""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.frames import divide
from pipelines.importers.body.dating import Rows
from pipelines.importers.body.kinds import is_kind
from pipelines.importers.body.values import Values
from pipelines.importers.cells.amounts import MILLION
from pipelines.importers.layout.table import Table
from pipelines.importers.log import (
    DAY,
    HAS_INTAKE,
    as_records,
    intake_on_day_before,
    without_intake,
)
from pipelines.importers.quoting import CAUSES_SHOWN, excerpt, rows_note
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS
from pipelines.records.units import ACCEPTED

_ROUNDING_KCAL: Final = 10  # by which a typed total may differ from the sum of its meals


@dataclass(frozen=True)
class Settled:
    """Records in which no day has two different intakes, and what settling that has brought up."""

    records: pl.DataFrame
    notes: list[Finding]
    problems: list[Finding]


def with_one_intake_a_day(
    records: pl.DataFrame, table: Table, rows: Rows, values: Values
) -> Settled:
    """`records` are those of the `rows` and their `values`. Their measurements all stay."""
    totals = Settled(records, [], [])
    if rows.lists_meals:
        totals = _daily_totals(table, rows, values)
        measured = without_intake(records, where=pl.lit(True))
        records = pl.concat([measured, totals.records]).sort("row", maintain_order=True)
    if not table.app.is_typed:
        # An app writes 0 for a day on which nothing was logged. Only a person can mean a fast.
        records = without_intake(records, where=pl.col("energy_kcal") == 0)
    if table.options.intake_rows == "last":
        records = _with_last_intakes(records)
    _require_daily_totals(records)
    if table.options.intake_day == "before" and table.app.is_typed:
        records = intake_on_day_before(records)
    fasts = rows_note("table_fasts", records.filter(energy_kcal=0))
    return Settled(records, totals.notes + fasts, totals.problems)


def _with_last_intakes(records: pl.DataFrame) -> pl.DataFrame:
    last_row = pl.col("row").filter(HAS_INTAKE).max().over(DAY)
    return without_intake(records, where=pl.col("row") != last_row)


def _require_daily_totals(records: pl.DataFrame) -> None:
    """Refuses a day with differing intakes: they may be meals to add up, or a correction.

    The whole file is refused, since a lone row of another day could then be a single meal too.
    """
    intakes = records.filter(HAS_INTAKE).unique(
        [*DAY, *INTAKE_FIELDS], keep="first", maintain_order=True
    )
    repeated = intakes.filter(pl.len().over(DAY) > 1)
    if repeated.is_empty():
        return
    days = repeated.group_by(DAY, maintain_order=True).agg(
        pl.col("row").head(CAUSES_SHOWN).cast(pl.String)
    )
    raise Refusal("table_intake_repeated", count=days.height).because(
        finding("table_intake_rows", day=day, rows=tuple(rows))
        for _, day, rows in days.head(CAUSES_SHOWN).iter_rows()
    )


def _daily_totals(table: Table, rows: Rows, values: Values) -> Settled:
    """The sum of each day's meals or, where the file has one row with its total, that row."""
    fields = [field for field in INTAKE_FIELDS if field in values.frame]
    meals = _meals(table, rows, values, fields)
    notes = [finding("table_meals_added")] if table.app.is_typed else []
    problems = []
    if table.app.is_typed and "energy_kcal" in fields:
        suspects = meals.filter(_may_be_a_total())
        problems = [finding("cell_equals_the_rest", row=row) for row in suspects["row"]]
        meals = meals.join(suspects, on=DAY, how="anti", nulls_equal=True, maintain_order="left")
        notes += _typed_notes(meals)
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
    return Settled(totals.records, notes + totals.notes, problems + totals.problems)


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
    """The rows to add up. Several totals among a day's meals are subtotals, and do not count."""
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


def _judged(days: pl.DataFrame, fields: list[str]) -> Settled:
    """Voids the sums that are too high, and an energy that lacks a meal.

    A macro that lacks one stays, since apps leave it blank for a food that has next to none.
    """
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
    return Settled(records.filter(HAS_INTAKE), notes, problems)
