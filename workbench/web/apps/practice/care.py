"""The tab that looks after the data: what needs a person, a full check, and a backup."""

from pipelines.records.findings import Refusal
from workbench.care import backups, health
from workbench.care.verifying import Verdict, verify
from workbench.web.page.screen import Command, Screen


class CarePanel:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._home = screen, screen.home
        self.status: health.Health | None = None
        self.verdict: Verdict | None = None
        self.preflight: health.Health | None = None

    @property
    def backup_is_ready(self) -> bool:
        visit = self._screen.visit
        return visit.token in visit.site.backups

    def read(self) -> None:
        self.status = health.status(self._home)

    def check(self, _: Command, by: str) -> None:
        self.verdict = verify(self._home)
        self.preflight = health.preflight(self._home, self.verdict)

    def back_up(self, command: Command, by: str) -> None:
        """It waits in memory for its download, since a file on the server would be no backup."""
        passphrase, visit = command.text("passphrase"), self._screen.visit
        if passphrase != command.text("passphrase_again"):
            raise Refusal("passphrases_differ", field="passphrase_again")
        sealed = backups.sealed(self._home, passphrase)
        backups.opened(sealed.data, passphrase)
        visit.site.backups = {visit.token: sealed}
        if sealed.unsound_keys:
            raise Refusal("backup_holds_damage", keys=sealed.unsound_keys)
