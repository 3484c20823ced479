"""A page about one customer's progress, with the others listed beside it."""

from collections.abc import Mapping

from pipelines.ledger.home import Ledgers
from pipelines.records.findings import Refusal
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one
from workbench.web.apps.listing import read_list
from workbench.web.page.screen import Look, Screen


class ProgressScreen(Screen):
    def open(self, query: Mapping[str, str]) -> None:
        self.selected: Ledgers | None = None
        self.progress: Progress | None = None
        self.obstacle: str | None = None  # why the selected customer cannot be shown
        self.roster = read_list(self.visit)
        if wanted := query.get("customer") or next((each.ledgers.id for each in self.roster), ""):
            self.show(wanted)

    def looks(self) -> dict[str, Look]:
        return {"show": lambda command: self.show(command.id)}

    @property
    def address(self) -> str:
        return f"/{self.app}/?customer={self.selected.id}" if self.selected else f"/{self.app}/"

    def show(self, identity: str) -> None:
        self.selected = self.visit.customer(identity)
        self.progress = self.obstacle = None
        self.consents.watch([self.selected])
        try:
            self.progress = Progress(read_one(self.home, self.selected))
        except Refusal as refusal:
            self.obstacle = self.say.refusal_on_screen(refusal)
        else:
            self.visit.log(f"view_{self.app}", self.selected)

    def list_html(self) -> str:
        return self.draw("customers/list.html")
