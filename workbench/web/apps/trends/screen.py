"""The Trends page: one customer's figures and charts, over a span that the reader picks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from markupsafe import Markup

from workbench.charts.progress import TrendCharts
from workbench.insight.progress import Progress
from workbench.reports import cohort_text
from workbench.reports.parts import Table
from workbench.reports.progress_text import ProgressText, analysis_of, program_line
from workbench.web.apps.progress_screen import ProgressScreen
from workbench.web.page.rendering import chart_html
from workbench.web.page.screen import Command, Look
from workbench.wording.explaining import Explained

SPANS: Final = {"4": 4, "12": 12, "52": 52, "all": None}  # in weeks


@dataclass(frozen=True)
class _Evidence:
    spans: list[str]
    text: ProgressText
    charts: list[Markup]
    calendar: Markup | None
    measures: list[Markup]
    changes: Table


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
        return self.draw(
            "trends/trends.html",
            progress=progress,
            about=program_line(progress, self.say),
            told=Explained.of_candidate(self.say, progress.candidate),
            evidence=self._evidence(progress),
        )

    def _evidence(self, progress: Progress) -> _Evidence | None:
        if (analysis := analysis_of(progress)) is None:
            return None
        charts = TrendCharts(progress, self.say, SPANS[self.span])
        main = [charts.weight()]
        if analysis.has_intake:
            main += [charts.intake(), charts.expenditure()]
        calendar = charts.calendar()
        return _Evidence(
            spans=_spans_for(len(progress.days), self.span),
            text=ProgressText.of(progress, analysis, progress.forecast, self.say),
            charts=[chart_html(each) for each in main],
            calendar=chart_html(calendar) if calendar else None,
            measures=[chart_html(each) for each in charts.measures()],
            changes=cohort_text.changes_table(progress.views.changes, self.say),
        )

    def _change_span(self, command: Command) -> None:
        self.span = command.id if command.id in SPANS else self.span


def _spans_for(day_count: int, chosen: str) -> list[str]:
    """Not those that would show the same as "all"."""
    return [name for name, weeks in SPANS.items() if name == chosen or 7 * (weeks or 0) < day_count]
