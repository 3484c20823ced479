"""Scores the estimate on real logs, where the truth is unknown but the future is on record.

From every day, each method's expenditure and the intake that was then logged forecast the next four
weeks' change of weight. All use the same plain sum, so only their expenditure is being judged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
import polars as pl

from pipelines.cohort.views import Views
from pipelines.evaluation import rival_estimates
from pipelines.evaluation.coaching_rules import OURS
from pipelines.evaluation.projection_ranges import logged_ranges
from pipelines.frames import Floats
from pipelines.history.customer import Customer
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import BP_PER_WHOLE, KCAL_PER_KG
from pipelines.trends.daily import estimated_again

HORIZON_DAYS: Final = 28
METHODS: Final = ("no_change", "regression", "basic_filter", OURS)
MIN_LOGS: Final = 20  # in the four weeks ahead
MIN_WEIGH_INS: Final = 3  # in the week around each end
MIN_FORECASTS: Final = 7
MIN_DAYS: Final = rival_estimates.REGRESSION_DAYS + HORIZON_DAYS + MIN_FORECASTS

# Forecasts that overlap err alike, so whole blocks of them are resampled.
_BLOCK_DAYS: Final = 2 * HORIZON_DAYS
_MIN_BLOCKS: Final = 5
_MIN_FORECASTS_FOR_INTERVALS: Final = 100
_RESAMPLES: Final = 1_000


class Accuracy(Value):
    """One method's median error. Its 95% intervals are None where the logs are too short."""

    method: str
    forecasts: int
    error_g: int
    error_low_g: int | None
    error_high_g: int | None
    ratio_bp: int | None  # to regression's error
    ratio_low_bp: int | None
    ratio_high_bp: int | None
    behind_g: int  # our estimate, on the same forecasts
    behind_low_g: int | None
    behind_high_g: int | None


@dataclass(frozen=True)
class Backtest:
    forecasts: pl.DataFrame  # customer, day, the change that came, and each method's, in grams
    accuracy: list[Accuracy]
    ranges: int  # projections made
    ranges_held_bp: int | None

    @property
    def is_of_several(self) -> bool:
        return self.forecasts["customer"].n_unique() > 1

    def by_customer(self) -> pl.DataFrame:
        """Each one's count of forecasts, and each method's median error in grams."""
        medians = [_error_g(method).median().round().cast(pl.Int64) for method in METHODS]
        groups = self.forecasts.group_by("customer", maintain_order=True)
        return groups.agg(pl.len().alias("forecasts"), *medians)


def backtest(days: pl.DataFrame, customers: Sequence[Customer] = ()) -> Backtest:
    """From trend days, which are those of `customers` or else of logs that belong to nobody."""
    if days["intake_kcal"].is_null().all():
        raise Refusal("backtest_needs_intake")
    placed = days.with_columns(key="customer", customer=pl.col("customer").rle_id().cast(pl.Int64))
    forecasts = _forecasts(placed, customers)
    if len(forecasts) < MIN_FORECASTS:
        raise _too_short()
    held = logged_ranges(placed)
    return Backtest(
        forecasts=forecasts.drop("customer").rename({"key": "customer"}),
        accuracy=_accuracy(forecasts),
        ranges=len(held),
        ranges_held_bp=round(BP_PER_WHOLE * sum(held) / len(held)) if held else None,
    )


def backtest_of(views: Views) -> Backtest:
    """On a practice's own customers. In its forecasts, `customer` is the key."""
    if not views.batch:
        raise _too_short()
    tested = backtest(views.trend_days, views.batch)
    keys = pl.Series([each.key for each in views.batch]).gather(tested.forecasts["customer"])
    return replace(tested, forecasts=tested.forecasts.with_columns(customer=keys))


def _too_short() -> Refusal:
    return Refusal("backtest_too_short", days=MIN_DAYS, logs=MIN_LOGS, horizon=HORIZON_DAYS)


