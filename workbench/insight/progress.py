"""One customer's way so far, and where it leads."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Final

import polars as pl

from pipelines.candidates.gates import is_about_safety
from pipelines.cohort.measures import figures_stop_on
from pipelines.cohort.rows import ChangeRow, MeasureRow
from pipelines.cohort.views import Views
from pipelines.frames import records_of
from pipelines.history.authority import Program
from pipelines.history.customer import Customer
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.targets import Macros
from pipelines.records.units import BP_PER_WHOLE, ONE_DAY
from pipelines.trends import projection
from pipelines.trends.daily import only_recorded_span
from pipelines.trends.estimate import LONG_GAP_DAYS
from pipelines.trends.projection import Arrival, Outlook, Projected

_ESTIMATES: Final = (
    "trend_weight_g",
    "trend_sd_g",
    "rate_bp",
    "expenditure_kcal",
    "expenditure_sd_kcal",
)
_PROJECTED_FOR: Final = timedelta(weeks=1)  # after the last weigh-in
_NEAR_ENOUGH_BP: Final = 100  # to a weight that is only to be kept


@dataclass(frozen=True)
class Forecast:
    outlook: Outlook
    path: pl.DataFrame  # of `Projected`
    arrival: Arrival | None  # None without a goal weight

    def after(self, weeks: int) -> Projected:
        return Projected(**self.path.row(7 * weeks, named=True))


@dataclass(frozen=True)
class Progress:
    views: Views  # of a batch of one

    @property
    def customer(self) -> Customer:
        return self.views.batch[0]

    @property
    def as_of(self) -> date:
        return self.views.as_of

    @property
    def candidate(self) -> Candidate:
        return self.views.decided[0]

    @property
    def program(self) -> Program:
        return self.customer.authority.program_for(self.as_of)

    @property
    def active(self) -> Macros | None:
        return self.customer.timeline.average_on(self.customer.plan_day(self.as_of))

    @cached_property
    def measures(self) -> MeasureRow:
        return records_of(MeasureRow, self.views.cohort)[0]

    @cached_property
    def changes(self) -> list[ChangeRow]:
        return records_of(ChangeRow, self.views.changes)

    @property
    def stopped_on(self) -> date | None:
        return figures_stop_on(self.measures.last_weighed_on, self.as_of)

    @property
    def safety_reasons(self) -> list[str]:
        return [each for each in self.candidate.reasons if is_about_safety([each])]

    @cached_property
    def days(self) -> pl.DataFrame:
        """Trend days from the first record on, with no estimate once weigh-ins have stopped."""
        days = only_recorded_span(self.views.trend_days)
        if not days.is_empty() and self.as_of - days["day"][-1] <= timedelta(LONG_GAP_DAYS):
            days = self.views.trend_days.filter(pl.col("day") >= days["day"][0])
        return with_estimates_through(days, self.stopped_on or self.as_of)

    @cached_property
    def outlook(self) -> Outlook | None:
        if self.stopped_on and self.as_of - self.stopped_on > _PROJECTED_FOR:
            return None
        target_kcal = self.active.energy_kcal if self.active else None
        outlook = projection.outlook_of(self.views.trend_days, target_kcal)
        today = self.customer.plan_day(self.as_of)
        steps = {day: step for day, step in energy_steps(self.customer).items() if day > today}
        return replace(outlook, steps_kcal=steps) if outlook else None

    @cached_property
    def forecast(self) -> Forecast | None:
        return self.forecast_from(self.outlook) if self.outlook else None

    def require_forecast(self) -> Forecast:
        if self.forecast is None:
            raise Refusal("no_projection", key=self.customer.key)
        return self.forecast

    def forecast_from(self, outlook: Outlook) -> Forecast:
        path, goal = projection.project(outlook), self.program.goal
        if goal is None or goal.weight_g is None:
            return Forecast(outlook, path, None)
        way, off_g = goal.low_bp + goal.high_bp, goal.weight_g - outlook.trend_weight_g
        if way == 0 and BP_PER_WHOLE * abs(off_g) <= _NEAR_ENOUGH_BP * goal.weight_g:
            today = outlook.day
            return Forecast(outlook, path, Arrival(earliest=today, likely=today, latest=today))
        way = way or off_g  # a band that asks for no change is reached from either side
        return Forecast(outlook, path, projection.arrival(path, goal.weight_g, is_loss=way < 0))


def with_estimates_through(days: pl.DataFrame, last_day: date) -> pl.DataFrame:
    return days.with_columns(pl.when(pl.col("day") <= last_day).then(pl.col(_ESTIMATES)))


def energy_steps(customer: Customer) -> dict[date, int]:
    """By how much the average target moved, on each day that it did, for whatever reason."""
    return {
        after.first_day: step
        for before, after in pairwise(customer.timeline.spans)
        if before.last_day + ONE_DAY == after.first_day
        if (step := after.average.energy_kcal - before.average.energy_kcal)
    }
