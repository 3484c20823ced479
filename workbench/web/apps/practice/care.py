"""The Data care tab: what needs a person, a full check, and a backup."""

from pipelines.records.findings import Refusal
from workbench.care import backups, health
from workbench.care.verifying import Verification, verify
from workbench.web.apps.practice.recovery import RecoveryPanel
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command, Look, Screen


class CareTab(Tab):
    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self.recovery = RecoveryPanel(screen)
        self.status: health.Health | None = None
        self.verification: Verification | None = None
        self.preflight: health.Health | None = None

    def looks(self) -> dict[str, Look]:
        return self.recovery.looks()

    def acts(self) -> dict[str, Act]:
        return {"verify": self._check, "back_up": self._back_up, **self.recovery.acts()}

    def context(self) -> dict[str, object]:
        return {"care": self, "recovery": self.recovery}

    @property
    def backup_is_ready(self) -> bool:
        visit = self.screen.visit
        return visit.token in visit.site.backups

    def read(self) -> None:
        self.status = health.status(self.home)
        self.recovery.read()

    def _check(self, _: Command, by: str) -> None:
        self.verification = verify(self.home)
        self.preflight = health.preflight(self.home, self.verification)

    def _back_up(self, command: Command, by: str) -> None:
        """It waits in memory for its download, since a file on the server would be no backup."""
        passphrase, visit = command.text("passphrase"), self.screen.visit
        if passphrase != command.text("passphrase_again"):
            raise Refusal("passphrases_differ", field="passphrase_again")
        sealed = backups.sealed(self.home, passphrase)
        backups.opened(sealed.data, passphrase)  # to be sure that it can be
        visit.site.backups = {visit.token: sealed}
        if sealed.unsound_keys:
            raise Refusal("backup_holds_damage", keys=sealed.unsound_keys)
