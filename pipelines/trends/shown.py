"""The part of trend days that people are shown.

The frame runs from before the first record up to today, and the filter goes on guessing when the
weigh-ins stop. Neither the padding nor those guesses may pass for something that is known.
"""

from datetime import date
from typing import Final, cast

import polars as pl

from pipelines.trends.estimate import LONG_GAP_DAYS

SILENT_DAYS: Final = 4  # without a record, or without a weigh-in
_ESTIMATES: Final = (
    "trend_weight_g",
    "trend_sd_g",
    "rate_bp",
    "expenditure_kcal",
    "expenditure_sd_kcal",
)


def days_to_chart(days: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """One customer's days from their first record to `as_of`, or to the last if it is long ago."""
    days = since_first_record(days, as_of)
    recorded = only_recorded_span(days)
    has_left = recorded.is_empty() or (as_of - recorded["day"][-1]).days > LONG_GAP_DAYS
    return recorded if has_left else days


def since_first_record(days: pl.DataFrame, as_of: date) -> pl.DataFrame:
    """One customer's days from their first record, with no estimate once weigh-ins have stopped."""
    is_estimated = pl.col("day") <= (weigh_ins_stopped_on(days, as_of) or as_of)
    begun = days.filter(pl.col("is_recorded").cum_sum() > 0)
    return begun.with_columns(pl.when(is_estimated).then(pl.col(_ESTIMATES)))


def only_recorded_span(days: pl.DataFrame) -> pl.DataFrame:
    """Each customer's trend days from their first observation to their last."""
    recorded = pl.when("is_recorded").then("day")
    first, last = recorded.min().over("customer"), recorded.max().over("customer")
    return days.filter(pl.col("day").is_between(first, last))


def weigh_ins_stopped_on(days: pl.DataFrame, as_of: date) -> date | None:
    """One customer's last weigh-in, if they have stopped weighing in."""
    return figures_stop_on(cast(date | None, days.filter("is_weighed")["day"].last()), as_of)


def figures_stop_on(last_weighed_on: date | None, as_of: date) -> date | None:
    """The last weigh-in, if it is so long ago that a later trend would be made up."""
    has_stopped = last_weighed_on and (as_of - last_weighed_on).days >= SILENT_DAYS
    return last_weighed_on if has_stopped else None
