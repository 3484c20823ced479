"""The What-if page. It has no command that writes."""

from collections.abc import Mapping
from typing import Final

from pipelines.candidates.policy import SHIPPED
from pipelines.cohort.views import Views
from pipelines.records.event import Value
from workbench.charts.progress import TrendCharts
from workbench.insight import what_if
from workbench.insight.progress import Progress
from workbench.insight.reading import read_views
from workbench.insight.what_if import ChangedDecision, TargetTrial
from workbench.practice.policy import PolicyForm, policy_form
from workbench.reports import what_if_text
from workbench.web.apps.progress_screen import ProgressScreen
from workbench.web.page.fields import flattened
from workbench.web.page.rendering import chart_html
from workbench.web.page.screen import Command, Look
from workbench.wording.policy import policy_differences

TABS: Final = ("target", "policy")
MOST_LISTED: Final = 200
_WEEKS_BACK, _WEEKS_AHEAD = 6, 12
_SLIDER_REACH_KCAL: Final = 800


class _TargetForm(Value):
    energy_kcal: int


class WhatIfScreen(ProgressScreen):
    app = "what-if"

    def open(self, query: Mapping[str, str]) -> None:
        self.tab = "target"
        self.trial: TargetTrial | None = None
        self.everyone: Views | None = None
        self.policy = SHIPPED
        self.differences: list[ChangedDecision] = []
        super().open(query)
        self._change_tab(query.get("tab", ""))

    def looks(self) -> dict[str, Look]:
        return super().looks() | {
            "tab": lambda command: self._change_tab(command.id),
            "target": self._try_target,
            "policy": self._try_policy,
            "reset": lambda _: self._start_policy(),
        }

    @property
    def address(self) -> str:
        return "/what-if/?tab=policy" if self.tab == "policy" else super().address

    def show(self, identity: str) -> None:
        self.tab, self.trial = "target", None
        super().show(identity)
        self.clear_form("target", identity)
        outlook = self.progress.outlook if self.progress else None
        if self.progress and outlook and outlook.energy_kcal:
            proposed = self.progress.candidate.targets
            energy_kcal = proposed.energy_kcal if proposed else outlook.energy_kcal
            self.trial = what_if.try_target(self.progress, energy_kcal)

    def list_html(self) -> str:
        return super().list_html() if self.tab == "target" else ""

    def page_html(self) -> str:
        if self.tab == "policy":
            return self.draw("what_if/policy.html", tabs=TABS, **self._policy_context())
        if self.progress and self.trial:
            context = self._target_context(self.progress, self.trial)
            return self.draw("what_if/target.html", tabs=TABS, **context)
        return self.draw("what_if/empty.html", tabs=TABS)

    def _target_context(self, progress: Progress, trial: TargetTrial) -> dict[str, object]:
        say, present_kcal = self.say, trial.present.outlook.energy_kcal or 0
        lowest, highest = what_if.ENERGY_RANGE_KCAL
        middle = round(present_kcal, -2)
        fields = {"energy_kcal": str(trial.supposed.outlook.energy_kcal)}
        chart = TrendCharts(progress, say, _WEEKS_BACK).what_if(
            trial.present, trial.supposed, _WEEKS_AHEAD
        )
        return {
            "name": progress.customer.authority.profile.name,
            "form": self.form("target", fields, progress.customer.ledgers.id),
            "lowest": max(lowest, middle - _SLIDER_REACH_KCAL),
            "highest": min(highest, middle + _SLIDER_REACH_KCAL),
            "chart": chart_html(chart),
            "comparison": what_if_text.comparison(progress, trial, say),
            "problems": [say.finding(each) for each in trial.broken],
            "warnings": what_if_text.warnings(progress, trial, say),
            "assumed": what_if_text.assumptions(progress, trial, say),
        }

    def _policy_context(self) -> dict[str, object]:
        in_force = self.everyone.practice.policy if self.everyone else None
        listed = self.differences[:MOST_LISTED]
        return {
            "form": self.form("policy", flattened(policy_form(in_force or SHIPPED))),
            "edits": policy_differences(self.say, in_force or SHIPPED, self.policy),
            "count": len(self.differences),
            "everyone": len(self.everyone.batch) if self.everyone else 0,
            "table": what_if_text.differences_table(listed, self.say),
        }

    def _change_tab(self, tab: str) -> None:
        if tab == "policy":
            self._start_policy()
        self.tab = tab if tab in TABS else self.tab

    def _start_policy(self) -> None:
        customers = self.visit.customers()
        self.consents.watch(customers)
        self.everyone = read_views(self.home, customers).views
        self.visit.log("view_what-if")
        self.clear_form("policy")
        self.policy = self.everyone.practice.policy or SHIPPED
        self.differences = what_if.try_policy(self.everyone, self.policy)

    def _try_target(self, command: Command) -> None:
        if self.progress and command.id == self.progress.customer.ledgers.id:
            self.trial = what_if.try_target(self.progress, command.read(_TargetForm).energy_kcal)

    def _try_policy(self, command: Command) -> None:
        if self.everyone:
            policy = command.read(PolicyForm).policy()
            self.differences = what_if.try_policy(self.everyone, policy)
            self.policy = policy
