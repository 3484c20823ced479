"""Makes the week's report to a customer: its figures, judgment and chart."""

from datetime import date, timedelta
from typing import Final

import polars as pl
from msgspec import structs

from pipelines.history.authority import Program
from pipelines.records.adaptive import Report, Revision, WeekChart
from pipelines.records.findings import Refusal
from pipelines.records.units import ONE_DAY
from workbench.case import Case
from workbench.review.blocking import as_findings, blocking_reasons
from workbench.review.compiler.notes import unverified_outside_a_plan
from workbench.review.compiler.orders import Order, Verdict, blank_revision, worded
from workbench.review.week_judgment import closing_program, judgment_of
from workbench.wording.messages.report import ReportStory, Totals, report_message

_CHART_DAYS: Final = 28


def report(case: Case, order: Order) -> Revision:
    """The week's figures, judgment and chart, in the order's wording if it has any."""
    if blocking := blocking_reasons(case, "report", order.origin):
        raise Refusal("report_blocked", key=case.customer.key).because(as_findings(blocking))
    story = _story_of(case)
    blank = blank_revision(case, "report", order, Verdict())
    unverified = unverified_outside_a_plan(case, blank.choices.prose)
    message = report_message(story, blank.choices.wording, blank.choices.actions)
    return worded(structs.replace(blank, report=story.report), message, unverified)


def recorded_days(case: Case, program: Program) -> int:
    within = pl.col("day").is_between(program.starts_on, program.agreed_through)
    return len(case.days.filter(within, "is_recorded"))


def _story_of(case: Case) -> ReportStory:
    closing = closing_program(case)
    first_day = closing.starts_on if closing else case.today - timedelta(days=_CHART_DAYS)
    last_day = closing.agreed_through + ONE_DAY if closing else case.today
    chart = _chart(case, first_day, last_day)
    return ReportStory(
        profile=case.customer.authority.profile,
        candidate=case.candidate,
        report=Report(judgment=judgment_of(case), is_final=closing is not None, chart=chart),
        totals=_totals(case, closing, chart) if closing else None,
    )


def _totals(case: Case, program: Program, chart: WeekChart | None) -> Totals:
    """The weights are the two ends of the chart's line."""
    trend_g = chart.trend_g if chart else ()
    return Totals(
        first_day=program.starts_on,
        last_day=program.agreed_through,
        recorded_days=recorded_days(case, program),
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
