"""The Models tab: how each role is set up, and a check on an invented customer."""

from concurrent.futures import Future
from functools import partial

from pipelines.records.event import Value
from workbench.background import begin
from workbench.model_check import Checked, check
from workbench.models.readiness import readiness_of_all
from workbench.models.selector.choosing import Selector
from workbench.models.selector.telemetry import daily_outcomes
from workbench.models.settings import unknown_roles
from workbench.models.transport.endpoints import Endpoint, Role
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command, Screen


class _RoleForm(Value):
    role: Role


class ModelsTab(Tab):
    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._checked: dict[Role, Checked] = {}
        self._under_way: dict[Role, Future[Checked]] = {}

    def acts(self) -> dict[str, Act]:
        return {"check_model": self._check}

    def context(self) -> dict[str, object]:
        found, selector = readiness_of_all(self.home.path), Selector.of(self.home)
        return {
            "roles": [(each, self._check_of(each.role, each.endpoint)) for each in found],
            "under_way": list(self._under_way),
            "unknown": unknown_roles(self.home.path),
            "selector_mode": selector.mode if selector.may_ask else "disabled",
            "outcomes": daily_outcomes(self.home).most_common(),
        }

    def _check(self, command: Command, by: str) -> None:
        """In a thread, since a model may take minutes. `refresh` finds what came of it."""
        role = command.read(_RoleForm).role
        if role not in self._under_way:
            self._checked.pop(role, None)
            work = partial(check, self.home.path, role, self.say.language)
            self._under_way[role] = begin(work, "model check")

    def refresh(self) -> bool:
        """Returns whether any check has ended since the last look."""
        ended = [role for role, result in self._under_way.items() if result.done()]
        for role in ended:
            self._checked[role] = self._under_way.pop(role).result()
        return bool(ended)

    def _check_of(self, role: Role, endpoint: Endpoint | None) -> Checked | None:
        """A result says nothing of settings that have changed since."""
        checked = self._checked.get(role)
        return checked if checked and checked.endpoint == endpoint else None
