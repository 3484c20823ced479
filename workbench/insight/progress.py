"""One customer's way so far, and where it leads."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import Final

import polars as pl

from pipelines.candidates.gates import is_about_safety
from pipelines.cohort.rows import ChangeRow, MeasureRow
from pipelines.cohort.views import Views
from pipelines.frames import records_of
from pipelines.history.authority import Program
from pipelines.history.customer import Customer
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.targets import Macros
from pipelines.records.units import BP_PER_WHOLE
from pipelines.trends import projection
from pipelines.trends.projection import Arrival, Outlook, Projected
from pipelines.trends.shown import days_to_chart, weigh_ins_stopped_on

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
    """All that is shown of one customer on one day. Each part is computed when first wanted."""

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

    @cached_property
    def stopped_on(self) -> date | None:
        return weigh_ins_stopped_on(self.views.trend_days, self.as_of)

    @property
    def safety_reasons(self) -> list[str]:
        return [each for each in self.candidate.reasons if is_about_safety([each])]

    @cached_property
    def days(self) -> pl.DataFrame:
        return days_to_chart(self.views.trend_days, self.as_of)

    @cached_property
    def outlook(self) -> Outlook | None:
        if self.stopped_on and self.as_of - self.stopped_on > _PROJECTED_FOR:
            return None
        target_kcal = self.active.energy_kcal if self.active else None
        outlook = projection.outlook_of(self.views.trend_days, target_kcal)
        today, steps = self.customer.plan_day(self.as_of), self.customer.timeline.energy_steps()
        ahead = {day: step for day, step in steps.items() if day > today}
        return replace(outlook, steps_kcal=ahead) if outlook else None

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
