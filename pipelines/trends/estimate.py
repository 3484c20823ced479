"""Each morning's trend weight, rate and expenditure: what the filter is told, and what it says."""

from typing import Final

import numpy as np
import polars as pl

from pipelines.days.fold import KEYS
from pipelines.frames import Floats, divide
from pipelines.records.candidate import Confidence
from pipelines.records.event import Value
from pipelines.records.units import BP_PER_WHOLE, KCAL_PER_KG
from pipelines.trends.assumptions import Assumptions
from pipelines.trends.kalman import Inputs, run_filter
from pipelines.trends.offset import steady_offset_bp

LONG_GAP_DAYS: Final = 14
KCAL_PER_KG_OF_BODY: Final = 30  # the first guess of expenditure, without a baseline
# The largest SD of expenditure at which confidence is still high, and still medium.
_HIGH_CONFIDENCE_KCAL: Final = 100
_MEDIUM_CONFIDENCE_KCAL: Final = 175

_IS_LOGGED: Final = pl.col("intake_kcal").is_not_null()
_IS_FIRST_DAY: Final = pl.col("customer").ne_missing(pl.col("customer").shift())
_USED: Final = (
    *KEYS,
    *("sample_g", "is_weighed", "is_in_gap", "away", "ill"),
    *("intake_kcal", "target_kcal", "reference_kcal", "offset_bp"),
)


class Prior(Value):
    """Where a customer's first programme started, which is the first guess of their expenditure."""

    customer: int
    baseline_kcal: int
    goal_low_bp: int
    goal_high_bp: int


class Estimate(Value):
    """The figures are null before the first weigh-in that the filter can use."""

    is_weighed: bool  # the filter used this morning's weight
    is_in_gap: bool  # no weigh-in for so long that the trend is a guess
    trend_weight_g: int | None
    trend_sd_g: int | None
    rate_bp: int | None
    rate_with_glycogen_bp: int | None  # shows a sudden drop in intake some days sooner
    expenditure_kcal: int | None
    expenditure_sd_kcal: int | None
    confidence: Confidence | None
    offset_bp: int  # how far above their target they steadily eat


def daily_kcal(twice_rate_bp: pl.Expr, weight_g: pl.Expr) -> pl.Expr:
    """The daily balance that gives a weekly rate. Doubled, a band's midpoint is a whole number."""
    return divide(twice_rate_bp * weight_g * KCAL_PER_KG, 2 * BP_PER_WHOLE * 1_000 * 7)


def with_estimate(days: pl.DataFrame, priors: pl.DataFrame, assumed: Assumptions) -> pl.DataFrame:
    """Adds the fields of `Estimate` to judged days."""
    days = days.with_columns(
        is_weighed=pl.col("sample_g").is_not_null() & ~pl.col("period"),
        offset_bp=steady_offset_bp(days, assumed.offset_evidence),
    )
    days = days.with_columns(is_in_gap=_days_since(pl.col("is_weighed")) > LONG_GAP_DAYS)
    has_started = pl.col("is_in_gap").is_not_null()
    estimates = _filtered(days.select(_USED).filter(has_started), priors, assumed)
    rows = days.select(pl.when(has_started).then(has_started.cum_sum() - 1)).to_series()
    return (
        _with_rates(days.hstack(estimates[rows]))
        .with_columns(confidence=_confidence())
        .with_columns(pl.col("is_in_gap").fill_null(False))
    )


def _filtered(days: pl.DataFrame, priors: pl.DataFrame, assumed: Assumptions) -> pl.DataFrame:
    """The filter's output in whole units, for days that start at each customer's first weigh-in."""
    told = _what_the_filter_is_told(days, _first_guesses(days, priors, assumed), assumed)
    inputs = Inputs(**{name: told[name].to_numpy() for name in Inputs.__annotations__})
    day_counts = days["customer"].rle().struct.field("len").cast(pl.Int64)
    outputs = run_filter(inputs, day_counts.to_numpy(), assumed)
    return told.select(
        trend_weight_g=_whole(1_000 * outputs.trend_kg),
        with_glycogen_g=_whole(1_000 * (outputs.trend_kg + outputs.passing_kg)),
        trend_sd_g=_whole(1_000 * np.sqrt(outputs.trend_variance)),
        expenditure_kcal=pl.when("has_logged").then(_whole(outputs.expenditure_kcal)),
        expenditure_sd_kcal=pl.when("has_logged").then(
            _whole(np.sqrt(outputs.expenditure_variance))
        ),
    )


