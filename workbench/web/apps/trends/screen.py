"""The Trends page."""

from collections.abc import Mapping
from typing import Final

from workbench.charts.progress import TrendCharts
from workbench.insight.analysis import Analysis
from workbench.insight.progress import Progress
from workbench.reports import analysis_text, cohort_text, progress_text
from workbench.web.apps.progress_screen import ProgressScreen
from workbench.web.page.rendering import chart_html
from workbench.web.page.screen import Command, Look
from workbench.wording.customers import goal_text, program_day_text
from workbench.wording.explaining import Explained

SPANS: Final = {"4": 4, "12": 12, "52": 52, "all": None}  # in weeks


class TrendsScreen(ProgressScreen):
    app = "trends"

    def open(self, query: Mapping[str, str]) -> None:
        self.span = "12"
        super().open(query)

    def looks(self) -> dict[str, Look]:
        return super().looks() | {"span": self._change_span}

    def page_html(self) -> str:
        if (progress := self.progress) is None:
            return self.draw("trends/empty.html")
        say, analysis = self.say, progress_text.analysis_of(progress)
        return self.draw(
            "trends/trends.html",
            progress=progress,
            program_day=program_day_text(say, progress.customer, progress.as_of),
            goal=goal_text(say, progress.program.goal),
            told=Explained.of_candidate(say, progress.candidate),
            has_records=analysis is not None,
            **(self._evidence(progress, analysis) if analysis else {}),
        )

    def _evidence(self, progress: Progress, analysis: Analysis) -> dict[str, object]:
        say, forecast = self.say, progress.forecast
        charts = TrendCharts(progress, say, SPANS[self.span])
        main = [charts.weight()]
        if analysis.has_intake:
            main += [charts.intake(), charts.expenditure()]
        calendar = charts.calendar()
        return {
            "spans": _spans_for(len(progress.days), self.span),
            "figures": progress_text.figures_of(progress, analysis, say),
            "cautions": progress_text.cautions_on(progress, analysis, say),
            "remarks": analysis_text.remarks_on(analysis, say),
            "charts": [chart_html(each) for each in main],
            "ahead": progress_text.forecast_figures(progress, forecast, say) if forecast else [],
            "assumed": progress_text.forecast_remarks(progress, forecast, say) if forecast else [],
            "calendar": chart_html(calendar) if calendar else None,
            "measures": [chart_html(each) for each in charts.measures()],
            "changes": cohort_text.changes_table(progress.views.changes, say),
            "periods": analysis_text.periods_table(analysis, say),
        }

    def _change_span(self, command: Command) -> None:
        self.span = command.id if command.id in SPANS else self.span


def _spans_for(day_count: int, chosen: str) -> list[str]:
    """Not those that would show the same as "all"."""
    return [name for name, weeks in SPANS.items() if name == chosen or 7 * (weeks or 0) < day_count]
