"""The tab of the language models: how each role is set up, and a check on an invented customer."""

from pipelines.records.event import Value
from pipelines.records.findings import finding
from workbench.care.model_check import Checked, check
from workbench.models.endpoints import Endpoint, Role
from workbench.models.selector.choosing import Selector
from workbench.models.selector.telemetry import daily_outcomes
from workbench.models.settings import unknown_roles
from workbench.models.standing import standings
from workbench.web.screen import Command, Screen


class _RoleForm(Value):
    role: Role


class ModelsPanel:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._home = screen, screen.home
        self._checked: dict[Role, Checked] = {}

    def context(self) -> dict[str, object]:
        found, names = standings(self._home.path), unknown_roles(self._home.path)
        selector = Selector.of(self._home)
        return {
            "roles": [(each, self._check_of(each.role, each.endpoint)) for each in found],
            "unknown": finding("model_role_unknown", names=names) if names else None,
            "selector_mode": selector.mode if selector.may_ask else "disabled",
            "outcomes": daily_outcomes(self._home).most_common(),
        }

    def check(self, command: Command, by: str) -> None:
        role = command.read(_RoleForm).role
        self._checked[role] = check(self._home.path, role, self._screen.say.language)

    def _check_of(self, role: Role, endpoint: Endpoint | None) -> Checked | None:
        """A result says nothing of settings that have changed since."""
        checked = self._checked.get(role)
        return checked if checked and checked.endpoint == endpoint else None