def _first_guesses(days: pl.DataFrame, priors: pl.DataFrame, assumed: Assumptions) -> pl.DataFrame:
    """Each customer's expenditure before any evidence: by their baseline, or else by their size."""
    first_g, has_baseline = pl.col("sample_g"), pl.col("baseline_kcal").is_not_null()
    goal_kcal = daily_kcal(pl.col("goal_low_bp") + pl.col("goal_high_bp"), first_g)
    by_size_kcal = divide(KCAL_PER_KG_OF_BODY * first_g, 1_000)
    first_days = days.filter(_IS_FIRST_DAY).join(priors, on="customer", how="left")
    return first_days.select(
        "customer",
        prior_kcal=pl.coalesce(pl.col("baseline_kcal") - goal_kcal, by_size_kcal),
        prior_sd_kcal=pl.when(has_baseline)
        .then(assumed.baseline_prior_sd_kcal)
        .otherwise(assumed.size_prior_sd_kcal),
    )


def _what_the_filter_is_told(
    days: pl.DataFrame, guesses: pl.DataFrame, assumed: Assumptions
) -> pl.DataFrame:
    """The fields of `Inputs`, and whether any intake `has_logged` before the day.

    Filling forward never crosses from one customer to the next, as each first day has a value.
    """
    weight_kg = pl.when("is_weighed").then("sample_g") * 0.001
    offset_bp = pl.when(pl.col("target_kcal").is_not_null()).then("offset_bp").otherwise(0)
    days = days.join(guesses, on="customer", how="left", maintain_order="left").with_columns(
        likely_kcal=pl.col("reference_kcal") * (BP_PER_WHOLE + offset_bp)
    )
    likely_kcal = pl.coalesce(
        divide(pl.col("likely_kcal"), BP_PER_WHOLE), pl.when(_IS_FIRST_DAY).then("prior_kcal")
    )
    figures = days.select(
        "prior_kcal",
        "prior_sd_kcal",
        weight_kg=weight_kg,
        size_kg=weight_kg.forward_fill(),
        logged_kcal="intake_kcal",
        # In a long gap nothing is assumed, so a new level after it is not blamed on expenditure.
        assumed_kcal=pl.when(~pl.col("is_in_gap")).then(likely_kcal.forward_fill()),
        intake_sd_kcal=_intake_sd_kcal(assumed),
        replanned_kcal=pl.when(~_IS_FIRST_DAY).then(pl.col("target_kcal").diff()).fill_null(0),
    )
    has_logged = days.select(has_logged=(_IS_LOGGED.cum_sum() > _IS_LOGGED).over("customer"))
    return figures.cast(pl.Float64).hstack(has_logged)


def _intake_sd_kcal(assumed: Assumptions) -> pl.Expr:
    """Taking the target for an unlogged feast would read the feast as a fall in expenditure.

    So intake is unknown on days marked away or ill, and more so with each day of total silence,
    which is what an unmarked holiday looks like.
    """
    silent_days = _days_since(_IS_LOGGED | pl.col("is_weighed"))
    silence_kcal = assumed.silence_sd_kcal * (silent_days - 1).clip(lower_bound=0)
    return (
        pl.when(_IS_LOGGED)
        .then(assumed.logged_sd_kcal)
        .when(pl.any_horizontal("away", "ill", "is_in_gap"))
        .then(assumed.unknowable_sd_kcal)
        .otherwise(assumed.unlogged_sd_kcal + silence_kcal)
        .clip(upper_bound=assumed.unknowable_sd_kcal)
    )


def _whole(values: Floats) -> pl.Series:
    return pl.Series(np.rint(values).astype(np.int64))


def _days_since(happened: pl.Expr) -> pl.Expr:
    """Days since it last happened to the same customer, or null if it never has."""
    latest = pl.when(happened).then("day").forward_fill().over("customer")
    return (pl.col("day") - latest).dt.total_days()


def _with_rates(days: pl.DataFrame) -> pl.DataFrame:
    """Unknown if a gap touches the week: the jump to a new level is no weekly rate."""
    is_clear = (_days_since(pl.col("is_in_gap")) > 7).fill_null(True)
    days = days.with_columns(
        has_rate=is_clear & (pl.col("customer").shift(7) == pl.col("customer"))
    )
    for rate, weight in (
        ("rate_bp", "trend_weight_g"),
        ("rate_with_glycogen_bp", "with_glycogen_g"),
    ):
        days = days.with_columns(before_g=pl.when("has_rate").then(pl.col(weight).shift(7)))
        change_g = pl.col(weight) - pl.col("before_g")
        days = days.with_columns(divide(BP_PER_WHOLE * change_g, pl.col("before_g")).alias(rate))
    return days.drop("has_rate", "before_g", "with_glycogen_g")


def _confidence() -> pl.Expr:
    doubt = pl.col("expenditure_sd_kcal")
    return (
        pl.when(doubt <= _HIGH_CONFIDENCE_KCAL)
        .then(pl.lit("high"))
        .when(doubt <= _MEDIUM_CONFIDENCE_KCAL)
        .then(pl.lit("medium"))
        .when(doubt.is_not_null())
        .then(pl.lit("low"))
    )
