"""How well the estimate has forecast a practice's own customers."""

from dataclasses import replace

import polars as pl

from pipelines.cohort.views import Views
from pipelines.evaluation.backtest import Backtest, backtest, too_short


def backtest_of(views: Views) -> Backtest:
    """Its `customer` is a customer's key."""
    if not views.batch:
        raise too_short()
    tested = backtest(views.trend_days, views.batch)
    keys = pl.Series([each.key for each in views.batch]).gather(tested.forecasts["customer"])
    return replace(tested, forecasts=tested.forecasts.with_columns(customer=keys))
