"""Trend days: a batch's days with all that follows from them, in the order that it is added.

days.fold       what was recorded
days.targets    the target that applied
misleading      which values are not to be believed
estimate        the trend, its rate and expenditure
"""

from collections.abc import Sequence
from datetime import date
from typing import Final

import polars as pl

from pipelines.contracts import checked, contract_of
from pipelines.days.fold import days_of, days_of_records
from pipelines.days.targets import with_targets, without_targets
from pipelines.frames import frame_of
from pipelines.history.customer import Customer
from pipelines.trends.assumptions import ASSUMED, Assumptions
from pipelines.trends.estimate import Estimate, Prior, with_estimate
from pipelines.trends.misleading import Judged, judge_days

_ADDED: Final = Judged.__struct_fields__ + Estimate.__struct_fields__
_TRENDS: Final = contract_of(
    Judged,
    Estimate,
    rules={
        "an_outlier_is_no_sample": ~pl.col("weight_outlier") | pl.col("sample_g").is_null(),
        "a_partial_day_is_unknown": ~pl.col("partial") | pl.col("intake_kcal").is_null(),
        "a_weigh_in_gives_a_trend": ~pl.col("is_weighed") | pl.col("trend_weight_g").is_not_null(),
        "doubt_is_positive": (pl.col("trend_sd_g") > 0) & (pl.col("expenditure_sd_kcal") > 0),
    },
)


def trend_days(customers: Sequence[Customer], through: date | None = None) -> pl.DataFrame:
    """Sorted by customer and day, with the fields of `DayTargets`, `Judged` and `Estimate` too."""
    return trends_of(days_of([customer.diary for customer in customers], through), customers)


def trends_of(
    days: pl.DataFrame, customers: Sequence[Customer], assumed: Assumptions = ASSUMED
) -> pl.DataFrame:
    """Trend days from days that are folded already."""
    return _with_trends(with_targets(days, customers), customers, assumed)


def estimated_again(
    days: pl.DataFrame, customers: Sequence[Customer], assumed: Assumptions
) -> pl.DataFrame:
    """Trend days as they would be under other assumptions."""
    return _with_trends(days.drop(_ADDED), customers, assumed)


def trend_days_of_log(records: pl.DataFrame) -> pl.DataFrame:
    """Trend days from a file's records. Their `customer`, a key or null, is kept as it is."""
    keys = records.select(key="customer").unique(maintain_order=True)
    keys = keys.with_columns(customer=pl.int_range(pl.len()))
    placed = records.rename({"customer": "key"}).join(
        keys, on="key", nulls_equal=True, maintain_order="left"
    )
    days = _with_trends(without_targets(days_of_records(placed, len(keys))), [], ASSUMED)
    return days.with_columns(customer=keys["key"].gather(days["customer"]))


def _with_trends(
    days: pl.DataFrame, customers: Sequence[Customer], assumed: Assumptions
) -> pl.DataFrame:
    priors = (_prior(place, customer) for place, customer in enumerate(customers))
    days = with_estimate(judge_days(days), frame_of(Prior, priors), assumed)
    checked(_TRENDS, days.select(_ADDED))
    return days


def _prior(place: int, customer: Customer) -> Prior:
    """From the first programme and its first goal, so that no later change rewrites the past."""
    program = customer.authority.programs[0]
    goal = program.first_goal
    return Prior(
        customer=place,
        baseline_kcal=program.weeks[0].energy_kcal,
        goal_low_bp=goal.low_bp if goal else 0,
        goal_high_bp=goal.high_bp if goal else 0,
    )
