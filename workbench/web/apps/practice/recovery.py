"""The Data care tab's way back: a backup is opened, and then mends one customer or restores all."""

from dataclasses import dataclass

from pipelines.history.customer import Damaged, read_customers
from pipelines.ledger.home import Ledgers
from pipelines.records.findings import Refusal
from workbench.care import backups, tombstones
from workbench.care.archive import Archive
from workbench.care.missing_customers import missing_customers
from workbench.care.recovery import repair, restoring
from workbench.care.recovery.recovered_stream import outlook_lines
from workbench.web.page.screen import Act, Command, Look, Screen
from workbench.web.uploads import Upload


@dataclass(frozen=True)
class RepairPreview:
    """What a repair would make of one damaged customer."""

    ledgers: Ledgers
    lines: list[str]
    loses: bool = False
    is_possible: bool = True


class RecoveryPanel:
    def __init__(self, screen: Screen) -> None:
        self._screen, self._home = screen, screen.home
        self.backup: Upload | None = None
        self.archive: Archive | None = None
        self.kept_apart: tombstones.Tombstones | None = None
        self.outlooks: list[RepairPreview] = []
        self.report: list[str] = []

    def looks(self) -> dict[str, Look]:
        return {"backup_uploaded": self._take_files, "discard_backup": self._discard}

    def acts(self) -> dict[str, Act]:
        return {"open_backup": self._open, "repair": self._repair, "restore": self._restore}

    def read(self) -> None:
        everyone = read_customers(self._home.customers())
        damaged = [each.ledgers for each in everyone if isinstance(each, Damaged)]
        self.outlooks = [self._outlook(each) for each in [*damaged, *missing_customers(self._home)]]

    def _outlook(self, ledgers: Ledgers) -> RepairPreview:
        say = self._screen.say
        try:
            streams = repair.recoverable(ledgers, self.archive)
        except Refusal as refusal:
            return RepairPreview(ledgers, [say.refusal_on_screen(refusal)], is_possible=False)
        loses = not all(each.is_whole for each in streams)
        return RepairPreview(ledgers, outlook_lines(say, streams), loses)

    def _take_files(self, command: Command) -> None:
        """A backup, its tombstones or both, which their content tells apart."""
        for upload in self._screen.uploads(command):
            if _start_of(upload, len(tombstones.OPENING)) == tombstones.OPENING:
                content = _start_of(upload, tombstones.MAX_FILE_BYTES)
                self.kept_apart = tombstones.decoded(content, upload.name)
            else:
                self.backup, self.archive = upload, None
        self.report = []
        self.read()

    def _discard(self, _: Command) -> None:
        self._screen.visit.operator()
        self.backup = self.archive = self.kept_apart = None
        self.read()

    def _open(self, command: Command, by: str) -> None:
        if self.backup is None:
            raise Refusal("upload_gone")
        self.archive = backups.opened(_start_of(self.backup), command.text("passphrase"))

    def _repair(self, command: Command, by: str) -> None:
        """Rows are lost only if the page said so, and the operator has ticked it."""
        damaged = {each.ledgers.id: each.ledgers for each in self.outlooks}
        ledgers = damaged.get(command.id)
        if ledgers is None:
            raise Refusal("changed_meanwhile")
        self._screen.visit.log("repair", ledgers)
        loses = bool(command.text("accepts_loss"))
        changed = repair.repair(self._home, ledgers, self.archive, by, accepts_loss=loses)
        say = self._screen.say
        self.report = [repair.outcome_text(say, self._home, ledgers, changed=changed, lost=loses)]

    def _restore(self, command: Command, by: str) -> None:
        """The command names the backup that the page showed."""
        archive, say = self.archive, self._screen.say
        if archive is None or command.id != archive.manifest.made_at.isoformat():
            raise Refusal("changed_meanwhile")
        if not command.text("sure"):
            raise Refusal("restore_not_ticked")
        with self._screen.visit.site.bridge.stopped():
            restored = restoring.restore(self._home, archive, by, self.kept_apart)
        self.report = restored.lines(say, archive.manifest.made_at)
        self.backup = self.archive = self.kept_apart = None


def _start_of(upload: Upload, size: int = -1) -> bytes:
    upload.file.seek(0)
    return upload.file.read(size)
