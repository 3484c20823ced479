"""A customer's charts over a stretch of days, for the apps, the report and the API."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Final

import altair as alt
import polars as pl

from workbench.charts.annotations import PROJECTED, SUPPOSED
from workbench.charts.calendar import adherence_calendar
from workbench.charts.daily import (
    GoalCorridor,
    Paths,
    expenditure_chart,
    intake_chart,
    weight_chart,
)
from workbench.charts.wellbeing import MEASURES, measure_chart
from workbench.insight.progress import Forecast, Progress
from workbench.wording.phrases import Phrases

_WEEKS_AHEAD: Final = (2, 8)


@dataclass(frozen=True)
class TrendCharts:
    progress: Progress
    say: Phrases
    weeks: int | None = None  # the latest so many, or else all
    projects: bool = True

    @cached_property
    def days(self) -> pl.DataFrame:
        return self.progress.days.tail(7 * self.weeks + 1) if self.weeks else self.progress.days

    @property
    def forecast(self) -> Forecast | None:
        return self.progress.forecast if self.projects else None

    def weight(self, height: int = 260) -> alt.LayerChart:
        paths = {PROJECTED: self.forecast.path} if self.forecast else {}
        return self._weight(self._days_and_ahead, paths, height)

    def what_if(self, present: Forecast, supposed: Forecast, weeks_ahead: int) -> alt.LayerChart:
        paths = {PROJECTED: present.path, SUPPOSED: supposed.path}
        return self._weight(_extended(self.days, weeks_ahead), paths, height=280, with_goal=False)

    def intake(self, height: int = 110) -> alt.LayerChart:
        return intake_chart(self._days_and_ahead, self.say, height=height)

    def expenditure(self, height: int = 110) -> alt.LayerChart:
        return expenditure_chart(self._days_and_ahead, self.say, height=height)

    def calendar(self) -> alt.LayerChart | None:
        has_both = not self.days.drop_nulls(["energy_kcal", "target_kcal"]).is_empty()
        return adherence_calendar(self.days, self.say) if has_both else None

    def measures(self) -> list[alt.LayerChart]:
        """Sleep, condition and the body's measurements: those that were recorded."""
        known = [each for each in MEASURES if self.days[each.column].count()]
        return [measure_chart(self.days, self.say, each) for each in known]

    @cached_property
    def _days_and_ahead(self) -> pl.DataFrame:
        """All three main charts reach as far as the projection, so that their days line up."""
        if self.forecast is None:
            return self.days
        fewest, most = _WEEKS_AHEAD
        return _extended(self.days, min(max(len(self.days) // 14, fewest), most))

    def _weight(
        self, days: pl.DataFrame, paths: Paths, height: int, *, with_goal: bool = True
    ) -> alt.LayerChart:
        program = self.progress.program
        goal, corridor = program.goal, None
        if goal and with_goal:
            corridor = GoalCorridor(program.starts_on, goal.low_bp, goal.high_bp)
        return weight_chart(
            days,
            self.say,
            goal=corridor,
            goal_weight_g=goal.weight_g if goal else None,
            steps_kcal=self.progress.customer.timeline.energy_steps(),
            paths=paths,
            height=height,
        )


def _extended(days: pl.DataFrame, weeks: int) -> pl.DataFrame:
    last = days["day"][-1]
    ahead = pl.select(day=pl.date_range(last, last + timedelta(weeks=weeks), closed="right"))
    return pl.concat([days, ahead], how="diagonal")
