"""Other ways to estimate, as a coach's spreadsheet or another tracker would.

Each replaces the estimate's columns in trend days, so the gates and the energy rule that follow
are the product's own and only the estimate differs.
"""

from typing import Final

import polars as pl

from pipelines.records.units import BP_PER_WHOLE, KCAL_PER_KG
from pipelines.trends.assumptions import Assumptions

REGRESSION_DAYS: Final = 28
MIN_REGRESSION_DAYS: Final = 8  # of weigh-ins, and of food logs
SMOOTHING: Final = 0.1
SMOOTHED_DAYS: Final = 14

# A four-state Kalman filter with fixed noise: ours, with all that was added to it switched off.
BASIC_FILTER: Final = Assumptions(
    baseline_prior_sd_kcal=330,
    size_prior_sd_kcal=330,
    drift_kcal=12,
    adaptation_kcal_per_kg=22,
    absorbed_share=0,
    absorbed_share_sd=0,
    water_memory=0.45,
    water_sd_share=0.0075,
    passing_glycogen_share=0,
    logged_sd_kcal=150,
    unusual_log_sd_share=0,
    silence_sd_kcal=0,
    believed_sds=float("inf"),
    shift_kg=0,
    offset_evidence=None,
)

_WEIGHT_G: Final = pl.when("is_weighed").then("sample_g").cast(pl.Float64)
_EARLIER_KCAL: Final = pl.col("intake_kcal").shift()


def by_weekly_means(days: pl.DataFrame) -> pl.DataFrame:
    """This week's mean weight against last week's, taking the target as eaten."""
    mean_g = _WEIGHT_G.shift().rolling_mean(7, min_samples=1)
    daily_g = (mean_g - mean_g.shift(7)) / 7
    return _restated(days, mean_g, daily_g, pl.col("target_kcal"))


def by_smoothing(days: pl.DataFrame) -> pl.DataFrame:
    """A trend that moves a tenth of the way to each weigh-in, against two weeks' mean intake."""
    trend_g = _WEIGHT_G.ewm_mean(alpha=SMOOTHING, ignore_nulls=True).forward_fill()
    daily_g = (trend_g - trend_g.shift(SMOOTHED_DAYS)) / SMOOTHED_DAYS
    intake_kcal = _EARLIER_KCAL.rolling_mean(SMOOTHED_DAYS, min_samples=1)
    return _restated(days, trend_g, daily_g, intake_kcal)


def by_regression(days: pl.DataFrame) -> pl.DataFrame:
    """A least-squares line through four weeks of weigh-ins, against their mean intake."""

    def mean(values: pl.Expr) -> pl.Expr:
        return values.rolling_mean(REGRESSION_DAYS, min_samples=MIN_REGRESSION_DAYS)

    today = pl.int_range(pl.len()).cast(pl.Float64)
    day = pl.when("is_weighed").then(today)
    spread = mean(day * day) - mean(day) ** 2
    daily_g = (mean(day * _WEIGHT_G) - mean(day) * mean(_WEIGHT_G)) / spread
    trend_g = mean(_WEIGHT_G) + daily_g * (today - mean(day))
    return _restated(days, trend_g, daily_g, mean(_EARLIER_KCAL))


def _restated(
    days: pl.DataFrame, trend_g: pl.Expr, daily_g: pl.Expr, intake_kcal: pl.Expr
) -> pl.DataFrame:
    """None of them states a doubt, so each is taken at its word."""
    figures = {
        "trend_weight_g": trend_g,
        "rate_bp": BP_PER_WHOLE * 7 * daily_g / trend_g,
        "expenditure_kcal": intake_kcal - daily_g * KCAL_PER_KG / 1_000,
    }
    whole = {name: each.over("customer").round().cast(pl.Int64) for name, each in figures.items()}
    return days.with_columns(**whole, expenditure_sd_kcal=pl.lit(0, pl.Int64))
