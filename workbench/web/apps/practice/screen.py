"""The Practice page, which only an operator sees. Each of its tabs is a module beside this."""

from collections.abc import Mapping
from functools import partial
from typing import Final

from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import Practice, read_practice
from workbench.bridge_lock import bridge_is_running
from workbench.web.apps.practice.care import CareTab
from workbench.web.apps.practice.catalog import CatalogTab
from workbench.web.apps.practice.features import FeaturesTab
from workbench.web.apps.practice.log import LogTab
from workbench.web.apps.practice.models import ModelsTab
from workbench.web.apps.practice.policy import PolicyTab
from workbench.web.apps.practice.principles import PrinciplesTab
from workbench.web.apps.practice.setup import SetupTab, setup_steps
from workbench.web.apps.practice.staff import StaffTab
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command, Look, Screen

TABS: Final[dict[str, type[Tab]]] = {
    "setup": SetupTab,
    "policy": PolicyTab,
    "catalog": CatalogTab,
    "principles": PrinciplesTab,
    "features": FeaturesTab,
    "models": ModelsTab,
    "staff": StaffTab,
    "care": CareTab,
    "log": LogTab,
}


class PracticeScreen(Screen):
    app = "practice"

    def open(self, query: Mapping[str, str]) -> None:
        self.practice = Practice()
        self.customers: list[Customer] = []
        self.bridge_is_running = False
        self.tabs = {name: kind(self) for name, kind in TABS.items()}
        self.tab = query.get("tab", "")
        if not self.can_act:
            return
        self._read()
        if self.tab not in self.tabs:
            is_set_up = all(step.is_done for step in setup_steps(self.practice, self.customers))
            self.tab = "policy" if is_set_up else "setup"

    def looks(self) -> dict[str, Look]:
        looks: dict[str, Look] = {"tab": self._change_tab, "preview": self._preview}
        for tab in self.tabs.values():
            looks |= tab.looks()
        return looks

    def acts(self) -> dict[str, Act]:
        acts = (each for tab in self.tabs.values() for each in tab.acts().items())
        return {name: partial(self._logged, act) for name, act in acts}

    def refresh(self) -> bool:
        was_running, self.bridge_is_running = self.bridge_is_running, bridge_is_running(self.home)
        have_news = [tab.refresh() for tab in self.tabs.values()]
        return any(have_news) or was_running != self.bridge_is_running

    @property
    def address(self) -> str:
        return f"/practice/?tab={self.tab}"

    def page_html(self) -> str:
        if not self.can_act:
            return self.draw("practice/operators_only.html")
        context = self.tabs[self.tab].context()
        template = f"practice/{self.tab}.html"
        return self.draw(template, tabs=self.tabs, practice=self.practice, **context)

    def _read(self) -> None:
        self.practice = read_practice(self.home)
        everyone = read_customers(self.home.customers())
        self.customers = [each for each in everyone if isinstance(each, Customer)]
        self.bridge_is_running = bridge_is_running(self.home)
        for name, tab in self.tabs.items():
            tab.practice, tab.customers = self.practice, self.customers
            if name == self.tab:
                tab.read()

    def _change_tab(self, command: Command) -> None:
        self.visit.operator()
        self.tab = command.id if command.id in self.tabs else self.tab
        for tab in self.tabs.values():
            tab.forget()
        self._read()

    def _preview(self, command: Command) -> None:
        if tab := self.tabs.get(command.form):
            tab.preview(command)

    def _logged(self, act: Act, command: Command, by: str) -> None:
        """Even a refused act may have changed something, so the page is read again."""
        self.visit.log(command.do)
        try:
            act(command, by)
        finally:
            self._read()