def _forecasts(days: pl.DataFrame, customers: Sequence[Customer]) -> pl.DataFrame:
    by_basic_filter = estimated_again(days, customers, rival_estimates.BASIC_FILTER)
    expenditures = {
        "regression": rival_estimates.by_regression(days)["expenditure_kcal"],
        "basic_filter": by_basic_filter["expenditure_kcal"],
        OURS: days["expenditure_kcal"],
    }
    weight_g = pl.col("sample_g").rolling_mean(7, min_samples=MIN_WEIGH_INS, center=True)
    intake_kcal = pl.col("intake_kcal").rolling_mean(HORIZON_DAYS, min_samples=MIN_LOGS)
    known = days.with_columns(
        change_g=(weight_g.shift(-HORIZON_DAYS) - weight_g).over("customer"),
        ahead_kcal=intake_kcal.shift(1 - HORIZON_DAYS).over("customer"),
        history=pl.col("is_weighed").cum_max().cum_sum().over("customer"),
    )
    grams_per_kcal = 1_000 * HORIZON_DAYS / KCAL_PER_KG
    changes = {
        method: (grams_per_kcal * (pl.col("ahead_kcal") - kcal)).round()
        for method, kcal in expenditures.items()
    }
    return (
        known.with_columns(pl.col("change_g").round(), no_change=0.0, **changes)
        .filter(pl.col("history") >= rival_estimates.REGRESSION_DAYS)
        .select("customer", "key", "day", pl.col("change_g", *METHODS).cast(pl.Int64))
        .drop_nulls(["change_g", *METHODS])
    )


def _error_g(method: str) -> pl.Expr:
    return (pl.col(method) - pl.col("change_g")).abs()


def _accuracy(forecasts: pl.DataFrame) -> list[Accuracy]:
    errors_g = {name: forecasts.select(_error_g(name)).to_series().to_numpy() for name in METHODS}
    resampled_g = _resampled_medians(errors_g, forecasts)
    yardstick_g = float(np.median(errors_g["regression"]))

    def accuracy_of(method: str) -> Accuracy:
        error_g = float(np.median(errors_g[method]))
        low_g, high_g = _interval(resampled_g[method])
        ratios_bp = BP_PER_WHOLE * resampled_g[method] / resampled_g["regression"].clip(min=1)
        low_bp, high_bp = _interval(ratios_bp) if yardstick_g else (None, None)
        behind_low_g, behind_high_g = _interval(resampled_g[method] - resampled_g[OURS])
        return Accuracy(
            method=method,
            forecasts=len(forecasts),
            error_g=round(error_g),
            error_low_g=low_g,
            error_high_g=high_g,
            ratio_bp=round(BP_PER_WHOLE * error_g / yardstick_g) if yardstick_g else None,
            ratio_low_bp=low_bp,
            ratio_high_bp=high_bp,
            behind_g=round(error_g - float(np.median(errors_g[OURS]))),
            behind_low_g=behind_low_g,
            behind_high_g=behind_high_g,
        )

    return [accuracy_of(method) for method in METHODS]


def _resampled_medians(errors_g: dict[str, Floats], forecasts: pl.DataFrame) -> dict[str, Floats]:
    """A block bootstrap, in which every method is given the same blocks. Empty with too few."""
    age = (pl.col("day") - pl.col("day").min().over("customer")).dt.total_days()
    block = pl.struct("customer", age // _BLOCK_DAYS).rle_id()
    blocks = forecasts.select(block).to_series().to_numpy()
    count = int(blocks[-1]) + 1
    is_enough = count >= _MIN_BLOCKS and len(forecasts) >= _MIN_FORECASTS_FOR_INTERVALS
    resamples = _RESAMPLES if is_enough else 0
    times_drawn = np.random.default_rng(0).multinomial(count, [1 / count] * count, resamples)

    def medians(errors: Floats) -> Floats:
        order = np.argsort(errors, kind="stable")
        ascending, their_blocks = errors[order], blocks[order]
        running = (np.cumsum(times[their_blocks]) for times in times_drawn)
        return np.array([ascending[np.searchsorted(each, each[-1] / 2)] for each in running])

    return {method: medians(errors) for method, errors in errors_g.items()}


def _interval(resampled: Floats) -> tuple[int | None, int | None]:
    if not len(resampled):
        return None, None
    low, high = np.percentile(resampled, (2.5, 97.5))
    return round(low), round(high)
