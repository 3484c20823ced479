"""Each morning's trend weight, rate and expenditure: what the filter is told, and what it says."""

from typing import Final

import numpy as np
import polars as pl

from pipelines.frames import divide
from pipelines.history.days import KEYS
from pipelines.records.candidate import Confidence
from pipelines.records.event import Value
from pipelines.records.units import BP_PER_WHOLE, KCAL_PER_KG
from pipelines.trends.kalman import Floats, Inputs, run_filter

LOGGED_SD_KCAL: Final = 150
UNLOGGED_SD_KCAL: Final = 500
UNKNOWABLE_SD_KCAL: Final = 3_000
LONG_GAP_DAYS: Final = 14
KCAL_PER_KG_OF_BODY: Final = 30


class Prior(Value):
    """Where a customer's first programme started, which is the first guess of their expenditure."""

    customer: int
    baseline_kcal: int
    goal_low_bp: int
    goal_high_bp: int


class Estimate(Value):
    """All null before the first weigh-in that the filter can use."""

    is_weighed: bool  # the filter used this morning's weight
    is_in_gap: bool  # no weigh-in for so long that the trend is a guess
    trend_weight_g: int | None
    trend_sd_g: int | None
    rate_bp: int | None
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    confidence: Confidence | None


def daily_kcal(twice_rate_bp: pl.Expr, weight_g: pl.Expr) -> pl.Expr:
    """The daily balance that gives a weekly rate. Doubled, a band's midpoint is a whole number."""
    return divide(twice_rate_bp * weight_g * KCAL_PER_KG, 2 * BP_PER_WHOLE * 1_000 * 7)


def with_estimate(days: pl.DataFrame, priors: pl.DataFrame) -> pl.DataFrame:
    """Adds the fields of `Estimate` to judged days."""
    days = days.with_columns(is_weighed=pl.col("sample_g").is_not_null() & ~pl.col("period"))
    last_weighed = pl.when("is_weighed").then("day").forward_fill().over("customer")
    days_since = (pl.col("day") - last_weighed).dt.total_days()
    days = days.with_columns(is_in_gap=days_since > LONG_GAP_DAYS)
    started = days.filter(pl.col("is_in_gap").is_not_null())
    return (
        days.join(_filtered(started, priors), on=KEYS, how="left", maintain_order="left")
        .with_columns(rate_bp=_rate(), confidence=_confidence())
        .with_columns(pl.col("is_in_gap").fill_null(False))
    )


def _filtered(days: pl.DataFrame, priors: pl.DataFrame) -> pl.DataFrame:
    told = _what_the_filter_is_told(
        days.join(priors, on="customer", how="left", maintain_order="left")
    )
    inputs = Inputs(**{name: told[name].to_numpy() for name in Inputs.__annotations__})
    day_counts = days.group_by("customer", maintain_order=True).len()["len"].cast(pl.Int64)
    outputs = run_filter(inputs, day_counts.to_numpy())
    has_logged = told["has_logged"]
    return days.select(
        *KEYS,
        trend_weight_g=_whole(1_000 * outputs.trend_kg),
        trend_sd_g=_whole(1_000 * np.sqrt(outputs.trend_variance)),
        expenditure_kcal=pl.when(has_logged).then(_whole(outputs.expenditure_kcal)),
        expenditure_sd_kcal=pl.when(has_logged).then(_whole(np.sqrt(outputs.expenditure_variance))),
    )


def _what_the_filter_is_told(days: pl.DataFrame) -> pl.DataFrame:
    weight_g = pl.when("is_weighed").then("sample_g")
    is_logged = pl.col("intake_kcal").is_not_null()
    days = days.with_columns(
        size_g=weight_g.forward_fill(),  # never across customers: each begins with a weigh-in
        first_g=weight_g.first().over("customer"),
        logged_days=is_logged.cum_sum().over("customer"),
        habit_kcal=pl.col("reference_kcal").forward_fill().over("customer"),
    )
    goal_kcal = daily_kcal(pl.col("goal_low_bp") + pl.col("goal_high_bp"), pl.col("first_g"))
    by_size_kcal = divide(KCAL_PER_KG_OF_BODY * pl.col("first_g"), 1_000)
    prior_kcal = pl.coalesce(pl.col("baseline_kcal") - goal_kcal, by_size_kcal)
    # In a long gap nothing is assumed, so a new level after it is not blamed on expenditure.
    assumed_kcal = pl.when(~pl.col("is_in_gap")).then(pl.coalesce("habit_kcal", prior_kcal))
    # Taking the target for an unlogged feast would read the feast as a fall in expenditure.
    is_unknowable = pl.col("away") | pl.col("ill") | pl.col("is_in_gap")
    unlogged_sd = pl.when(is_unknowable).then(UNKNOWABLE_SD_KCAL).otherwise(UNLOGGED_SD_KCAL)
    return days.select(
        weight_kg=weight_g * 0.001,
        size_kg=pl.col("size_g") * 0.001,
        intake_kcal=pl.coalesce("intake_kcal", assumed_kcal).cast(pl.Float64),
        intake_sd_kcal=pl.when(is_logged)
        .then(LOGGED_SD_KCAL)
        .otherwise(unlogged_sd)
        .cast(pl.Float64),
        prior_kcal=prior_kcal.cast(pl.Float64),
        starts_logging=is_logged & (pl.col("logged_days") == 1),
        has_logged=pl.col("logged_days") > is_logged.cast(pl.UInt32),
    )


def _whole(values: Floats) -> pl.Series:
    return pl.Series(np.rint(values).astype(np.int64))


def _rate() -> pl.Expr:
    """Unknown if a gap touches the week: the jump to a new level is no weekly rate."""
    trend = pl.col("trend_weight_g")
    week_ago = trend.shift(7).over("customer")
    last_in_gap = pl.when("is_in_gap").then("day").forward_fill().over("customer")
    is_clear = ((pl.col("day") - last_in_gap).dt.total_days() > 7).fill_null(True)
    return pl.when(is_clear).then(divide(BP_PER_WHOLE * (trend - week_ago), week_ago))


def _confidence() -> pl.Expr:
    doubt = pl.col("expenditure_sd_kcal")
    return (
        pl.when(doubt <= 100)
        .then(pl.lit("high"))
        .when(doubt <= 175)
        .then(pl.lit("medium"))
        .when(doubt.is_not_null())
        .then(pl.lit("low"))
    )
