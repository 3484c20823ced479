"""The three reports of a practice: a customer's progress, their plan, and the practice's week."""

from datetime import timedelta
from typing import Final, Literal, get_args

import polars as pl

from pipelines.cohort.views import Views
from pipelines.history.revisions import OPEN
from pipelines.records.findings import Finding
from pipelines.records.units import KST, ONE_DAY
from workbench.charts.cohort import progress_scatter
from workbench.charts.progress import TrendCharts
from workbench.insight.progress import Progress
from workbench.insight.selection import Selection
from workbench.reports import analysis_text, cohort_text, progress_text
from workbench.reports.analysis_text import Figure
from workbench.reports.pages import picture_of, render, small_picture_of
from workbench.reports.plan_report import plan_report
from workbench.wording.customers import goal_text, program_day_text
from workbench.wording.phrases import Phrases

CustomerReport = Literal["progress", "plan"]
CUSTOMER_REPORTS: Final[tuple[CustomerReport, ...]] = get_args(CustomerReport)
MOST_ROWS: Final = 300  # of a printed table; an export has them all

_MOST_WEEKS_DRAWN: Final = 26
_WEEK: Final = timedelta(weeks=1)


def customer_report(kind: CustomerReport, progress: Progress, say: Phrases) -> str:
    customer, as_of = progress.customer, progress.as_of
    heading = {
        "today": as_of,
        "name": customer.authority.profile.name,
        "about": [program_day_text(say, customer, as_of), goal_text(say, progress.program.goal)],
        "needs_a_talk": bool(progress.safety_reasons),
    }
    if kind == "plan":
        return plan_report(progress, say, heading)
    return render("progress.html", say, **heading, **_progress_parts(progress, say))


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
        lines=cohort_text.lines_of(views, ordered.head(MOST_ROWS), say),
        unlisted=max(len(ordered) - MOST_ROWS, 0),
        changes=cohort_text.changes_table(judged.head(MOST_ROWS), say, views),
    )


def _progress_parts(progress: Progress, say: Phrases) -> dict[str, object]:
    if (analysis := progress_text.analysis_of(progress)) is None:
        return {"figures": None}
    # Somebody who may be in danger is not shown how much more they could lose.
    charts = TrendCharts(progress, say, _MOST_WEEKS_DRAWN, projects=not progress.safety_reasons)
    forecast = charts.forecast
    main = [charts.weight(height=200)]
    if analysis.has_intake:
        main += [charts.intake(height=80), charts.expenditure(height=80)]
    calendar = charts.calendar()
    changes = cohort_text.changes_table(progress.views.changes, say, for_customer=True)
    return {
        "figures": progress_text.figures_of(progress, analysis, say),
        "cautions": progress_text.cautions_on(progress, analysis, say),
        "pictures": [picture_of(each) for each in main],
        "remarks": analysis_text.remarks_on(analysis, say),
        "ahead": progress_text.forecast_figures(progress, forecast, say) if forecast else [],
        "assumptions": progress_text.forecast_remarks(progress, forecast, say) if forecast else [],
        "calendar": small_picture_of(calendar) if calendar else None,
        "measures": [small_picture_of(each) for each in charts.measures()],
        "outliers": analysis_text.outliers_of(analysis, say),
        "changes": changes,
        "periods": analysis_text.periods_table(analysis, say),
    }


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
