"""The report of the practice's week: who stands where, and what recent changes achieved."""

from datetime import timedelta
from typing import Final

import polars as pl

from pipelines.cohort.views import Views
from pipelines.history.revisions import OPEN
from pipelines.records.findings import Finding
from pipelines.records.units import KST, ONE_DAY
from workbench.charts.cohort import progress_scatter
from workbench.insight.selection import Selection
from workbench.reports import cohort_text
from workbench.reports.pages import picture_of, render
from workbench.reports.parts import Figure
from workbench.wording.phrases import Phrases

_MOST_ROWS: Final = 300  # of a printed table; an export has them all
_WEEK: Final = timedelta(weeks=1)


def practice_report(views: Views, left_out: list[Finding], say: Phrases) -> str:
    ordered = Selection().of(views.cohort)
    judged = views.changes.filter(pl.col("changed_on") >= views.as_of - 4 * _WEEK)
    return render(
        "practice.html",
        say,
        today=views.as_of,
        week={"first_day": views.as_of - _WEEK, "last_day": views.as_of - ONE_DAY},
        figures=_week_figures(views, say),
        counts=cohort_text.standing_counts(ordered),
        left_out=[say.finding(each) for each in left_out],
        picture=picture_of(progress_scatter(ordered, say)),
        columns=cohort_text.FIGURES,
        lines=cohort_text.lines_of(views, ordered.head(_MOST_ROWS), say),
        unlisted=max(len(ordered) - _MOST_ROWS, 0),
        changes=cohort_text.changes_table(judged.head(_MOST_ROWS), say, views),
    )


def _week_figures(views: Views, say: Phrases) -> list[Figure]:
    def in_the_week(moment: str) -> pl.Expr:
        day = pl.col(moment).dt.convert_time_zone(KST.key).dt.date()
        return day.is_between(views.as_of - _WEEK, views.as_of - ONE_DAY)

    delivered = views.deliveries.filter(in_the_week("changed_at"), delivery="delivered")
    facts = {
        "active": views.customers["is_active"].sum(),
        "everyone": len(views.customers),
        "coverage_bp": cohort_text.coverage_bp(views.cohort),
        "delivered": len(delivered),
        "plans": len(delivered.filter(kind="plan")),
        "open": views.revisions["state"].is_in(OPEN).sum(),
    }
    return [
        Figure(*(say(f"week.{name}_{part}", **facts) for part in ("label", "value", "note")))
        for name in ("active", "coverage", "delivered", "open")
    ]
