"""What people read on evaluation day E: E−7 to E−1 beside E−14 to E−8, and E's estimate."""

from datetime import date
from functools import cache
from typing import Final

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.frames import divide
from pipelines.records.candidate import Snapshot
from pipelines.records.units import BP_PER_WHOLE

WINDOW_DAYS: Final = 7
LONG_WINDOW_DAYS: Final = 42
SHORT_SLEEP_MIN: Final = 6 * 60
POOR_SCORE: Final = 2

_AGE: Final = pl.col("days_before")
_CURRENT: Final = _AGE.is_between(1, WINDOW_DAYS)
_PRIOR: Final = _AGE.is_between(WINDOW_DAYS + 1, 2 * WINDOW_DAYS)
_LONG: Final = _AGE.is_between(1, LONG_WINDOW_DAYS)
_IS_NUTRITION_DAY: Final = pl.col("intake_kcal").is_not_null()
_ESTIMATE: Final = (
    "trend_weight_g",
    "rate_bp",
    "expenditure_kcal",
    "expenditure_sd_kcal",
    "confidence",
    "offset_bp",
    "rate_with_glycogen_bp",
)

_SNAPSHOTS: Final = contract_of(
    Snapshot,
    rules={
        "a_week_has_seven_days": pl.max_horizontal(
            "current_weigh_ins", "prior_weigh_ins", "nutrition_days", "coverage_days"
        )
        <= WINDOW_DAYS,
        "a_mean_needs_a_weigh_in": pl.col("current_mean_g").is_null()
        == (pl.col("current_weigh_ins") == 0),
        "the_estimate_uses_only_samples": pl.col("estimate_weigh_ins")
        <= pl.col("current_weigh_ins"),
    },
)


def snapshots(days: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """A row for each customer, in order, from trend days that end on `as_of`."""
    aged = days.lazy().with_columns(days_before=(pl.lit(as_of) - pl.col("day")).dt.total_days())
    recent = aged.filter(_AGE <= 2 * WINDOW_DAYS).group_by("customer").agg(_recent())
    long = aged.filter(_AGE <= LONG_WINDOW_DAYS).group_by("customer").agg(**_long_intake())
    summaries = recent.join(long, on="customer").sort("customer").select(Snapshot.__struct_fields__)
    return checked(_SNAPSHOTS, summaries.collect(engine="in-memory"))


@cache
def _recent() -> list[pl.Expr]:
    summaries = _weight() | _intake() | _wellbeing() | _quality()
    return [pl.col(_ESTIMATE).last(), *(each.alias(name) for name, each in summaries.items())]


def _long_intake() -> dict[str, pl.Expr]:
    energy, target = pl.col("intake_kcal"), pl.col("target_kcal")
    return {
        "long_nutrition_days": _known(energy + target, _LONG),
        "long_intake_ratio_bp": _ratio(energy, target, _LONG),
    }


def _weight() -> dict[str, pl.Expr]:
    weight = pl.col("sample_g")
    current_sum, current_count = _sum(weight, _CURRENT), _known(weight, _CURRENT)
    prior_sum, prior_count = _sum(weight, _PRIOR), _known(weight, _PRIOR)
    # From the sums rather than the rounded means, so that it is rounded once.
    change = current_sum * prior_count - prior_sum * current_count
    return {
        "current_mean_g": divide(current_sum, current_count),
        "prior_mean_g": divide(prior_sum, prior_count),
        "weekly_change_bp": divide(BP_PER_WHOLE * change, prior_sum * current_count),
        "current_weigh_ins": current_count,
        "prior_weigh_ins": prior_count,
        "estimate_weigh_ins": _days(pl.col("is_weighed")),
    }


def _intake() -> dict[str, pl.Expr]:
    energy, target = pl.col("intake_kcal"), pl.col("target_kcal")
    protein = pl.when(_IS_NUTRITION_DAY).then("protein_g")
    return {
        "nutrition_days": _known(energy),
        "intake_mean_kcal": _mean(energy),
        "intake_ratio_bp": _ratio(energy, target, _CURRENT),
        "protein_days": _known(protein),
        "protein_mean_g": _mean(protein),
        "protein_ratio_bp": _ratio(protein, pl.col("target_protein_g"), _CURRENT),
    }


def _wellbeing() -> dict[str, pl.Expr]:
    slept_badly = (pl.col("sleep_min") < SHORT_SLEEP_MIN) | (pl.col("sleep_quality") <= POOR_SCORE)
    upset = pl.col("bloated") | ~pl.col("bristol_type").is_between(3, 5)
    trained = pl.coalesce(pl.col("session") != "not_done", "trained")
    return {
        "sleep_days": _known(pl.col("sleep_min")),
        "sleep_mean_min": _mean(pl.col("sleep_min")),
        "poor_sleep_days": _days(slept_badly),
        "condition_days": _known(pl.col("condition")),
        "condition_mean_tenths": _mean(10 * pl.col("condition")),
        "poor_condition_days": _days(pl.col("condition") <= POOR_SCORE),
        "digestion_days": _days(pl.any_horizontal(pl.col("bristol_type", "bloated").is_not_null())),
        "digestive_trouble_days": _days(upset),
        "training_reports": _known(trained),
        "training_days": _days(trained),
    }


def _quality() -> dict[str, pl.Expr]:
    return {
        "coverage_days": _days(pl.col("is_recorded")),
        "weight_outliers": _days(pl.col("weight_outlier"), _AGE <= 2 * WINDOW_DAYS),
        "intake_outliers": _days(pl.col("intake_outlier")),
        "partial_days": _days(pl.col("partial")),
        "very_low_days": _days(pl.col("very_low")),
        "mismatched_days": _days(pl.col("mismatched")),
        "disrupted_days": _days(pl.col("away") | pl.col("ill")),
    }


def _days(holds: pl.Expr, window: pl.Expr = _CURRENT) -> pl.Expr:
    return (holds & window).sum().cast(pl.Int64)


def _known(value: pl.Expr, window: pl.Expr = _CURRENT) -> pl.Expr:
    return _days(value.is_not_null(), window)


def _sum(value: pl.Expr, window: pl.Expr) -> pl.Expr:
    return pl.when(window).then(value).sum()


def _mean(value: pl.Expr) -> pl.Expr:
    return divide(_sum(value, _CURRENT), _known(value))


def _ratio(value: pl.Expr, target: pl.Expr, window: pl.Expr) -> pl.Expr:
    """Over the days on which both are known."""
    both = window & value.is_not_null() & target.is_not_null()
    return divide(BP_PER_WHOLE * _sum(value, both), _sum(target, both))
