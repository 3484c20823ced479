"""Finds the days that would mislead an average. They are labelled, never dropped from the frame."""

from typing import Final

import polars as pl

from pipelines.history.days import KEYS
from pipelines.records.event import Value

OUTLIER_PCT: Final = 5
NEIGHBOUR_DAYS: Final = 7
MIN_NEIGHBOURS: Final = 3
USUAL_INTAKE_DAYS: Final = 28


class Judged(Value):
    weight_outlier: bool
    reference_kcal: int | None  # the target or, without one, what they have usually eaten
    intake_outlier: bool
    partial: bool
    very_low: bool
    mismatched: bool
    sample_g: int | None  # the weight, unless it is an outlier
    intake_kcal: int | None  # the energy, unless it is partial or an outlier


def judge_days(days: pl.DataFrame) -> pl.DataFrame:
    """Only the days in the frame are consulted, so each evaluation day judges afresh."""
    energy, reference = pl.col("energy_kcal"), pl.col("reference_kcal")
    under_half = (2 * energy < reference).fill_null(False)
    over_triple = (energy > 3 * reference).fill_null(False)
    logged_in_part = pl.col("incomplete") | (under_half & ~pl.col("complete"))
    return (
        days.join(_weight_outliers(days), on=KEYS, how="left", maintain_order="left")
        .join(_usual_intake(days), on=KEYS, how="left", maintain_order="left")
        .with_columns(
            weight_outlier=pl.col("weight_outlier").fill_null(False) & ~pl.col("weight_confirmed"),
            reference_kcal=pl.coalesce("target_kcal", "usual_kcal"),
        )
        .drop("usual_kcal")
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


def _weight_outliers(days: pl.DataFrame) -> pl.DataFrame:
    weigh_ins = days.select(*KEYS, "weight_g").drop_nulls()
    offsets = pl.DataFrame({"offset": range(-NEIGHBOUR_DAYS, NEIGHBOUR_DAYS + 1)})
    neighbours = (
        weigh_ins.filter(_could_be_outlier())
        .join(offsets.filter(pl.col("offset") != 0), how="cross")
        .with_columns(other_day=pl.col("day") + pl.duration(days="offset"))
        .join(weigh_ins, left_on=["customer", "other_day"], right_on=KEYS, suffix="_other")
    )
    median = pl.col("weight_g_other").median()
    is_far = 100 * (pl.col("weight_g").first() - median).abs() > OUTLIER_PCT * median
    return neighbours.group_by(KEYS).agg(weight_outlier=is_far & (pl.len() >= MIN_NEIGHBOURS))


def _could_be_outlier() -> pl.Expr:
    """A quick sieve, which spares most medians: no weight is far from a set of close weights."""
    weight, rows = pl.col("weight_g"), 2 * NEIGHBOUR_DAYS + 1
    lowest = weight.rolling_min(rows, min_samples=1, center=True)
    highest = weight.rolling_max(rows, min_samples=1, center=True)
    return (100 * (highest - lowest) > OUTLIER_PCT * lowest).over("customer")


def _usual_intake(days: pl.DataFrame) -> pl.DataFrame:
    """The median of earlier days. It takes three, so that one stray entry condemns no other."""
    earlier = pl.when(~pl.col("incomplete"), pl.col("energy_kcal") > 0).then("energy_kcal").shift()
    median = earlier.rolling_median(USUAL_INTAKE_DAYS, min_samples=3).over("customer")
    lacks_a_target = pl.col("target_kcal").is_null().any().over("customer")
    needed = days.select(*KEYS, "incomplete", "energy_kcal", "target_kcal").filter(lacks_a_target)
    return needed.select(*KEYS, usual_kcal=median.round().cast(pl.Int64))


def _energy_disagrees_with_macros() -> pl.Expr:
    from_macros = 4 * pl.col("protein_g") + 4 * pl.col("carbs_g") + 9 * pl.col("fat_g")
    gap = (pl.col("energy_kcal") - from_macros).abs()
    return ((gap > 200) & (5 * gap > pl.col("energy_kcal"))).fill_null(False)
