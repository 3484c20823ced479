"""The week's report to a customer: when one is due, when it lapses, and what it is made from."""

from datetime import date, timedelta
from typing import Final

import polars as pl

from pipelines.history.authority import Program
from pipelines.records.adaptive import Report, Revision, WeekChart
from pipelines.records.units import ONE_DAY
from workbench.case import Case
from workbench.review.checks import blocking_reasons
from workbench.review.judgment import WEEK, closing_program, judgment_of
from workbench.wording.messages.report import ReportStory, Totals

CHART_DAYS: Final = 28
_LEAST_APART: Final = timedelta(days=4)  # as when the review weekday is moved


def is_due(case: Case) -> bool:
    """Once for each review week that had any records, and once more when the programme ends."""
    current, due_on = case.customer.revisions.open("report"), _due_on(case)
    if due_on is None or _was_made(case, due_on) or (current and current.state == "held"):
        return False
    return _has_records(case) and not blocking_reasons(case, "report", "computed")


def is_worth_making_again(case: Case) -> bool:
    """Whether the open report is still this week's, and there is still something to tell."""
    due_on = _due_on(case)
    return due_on is not None and _was_made(case, due_on) and _has_records(case)


def story_of(case: Case) -> ReportStory:
    closing = closing_program(case)
    first_day = closing.starts_on if closing else case.today - timedelta(days=CHART_DAYS)
    last_day = closing.agreed_through + ONE_DAY if closing else case.today
    chart = _chart(case, first_day, last_day)
    return ReportStory(
        profile=case.customer.authority.profile,
        candidate=case.candidate,
        report=Report(judgment=judgment_of(case), is_final=closing is not None, chart=chart),
        totals=_totals(case, closing, chart) if closing else None,
    )


def _due_on(case: Case) -> date | None:
    """The day on which this week's report fell due, if there is one."""
    authority, today = case.customer.authority, case.today
    if closing := closing_program(case):
        due_on = closing.agreed_through + ONE_DAY
        has_run_a_week = closing.starts_on <= due_on - WEEK
        return due_on if has_run_a_week and today < due_on + WEEK else None
    due_on = authority.review_week_start(today)
    return due_on if authority.program_for(today).starts_on <= due_on - WEEK else None


def _was_made(case: Case, due_on: date) -> bool:
    is_final = closing_program(case) is not None

    def serves(revision: Revision) -> bool:
        made_on = revision.candidate.as_of
        if is_final:
            return made_on >= due_on
        return made_on >= due_on or (revision.parent is None and made_on > due_on - _LEAST_APART)

    return any(serves(each.content) for each in case.customer.revisions.of_kind("report"))


def _has_records(case: Case) -> bool:
    snapshot = case.candidate.snapshot
    if snapshot is None or not case.shows_days:
        return False
    closing = closing_program(case)
    return (_recorded_days(case, closing) if closing else snapshot.coverage_days) > 0


def _recorded_days(case: Case, program: Program) -> int:
    within = pl.col("day").is_between(program.starts_on, program.agreed_through)
    return len(case.days.filter(within, "is_recorded"))


def _totals(case: Case, program: Program, chart: WeekChart | None) -> Totals:
    """The weights are the two ends of the chart's line."""
    trend_g = chart.trend_g if chart else ()
    return Totals(
        first_day=program.starts_on,
        last_day=program.agreed_through,
        recorded_days=_recorded_days(case, program),
        start_g=trend_g[0] if trend_g else None,
        end_g=trend_g[-1] if len(trend_g) > 1 else None,
        weighed_on=chart.first_day + timedelta(days=len(trend_g) - 1) if chart else None,
    )


def _chart(case: Case, first_day: date, last_day: date) -> WeekChart | None:
    """From the first weigh-in to the last. An outlier would only alarm the customer."""
    weighed = pl.col("day").filter(pl.col("sample_g").is_not_null())
    days = case.days.filter(pl.col("day").is_between(first_day, last_day))
    days = days.filter(pl.col("day").is_between(weighed.min(), weighed.max()))
    if days.is_empty():
        return None
    trend = days.select(pl.when(~pl.col("is_in_gap")).then("trend_weight_g")).to_series()
    return WeekChart(
        language=case.customer.authority.profile.language,
        first_day=days["day"][0],
        weights_g=tuple(days["sample_g"]),
        trend_g=tuple(trend),
    )
