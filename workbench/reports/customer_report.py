"""A customer's reports, which are made to be passed on to them: their progress, or their plan."""

from dataclasses import dataclass
from typing import Final, Literal, get_args

from pipelines.records.units import Language
from workbench.charts.progress import TrendCharts
from workbench.insight.progress import Progress
from workbench.reports import analysis_text, cohort_text
from workbench.reports.pages import Picture, picture_of, render, small_picture_of
from workbench.reports.parts import Table
from workbench.reports.plan_sheet import plan_sheet
from workbench.reports.progress_text import ProgressText, analysis_of, program_line
from workbench.wording.phrases import Phrases

CustomerReport = Literal["progress", "plan"]
CUSTOMER_REPORTS: Final[tuple[CustomerReport, ...]] = get_args(CustomerReport)

_MOST_WEEKS_DRAWN: Final = 26


def customer_report(
    kind: CustomerReport, progress: Progress, language: Language | None = None
) -> str:
    """By default it is in the customer's language, whoever asks for it."""
    profile = progress.customer.authority.profile
    say = Phrases(language or profile.language)
    return render(
        f"{kind}.html",
        say,
        today=progress.as_of,
        name=profile.name,
        about=program_line(progress, say),
        needs_a_talk=bool(progress.safety_reasons),
        content=plan_sheet(progress, say) if kind == "plan" else _progress_sheet(progress, say),
    )


@dataclass(frozen=True)
class _ProgressSheet:
    text: ProgressText
    pictures: list[Picture]
    calendar: Picture | None
    measures: list[Picture]
    outliers: list[str]
    changes: Table


def _progress_sheet(progress: Progress, say: Phrases) -> _ProgressSheet | None:
    if (analysis := analysis_of(progress)) is None:
        return None
    # Somebody who may be in danger is not shown how much more they could lose.
    charts = TrendCharts(progress, say, _MOST_WEEKS_DRAWN, projects=not progress.safety_reasons)
    main = [charts.weight(height=200)]
    if analysis.has_intake:
        main += [charts.intake(height=80), charts.expenditure(height=80)]
    calendar = charts.calendar()
    return _ProgressSheet(
        text=ProgressText.of(progress, analysis, charts.forecast, say),
        pictures=[picture_of(each) for each in main],
        calendar=small_picture_of(calendar) if calendar else None,
        measures=[small_picture_of(each) for each in charts.measures()],
        outliers=analysis_text.outliers_of(analysis, say),
        changes=cohort_text.changes_table(progress.views.changes, say, for_customer=True),
    )
