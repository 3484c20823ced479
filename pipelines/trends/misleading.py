"""Finds the days that would mislead an average. They are labelled, never dropped from the frame."""

from typing import Final

import polars as pl

from pipelines.days.fold import KEYS
from pipelines.records.event import Value
from pipelines.records.targets import energy_of

OUTLIER_PCT: Final = 5
NEIGHBOUR_DAYS: Final = 7
MIN_NEIGHBOURS: Final = 3
REFERENCE_DAYS: Final = 28  # whose median intake stands in for a target
# Energy disagrees with the macros only if it misses them by both of these.
_MISMATCH_KCAL: Final = 200
_MISMATCH_PCT: Final = 20


class Judged(Value):
    weight_outlier: bool
    reference_kcal: int | None  # the target or, without one, what they have usually eaten
    intake_outlier: bool
    partial: bool  # marked incomplete, or under half the reference and not marked complete
    very_low: bool  # under half the reference, with no mark that explains it
    mismatched: bool  # the energy is far from that of the macros
    sample_g: int | None  # the weight, unless it is an outlier
    intake_kcal: int | None  # the energy, unless it is partial or an outlier


def judge_days(days: pl.DataFrame) -> pl.DataFrame:
    """Adds the fields of `Judged`. Later weigh-ins count too, so a verdict can change with time."""
    energy, reference = pl.col("energy_kcal"), pl.col("reference_kcal")
    under_half = (2 * energy < reference).fill_null(False)
    over_triple = (energy > 3 * reference).fill_null(False)
    logged_in_part = pl.col("incomplete") | (under_half & ~pl.col("complete"))
    return (
        days.with_columns(
            weight_outlier=_weight_outliers(days) & ~days["weight_confirmed"],
            reference_kcal=pl.coalesce("target_kcal", _usual_intake(days)),
        )
        .with_columns(
            intake_outlier=over_triple & ~pl.col("intake_confirmed"),
            partial=energy.is_not_null() & logged_in_part,
            very_low=under_half & ~pl.col("incomplete") & ~pl.col("fast_confirmed"),
            mismatched=_energy_disagrees_with_macros(),
        )
        .with_columns(
            sample_g=pl.when(~pl.col("weight_outlier")).then("weight_g"),
            intake_kcal=pl.when(~pl.col("intake_outlier"), ~pl.col("partial")).then(energy),
        )
    )


def _weight_outliers(days: pl.DataFrame) -> pl.Series:
    weigh_ins = days.select(*KEYS, "weight_g").with_row_index("row").drop_nulls()
    median = pl.col("other_g").median()
    is_far = 100 * (pl.col("weight_g").first() - median).abs() > OUTLIER_PCT * median
    is_outlier = is_far & (pl.len() >= MIN_NEIGHBOURS)
    judged = _with_neighbours(weigh_ins).group_by("row").agg(is_outlier=is_outlier)
    return pl.repeat(False, len(days), eager=True).scatter(judged["row"], judged["is_outlier"])


def _with_neighbours(weigh_ins: pl.DataFrame) -> pl.DataFrame:
    """A row for each doubtful weigh-in and each `other_g` within a week of it.

    A day has one weigh-in, so those lie within as many rows as a week has days.
    """
    steps = pl.DataFrame({"step": range(-NEIGHBOUR_DAYS, NEIGHBOUR_DAYS + 1)})
    pairs = (
        weigh_ins.with_columns(place=pl.int_range(pl.len()))
        .filter(_could_be_outlier())
        .join(steps.filter(pl.col("step") != 0), how="cross")
        .with_columns(other=pl.col("place") + pl.col("step"))
        .filter(pl.col("other").is_between(0, len(weigh_ins) - 1))
    )
    others = weigh_ins[pairs["other"]]
    days_apart = (pl.col("day") - others["day"]).dt.total_days().abs()
    return pairs.with_columns(other_g=others["weight_g"]).filter(
        pl.col("customer") == others["customer"], days_apart <= NEIGHBOUR_DAYS
    )


def _could_be_outlier() -> pl.Expr:
    """A quick sieve, which spares most medians: no weight is far from a set of close weights."""
    weight, rows = pl.col("weight_g"), 2 * NEIGHBOUR_DAYS + 1
    lowest = weight.rolling_min(rows, min_samples=1, center=True)
    highest = weight.rolling_max(rows, min_samples=1, center=True)
    return (100 * (highest - lowest) > OUTLIER_PCT * lowest).over("customer")


def _usual_intake(days: pl.DataFrame) -> pl.Series:
    """The median of earlier days. It takes three, so that one stray entry condemns no other."""
    earlier = pl.when(~pl.col("incomplete"), pl.col("energy_kcal") > 0).then("energy_kcal").shift()
    median = earlier.rolling_median(REFERENCE_DAYS, min_samples=3).over("customer")
    lacks_a_target = pl.col("target_kcal").is_null().any().over("customer")
    needed = days.select("customer", "incomplete", "energy_kcal", "target_kcal")
    needed = needed.with_row_index("row").filter(lacks_a_target)
    usual_kcal = needed.select(median.round().cast(pl.Int64)).to_series()
    return pl.repeat(None, len(days), dtype=pl.Int64, eager=True).scatter(needed["row"], usual_kcal)


def _energy_disagrees_with_macros() -> pl.Expr:
    from_macros = energy_of(pl.col("protein_g"), pl.col("carbs_g"), pl.col("fat_g"))
    gap = (pl.col("energy_kcal") - from_macros).abs()
    is_far = (gap > _MISMATCH_KCAL) & (100 * gap > _MISMATCH_PCT * pl.col("energy_kcal"))
    return is_far.fill_null(False)
