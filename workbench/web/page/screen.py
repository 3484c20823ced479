"""One open page: its state, and the commands that its browser may send.

A command is a *look*, which changes only the page, or an *act*, which changes the practice and
needs an operator. Any command but a poll or a preview takes the last notice away.
"""

import logging
import traceback
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, TypeVar
from urllib.parse import parse_qsl, urlsplit

from msgspec import Struct

from pipelines.ledger.home import Ledgers
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.web.page.consent_watch import ConsentWatch
from workbench.web.page.fields import read_fields
from workbench.web.page.forms import Attempt, Form
from workbench.web.page.rendering import render
from workbench.web.uploads import Upload
from workbench.web.visit import Visit

S = TypeVar("S", bound=Struct)


class Command(Value):
    """It names what the browser was showing, which may no longer be what the server would show."""

    do: str
    id: str = ""
    form: str = ""  # the form that it was sent from, if any
    fields: dict[str, str] = {}

    def text(self, name: str) -> str:
        return self.fields.get(name, "")

    def read(self, kind: type[S]) -> S:
        return read_fields(self.fields, kind)


Look = Callable[[Command], None]
Act = Callable[[Command, str], None]  # also given the operator's name


@dataclass(frozen=True)
class Notice:
    tone: Literal["done", "info", "problem"]
    text: str


class Screen:
    """An app subclasses it, and adds a `*_html` method for each cell of its notebook."""

    app: ClassVar[str]  # names its address and its notebook
    previews_check: ClassVar[bool] = True  # if not, errors stay until their field is changed

    def __init__(self, visit: Visit, query: Mapping[str, str]) -> None:
        self.visit, self.home, self.say = visit, visit.home, visit.say
        self.staff = visit.staff()
        self.notice: Notice | None = None
        self.turn = 0  # goes up with each answer, which tells the browser to take clicks again
        self._attempts: dict[tuple[str, str], Attempt] = {}  # by form and subject
        self._rounds: Counter[str] = Counter()
        self._sight = visit.sight()
        self.consents = ConsentWatch()
        self._guarded(lambda: self.open(query), Command(do="open"))

    def open(self, query: Mapping[str, str]) -> None:
        """Loads what the page first shows, and sets every attribute before it can be refused."""
        raise NotImplementedError

    def looks(self) -> dict[str, Look]:
        """The commands that change only this page."""
        return {}

    def acts(self) -> dict[str, Act]:
        """The commands that change the practice, each of which needs an operator."""
        return {}

    def refresh(self) -> bool:
        """Catches up with what others have done. Returns whether anything shows differently."""
        return False

    @property
    def address(self) -> str:
        """The link that would open the page as it is now."""
        return f"/{self.app}/"

    @property
    def can_act(self) -> bool:
        return self.staff.role == "operator"

    def handle(self, sender: Visit, command: Command) -> bool:
        """Returns whether to draw again."""
        if sender.token != self.visit.token:
            return False  # another login has got hold of this page's connection
        if command.do == "poll":
            return self._guarded(self._poll, command) is not False  # a failure has its notice
        if command.do != "preview":
            self.turn += 1
            self.notice = None
        if command.form:
            self._remember(command)
        self._guarded(lambda: self._obey(command), command)
        return True

    def form(self, name: str, initial: Mapping[str, str] | None = None, subject: str = "") -> Form:
        attempt = self._attempts.get((name, subject))
        return Form(self.say, name, initial or {}, attempt, subject, self._rounds[name])

    def typed_in(self, name: str, subject: str = "") -> Mapping[str, str]:
        """What the browser last sent from a form that has not been accepted yet."""
        attempt = self._attempts.get((name, subject))
        return attempt.fields if attempt else {}

    def clear_form(self, name: str | None, subject: str = "") -> None:
        """The form starts again from its initial values, here and in the browser."""
        self._rounds[name or ""] += 1
        self._attempts.pop((name or "", subject), None)

    def draw(self, template: str, **context: object) -> str:
        return render(template, self.say, screen=self, **context)

    def notice_html(self) -> str:
        return self.draw("notice.html")

    def done(self, phrase: str, /, *, changed: bool = True, **params: object) -> None:
        """Shows the phrase or, after a repeat, that nothing has changed."""
        if changed:
            self.notice = Notice("done", self.say(phrase, **params))
        else:
            self.notice = Notice("info", self.say("cli.nothing_changed"))

    def uploads(self, command: Command) -> list[Upload]:
        """The files that came with an operator's command. They can be taken only once."""
        self.visit.operator()
        return self.visit.site.uploads.take(command.text("uploads"), self.visit.token)

    def changing(self, command: Command) -> Ledgers:
        """The customer whom an operator's command is about, with a line in the access log."""
        ledgers = self.visit.customer(command.id)
        self.visit.log(command.do, ledgers)
        return ledgers

    def log_fault(self, error: Exception) -> None:
        """Logs where it happened, but not its text, which could hold a health value."""
        where = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("%s on %s\n%s", type(error).__name__, self.app, where)

    def _remember(self, command: Command) -> None:
        """What was typed is kept for each form, to survive an error or a look elsewhere."""
        earlier = self._attempts.get((command.form, command.id))
        attempt = Attempt(command.fields)
        if earlier and command.do == "preview" and not self.previews_check:
            attempt = replace(earlier, fields=command.fields)
        self._attempts[command.form, command.id] = attempt

    def _obey(self, command: Command) -> None:
        self._follow_the_account()
        if look := self.looks().get(command.do):
            look(command)
        elif act := self.acts().get(command.do):
            act(command, self.visit.operator())
            self.clear_form(command.form, command.id)

    def _poll(self) -> bool:
        return self._follow_the_account() or self.refresh()

    def _follow_the_account(self) -> bool:
        """Starts the page again if what they may see has changed. Returns whether it has."""
        before, self.staff, self._sight = self._sight, self.visit.staff(), self.visit.sight()
        if self._sight != before:
            query = {}
        elif self.consents.has_seen_a_withdrawal():
            query = dict(parse_qsl(urlsplit(self.address).query))
        else:
            return False
        self._attempts.clear()
        self.consents.forget()
        self.open(query)
        return True

    def _guarded(self, work: Callable[[], bool | None], command: Command) -> bool | None:
        """Whatever goes wrong is shown on the page, which stays open."""
        try:
            return work()
        except Refusal as refusal:
            self._refused(refusal, command)
        except Exception as error:
            self.log_fault(error)
            self._refused(Refusal("unexpected"), command)
        return None

    def _refused(self, refusal: Refusal, command: Command) -> None:
        if command.form and refusal.code != "operators_only":
            self._attempts[command.form, command.id] = Attempt.refused(command.fields, refusal)
        else:
            self.notice = Notice("problem", self.say.refusal_on_screen(refusal))
