"""The pair of charts that every screen shows of a customer: weight above intake."""

from datetime import timedelta
from typing import Final

import polars as pl
from markupsafe import Markup

from pipelines.trends.shown import since_first_record
from workbench.case import Case
from workbench.charts.daily import GoalCorridor, intake_chart, weight_chart
from workbench.web.page.rendering import chart_html
from workbench.wording.phrases import Phrases

CORRIDOR_LENGTH: Final = timedelta(weeks=3)


def progress_charts(say: Phrases, case: Case, weeks: int) -> Markup | None:
    """None if there is nothing to draw, or no consent or feature to draw it."""
    if not case.shows_days:
        return None
    is_recent = pl.col("day") > case.today - timedelta(weeks=weeks)
    days = since_first_record(case.days, case.today).filter(is_recent)
    if days.is_empty():
        return None
    weight = weight_chart(
        days,
        say,
        goal=_corridor(case),
        steps_kcal=case.customer.timeline.energy_steps(),
        height=165,
        show_days=False,
    )
    return chart_html(weight) + chart_html(intake_chart(days, say, height=58))


def _corridor(case: Case) -> GoalCorridor | None:
    """From where the trend stood three weeks ago, since a decision is about the recent pace."""
    program = case.customer.authority.program_for(case.today)
    if program.goal is None or not program.covers(case.today):
        return None
    starts_on = max(program.starts_on, case.today - CORRIDOR_LENGTH)
    return GoalCorridor(starts_on, program.goal.low_bp, program.goal.high_bp)
