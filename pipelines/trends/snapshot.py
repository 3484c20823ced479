"""The snapshot of a day: the week before it beside the week before that, and its estimate."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Final

import polars as pl
from polars import col

from pipelines.contracts import checked, contract_of
from pipelines.frames import divide
from pipelines.records.candidate import Snapshot
from pipelines.records.units import BP_PER_WHOLE

WINDOW_DAYS: Final = 7
LONG_WINDOW_DAYS: Final = 42
SHORT_SLEEP_MIN: Final = 6 * 60
POOR_SCORE: Final = 2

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

    def ago(nearest: int, furthest: int) -> pl.LazyFrame:
        first, last = as_of - timedelta(days=furthest), as_of - timedelta(days=nearest)
        return days.lazy().filter(col("day").is_between(first, last))

    long_intake = _paired("long_intake", col("intake_kcal"), col("target_kcal"))
    windows = [
        ago(0, 0).select(_ESTIMATE),
        _totals(ago(1, WINDOW_DAYS), _measures() | _counted_days()),
        _totals(ago(WINDOW_DAYS + 1, 2 * WINDOW_DAYS), {"prior": col("sample_g")}),
        _totals(ago(0, 2 * WINDOW_DAYS), {"weight_outliers": col("weight_outlier")}),
        _totals(ago(1, LONG_WINDOW_DAYS), long_intake),
    ]
    # Everyone has days in each window, since their days cover at least the fortnight.
    totals = pl.concat(pl.collect_all(windows, engine="in-memory"), how="horizontal")
    summaries = totals.with_columns(**_weight(), **_intake(), **_wellbeing())
    return checked(_SNAPSHOTS, summaries.select(Snapshot.__struct_fields__))


def _totals(window: pl.LazyFrame, values: Mapping[str, pl.Expr]) -> pl.LazyFrame:
    """Each customer's sum of each value under its name, and on how many days it is `_known`."""
    return (
        window.select("customer", **values)
        .group_by("customer", maintain_order=True)
        .agg(pl.all().sum(), pl.all().count().name.suffix("_known"))
        .drop("customer")
        .cast(pl.Int64)
    )


def _measures() -> dict[str, pl.Expr]:
    protein = pl.when(col("intake_kcal").is_not_null()).then("protein_g")
    return {
        "current": col("sample_g"),
        "intake": col("intake_kcal"),
        "protein": protein,
        "sleep": col("sleep_min"),
        "condition_tenths": 10 * col("condition"),
        **_paired("intake", col("intake_kcal"), col("target_kcal")),
        **_paired("protein", protein, col("target_protein_g")),
    }


def _paired(name: str, value: pl.Expr, target: pl.Expr) -> dict[str, pl.Expr]:
    """The two sides of a `_ratio`, on the days on which both are known."""
    return {
        f"{name}_eaten": pl.when(target.is_not_null()).then(value),
        f"{name}_asked": pl.when(value.is_not_null()).then(target),
    }


def _counted_days() -> dict[str, pl.Expr]:
    """The fields that count the current week's days on which something holds."""
    slept_badly = (col("sleep_min") < SHORT_SLEEP_MIN) | (col("sleep_quality") <= POOR_SCORE)
    return {
        "estimate_weigh_ins": col("is_weighed"),
        "poor_sleep_days": slept_badly,
        "poor_condition_days": col("condition") <= POOR_SCORE,
        "digestion_days": pl.any_horizontal(col("bristol_type", "bloated").is_not_null()),
        "digestive_trouble_days": col("bloated") | ~col("bristol_type").is_between(3, 5),
        "training_days": pl.coalesce(col("session") != "not_done", "trained"),
        "coverage_days": col("is_recorded"),
        "intake_outliers": col("intake_outlier"),
        "partial_days": col("partial"),
        "very_low_days": col("very_low"),
        "mismatched_days": col("mismatched"),
        "disrupted_days": col("away") | col("ill"),
    }


def _weight() -> dict[str, pl.Expr]:
    # From the sums rather than the rounded means, so that it is rounded once.
    change = col("current") * _known("prior") - col("prior") * _known("current")
    return {
        "current_mean_g": _mean("current"),
        "prior_mean_g": _mean("prior"),
        "weekly_change_bp": divide(BP_PER_WHOLE * change, col("prior") * _known("current")),
        "current_weigh_ins": _known("current"),
        "prior_weigh_ins": _known("prior"),
    }


def _intake() -> dict[str, pl.Expr]:
    return {
        "nutrition_days": _known("intake"),
        "intake_mean_kcal": _mean("intake"),
        "intake_ratio_bp": _ratio("intake"),
        "protein_days": _known("protein"),
        "protein_mean_g": _mean("protein"),
        "protein_ratio_bp": _ratio("protein"),
        "long_nutrition_days": _known("long_intake_eaten"),
        "long_intake_ratio_bp": _ratio("long_intake"),
    }


def _wellbeing() -> dict[str, pl.Expr]:
    return {
        "sleep_days": _known("sleep"),
        "sleep_mean_min": _mean("sleep"),
        "condition_days": _known("condition_tenths"),
        "condition_mean_tenths": _mean("condition_tenths"),
        "training_reports": _known("training_days"),
    }


def _known(name: str) -> pl.Expr:
    return col(f"{name}_known")


def _mean(name: str) -> pl.Expr:
    return divide(col(name), _known(name))


def _ratio(name: str) -> pl.Expr:
    return divide(BP_PER_WHOLE * col(f"{name}_eaten"), col(f"{name}_asked"))
