"""The week's report to a customer: when one is due, how it judges the week, and its chart."""

from datetime import date, timedelta
from typing import Final

import polars as pl

from pipelines.candidates.gates import GATE_OF, LAST_DAY_WITHOUT_EXTENSION
from pipelines.records.adaptive import Judgment, Report, WeekChart
from pipelines.records.units import ONE_DAY
from workbench.case import Case
from workbench.review.checks import blocking_reasons

CHART_DAYS: Final = 28
_WEEK: Final = timedelta(weeks=1)
_SAMPLES_GATE: Final = 6


def is_due(case: Case) -> bool:
    """Once for each review week that had any records, and once more when the programme ends."""
    snapshot, due_on = case.candidate.snapshot, _due_on(case)
    if due_on is None or snapshot is None or blocking_reasons(case, "report", "computed"):
        return False
    reports = case.customer.revisions.of_kind("report")
    is_made = any(each.content.candidate.as_of >= due_on for each in reports)
    return snapshot.coverage_days > 0 and not is_made and case.shows_days


def report_of(case: Case) -> Report:
    return Report(judgment=judgment_of(case), is_final=_has_ended(case), chart=_chart(case))


def judgment_of(case: Case) -> Judgment:
    """The candidate's decision. A change that was made this week has not turned into "keep"."""
    candidate = case.candidate
    if was_changed_this_week(case) or candidate.decision in ("adjust_energy", "adjust_macros"):
        return "adjust"
    if candidate.decision == "human_review":
        return "adjust"
    gates = [GATE_OF[reason].number for reason in candidate.reasons if reason in GATE_OF]
    return "records" if _SAMPLES_GATE in gates else "keep"


def was_changed_this_week(case: Case) -> bool:
    week_start = case.customer.authority.review_week_start(case.today)
    overlay = case.customer.timeline.overlay_on(case.today)
    origin = overlay.lineage[-1] if overlay else None
    return origin is not None and origin.plan.changes_targets and origin.first_day >= week_start


def _due_on(case: Case) -> date | None:
    authority = case.customer.authority
    program = authority.program_for(case.today)
    if _has_ended(case):
        due_on = program.ends_on + ONE_DAY
    else:
        due_on = authority.review_week_start(case.today)
    first_weeks_end = program.starts_on + timedelta(days=LAST_DAY_WITHOUT_EXTENSION - 1)
    served_through = max(first_weeks_end, program.extended_through or first_weeks_end)
    is_served = authority.programs[0].starts_on <= due_on - _WEEK <= served_through
    return due_on if is_served and program.starts_on <= case.today < due_on + _WEEK else None


def _has_ended(case: Case) -> bool:
    return case.today > case.customer.authority.program_for(case.today).ends_on


def _chart(case: Case) -> WeekChart | None:
    """Four weeks, or the whole programme at its end. An outlier would only alarm the customer."""
    first_day = case.today - timedelta(days=CHART_DAYS)
    if _has_ended(case):
        first_day = case.customer.authority.program_for(case.today).starts_on
    has_begun = pl.col("sample_g").is_not_null().cum_sum() > 0
    days = case.days.filter(pl.col("day") >= first_day).filter(has_begun)
    if days.is_empty():
        return None
    trend = days.select(pl.when(~pl.col("is_in_gap")).then("trend_weight_g")).to_series()
    return WeekChart(
        language=case.customer.authority.profile.language,
        first_day=days["day"][0],
        weights_g=tuple(days["sample_g"]),
        trend_g=tuple(trend),
    )
