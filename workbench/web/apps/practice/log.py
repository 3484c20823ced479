"""The Log tab: who has looked at what, or changed it."""

from typing import Final

from workbench.practice.access_log import latest_accesses
from workbench.web.apps.practice.tab import Tab

_LINES: Final = 200


class LogTab(Tab):
    def context(self) -> dict[str, object]:
        names = {each.ledgers.id: each.authority.profile.name for each in self.customers}
        return {"accesses": latest_accesses(self.home, _LINES), "names": names}
