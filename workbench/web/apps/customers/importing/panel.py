"""What the Customers page shows and does while files are being brought in."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Final

from pipelines.importers.options import CHOICES, DateOrder
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.diary.importing.past import PastImport, past_imports, undo_import
from workbench.diary.importing.recording import rows_brought, rows_of_others
from workbench.reports import import_text as words
from workbench.roster.spreadsheet.customers import register_roster
from workbench.web.apps.customers.importing.logs import LogUpload
from workbench.web.apps.customers.importing.rosters import (
    RosterUpload,
    previewed_roster,
    template_link,
)
from workbench.web.page.screen import Act, Command, Look, Notice, Screen
from workbench.web.uploads import MOST_WAITING, Upload

FORM: Final = "import_logs"
_PAST_SHOWN: Final = 30


class _RosterAnswers(Value):
    date_order: DateOrder | None = None


class ImportPanel:
    def __init__(self, screen: Screen, customer: str, after_change: Callable[[], None]) -> None:
        """`customer` is the key of the one whom the operator came from, or empty."""
        screen.visit.operator()
        self._screen, self._visit, self._after_change = screen, screen.visit, after_change
        self.customer = customer
        self.logs: LogUpload | None = None
        self.roster: RosterUpload | None = None
        self.past = self._past()

    def looks(self) -> dict[str, Look]:
        return {
            "logs_uploaded": self._preview_logs,
            "roster_uploaded": self._preview_roster,
            "roster_answered": self._preview_roster_again,
            "discard_upload": lambda _: self.discard(),
            "preview": self._answer,
        }

    def acts(self) -> dict[str, Act]:
        return {FORM: self._import, "register_roster": self._register, "undo_import": self._undo}

    def refresh(self) -> bool:
        """Returns whether there is progress or a preview to show."""
        if self.logs is None or self.logs.preview is not None:
            return False
        self.logs.catch_up()
        return True

    def discard(self) -> None:
        if self.logs:
            self.logs.reading.abandon()
        self.logs = self.roster = None
        self._screen.clear_form(FORM)
        self._screen.clear_form("roster_answered")

    def html(self, names_by_key: Mapping[str, str]) -> str:
        step = "logs" if self.logs else "roster" if self.roster else "start"
        return self._screen.draw(
            f"importing/{step}.html",
            panel=self,
            customers={key: f"{name} ({key})" for key, name in names_by_key.items()},
            words=words,
            sentence=self._screen.say.finding_on_screen,
            rows_of_others=rows_of_others,
            choices=CHOICES,
            most_files=MOST_WAITING,
        )

    @cached_property
    def template_link(self) -> str:
        return template_link(self._screen.say)

    def _past(self) -> list[PastImport]:
        self._visit.log("view_imports")
        return past_imports(self._visit.customers())[:_PAST_SHOWN]

    def _taken(self, command: Command) -> list[Upload]:
        self.discard()
        return self._screen.uploads(command)

    def _preview_logs(self, command: Command) -> None:
        self.logs = LogUpload(self._visit, self._taken(command), self.customer)
        self.logs.catch_up()

    def _answer(self, command: Command) -> None:
        if self.logs:
            self.logs.answer(command.fields)
            self.logs.catch_up()

    def _import(self, command: Command, by: str) -> None:
        if self.logs is None:
            raise Refusal("upload_gone")
        shares = self.logs.carry_out(command.fields, by)
        count = rows_brought(shares)
        self._finish()
        self._screen.done("cli.imported", changed=count > 0, count=count)
        if stopped := [share.key for share in shares if share.problem]:
            text = self._screen.say("upload.some_stopped", count=count, keys=stopped)
            self._screen.notice = Notice("problem", text)

    def _preview_roster(self, command: Command) -> None:
        upload = self._taken(command)[0]
        self.roster = previewed_roster(self._visit.home, self._screen.say, upload)

    def _preview_roster_again(self, command: Command) -> None:
        if self.roster:
            order = command.read(_RosterAnswers).date_order
            self.roster = previewed_roster(
                self._visit.home, self._screen.say, self.roster.upload, order
            )

    def _register(self, _: Command, by: str) -> None:
        if self.roster is None or self.roster.roster is None:
            raise Refusal("upload_gone")
        enrolled = register_roster(self._visit.home, self.roster.roster, by)
        new = [each.ledgers for each in enrolled if each.is_new]
        for ledgers in new:
            self._visit.log("register", ledgers)
        self._finish()
        self._screen.done("roster.registered", changed=bool(new), count=len(new))

    def _undo(self, command: Command, by: str) -> None:
        undone = undo_import(self._visit.home, command.id, self._visit.customers(), by)
        for ledgers in undone.customers:
            self._visit.log("undo_import", ledgers)
        self._finish()
        text = words.undoing_text(self._screen.say, undone.rows, undone.flags_kept, undone.damaged)
        is_partial = undone.flags_kept or undone.damaged
        self._screen.notice = Notice("info" if is_partial else "done", text)

    def _finish(self) -> None:
        self.discard()
        self.past = self._past()
        self._after_change()
