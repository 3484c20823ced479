"""The Cohort page: who is picked, and which tab is open."""

from collections.abc import Mapping
from typing import Final
from urllib.parse import urlencode

import altair as alt
from markupsafe import Markup
from msgspec import structs

from pipelines.cohort.user_sql import run_query
from pipelines.cohort.views import COLUMNS_OF, Views
from pipelines.evaluation.backtest import backtest_of
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from workbench.charts.cohort import coverage_bars, progress_scatter
from workbench.insight.reading import Reading, read_views
from workbench.insight.selection import Selection
from workbench.reports import cohort_text, evaluation_text
from workbench.web.apps.cohort.sql_box import EXAMPLES, Answer
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Command, Look, Screen

TABS: Final = ("people", "changes", "accuracy", "sql")
MOST_LISTED: Final = 200
_BRUSHED: Final = {"scatter": ("intake_pct", "off_goal_pct"), "bars": ("coverage",)}


class CohortScreen(Screen):
    app = "cohort"

    def open(self, query: Mapping[str, str]) -> None:
        self.tab = query["tab"] if query.get("tab") in TABS else "people"
        self.reading: Reading | None = None
        self.obstacle: str | None = None
        self.answer: Answer | None = None
        self.example = next(iter(EXAMPLES))
        self._sizes: list[int] = []
        self._pick_everyone()
        try:
            self._read(self.visit.customers())
        except Refusal as refusal:
            self.obstacle = self.say.refusal_on_screen(refusal)

    def looks(self) -> dict[str, Look]:
        return {
            "tab": self._change_tab,
            "standing": self._pick_standing,
            "brush": self._brush,
            "sort": self._sort,
            "everyone": lambda _: self._pick_everyone(),
            "example": self._run_example,
            "query": lambda command: self._run(command.text("query")),
        }

    @property
    def address(self) -> str:
        return f"/cohort/?tab={self.tab}"

    def chart(self, name: str) -> alt.LayerChart | None:
        if self.reading is None or self.tab != "people":
            return None
        draw = progress_scatter if name == "scatter" else coverage_bars
        return draw(self.reading.views.cohort, self.say)

    def page_html(self, scatter: str = "", bars: str = "") -> str:
        """It is given the HTML of the charts, which the notebook makes so that they can brush."""
        if self.reading is None or not self.reading.views.batch:
            return self.draw("cohort/empty.html")
        views = self.reading.views
        match self.tab:
            case "people":
                context = self._people(views) | {"scatter": Markup(scatter), "bars": Markup(bars)}
            case "changes":
                context = self._changes(views)
            case "accuracy":
                context = self._accuracy(views)
            case _:
                context = self._sql()
        return self.draw(f"cohort/{self.tab}.html", tabs=TABS, **context)

    def _people(self, views: Views) -> dict[str, object]:
        picked = self.selection.of(views.cohort)
        return {
            "counts": cohort_text.standing_counts(views.cohort),
            "coverage_bp": cohort_text.coverage_bp(views.cohort),
            "columns": cohort_text.FIGURES,
            "lines": cohort_text.lines_of(views, picked.head(MOST_LISTED), self.say),
            "picked": len(picked),
            "everyone": len(views.cohort),
            "filters": urlencode(flattened(self.selection)),
        }

    def _changes(self, views: Views) -> dict[str, object]:
        latest = views.changes.sort("changed_on").tail(MOST_LISTED)
        return {
            "figures": cohort_text.outcome_figures(views.changes, self.say),
            "table": cohort_text.changes_table(latest, self.say, views),
        }

    def _accuracy(self, views: Views) -> dict[str, object]:
        try:
            tested = backtest_of(views)
        except Refusal as refusal:
            return {"tables": [], "remarks": [self.say.refusal(refusal)]}
        names = {each.key: each.authority.profile.name for each in views.batch}
        return {
            "tables": [
                evaluation_text.accuracy_table(tested, self.say),
                evaluation_text.customers_table(tested, self.say, names),
            ],
            "remarks": evaluation_text.backtest_remarks(tested, self.say),
        }

    def _sql(self) -> dict[str, object]:
        columns = {
            view: [name for record in records for name in record.__struct_fields__]
            for view, records in COLUMNS_OF.items()
        }
        form = self.form("query", {"query": EXAMPLES[self.example]})
        return {"form": form, "examples": EXAMPLES, "views": columns, "answer": self.answer}

    def _read(self, everyone: list[Ledgers]) -> Views:
        """Again only if a ledger has grown, since a large practice takes a while."""
        sizes = _ledger_sizes(self.home, everyone)
        reading = self.reading
        if reading is None or (sizes, reading.views.as_of) != (self._sizes, self.home.today()):
            self.reading = None  # nothing old is shown if the new is refused
            self.consents.watch(everyone)
            self.reading = reading = read_views(self.home, everyone)
            self._sizes = sizes
            self.visit.log("view_cohort")
        return reading.views

    def _pick_everyone(self) -> None:
        self.selection = Selection()
        self.charts_drawn = object()  # a new one has the charts drawn again, without their brushes

    def _change_tab(self, command: Command) -> None:
        self.tab = command.id if command.id in TABS else self.tab
        self._pick_everyone()
        self._read(self.visit.customers())

    def _pick_standing(self, command: Command) -> None:
        standing = command.read(Selection).standing
        is_repeat = standing == self.selection.standing
        self.selection = structs.replace(self.selection, standing=None if is_repeat else standing)

    def _brush(self, command: Command) -> None:
        brushed = command.read(Selection)
        ranges = {name: getattr(brushed, name) for name in _BRUSHED.get(command.id, ())}
        self.selection = structs.replace(self.selection, **ranges)

    def _sort(self, command: Command) -> None:
        sort, before = command.read(Selection).sort, self.selection
        descending = sort == before.sort and not before.descending
        self.selection = structs.replace(before, sort=sort, descending=descending)

    def _run_example(self, command: Command) -> None:
        self.example = command.id if command.id in EXAMPLES else self.example
        self.clear_form("query")
        self._run(EXAMPLES[self.example])

    def _run(self, query: str) -> None:
        self.answer = None
        views = self._read(self.visit.customers())
        self.visit.log("query")
        self.answer = Answer.of(query, run_query(query, views.all()))


def _ledger_sizes(home: Home, everyone: list[Ledgers]) -> list[int]:
    folders = [home.practice.folder, *(each.folder for each in everyone)]
    return [path.stat().st_size for folder in folders for path in folder.glob("*.jsonl")]
