"""The half of the Review page that only looks: the queue, and which card and panel are open."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Final

from markupsafe import Markup

from pipelines.ledger.verification import LedgerDamaged
from workbench.case import read_case
from workbench.queue import notices
from workbench.queue.items import Item, summary
from workbench.web.apps.progress_charts import progress_charts
from workbench.web.apps.review import editor
from workbench.web.apps.review.batch import BATCH_SIZE, Batch, Ticks
from workbench.web.apps.review.card import CHART_WEEKS, Card, read_card
from workbench.web.apps.review.meals import meals_panel
from workbench.web.apps.review.opinions import has_been_answered
from workbench.web.apps.review.panels import EDITORS, PANELS, starting_fields
from workbench.web.apps.review.queue import Queue
from workbench.web.page.forms import Form
from workbench.web.page.screen import Command, Look, Screen
from workbench.wording.customers import day_number_text
from workbench.wording.explaining import Explained
from workbench.wording.targets import targets_text

_POLLS_BETWEEN_CATCH_UPS: Final = 10


class QueueBrowser(Screen):
    """Beside the queue it shows one of: a card, a notice's item, a batch, or a damaged customer."""

    app = "review"

    def open(self, query: Mapping[str, str]) -> None:
        self.queue = Queue(self.visit)
        self.selected: str | None = None
        self.card: Card | None = None
        self.damage: str | None = None
        self.panel: str | None = None
        self.preview: Explained | None = None
        self.batch: Batch | None = None
        self.ticks = Ticks()
        self.changed_foods = False  # if so, the card opens at its meals
        self._polls = 0
        self._charts: Markup | None = None  # for an item that has no revision
        self.queue.read_all()
        self.visit.log("view_queue")
        self.show(query.get("item") or self.queue.first_of([]))

    def looks(self) -> dict[str, Look]:
        return {
            "show": lambda command: self.show(command.id),
            "next": lambda command: self.show_first(self.queue.after(command.id)),
            "expand": lambda command: self.queue.expanded.add(command.id),
            "batch": lambda _: self._show_batch(),
            "preview": self._preview,
            "close_panel": self._close_panel,
            **{f"open_{name}": partial(self._open_panel, name) for name in PANELS},
        }

    def refresh(self) -> bool:
        before, self._polls = self.queue.gist, self._polls + 1
        if self._polls % _POLLS_BETWEEN_CATCH_UPS == 0:
            self.queue.catch_up()
        else:
            watched = (
                item.ledgers
                for item in self.queue.items
                if item.group == "sending" or item.id == self.selected
            )
            self.queue.read_again(*watched)
        changed = self.queue.changed_since(before)
        if self.card and self.panel is None and has_been_answered(self.home, self.card):
            changed.add(self.card.id)
        if self.selected in changed and self.panel is None:
            self.show(self.selected)
        return bool(changed)

    @property
    def address(self) -> str:
        return f"/review/?item={self.selected}" if self.selected else "/review/"

    def queue_html(self) -> str:
        return self.draw(
            "review/queue.html", queue=self.queue, summary=summary, day_number=day_number_text
        )

    def card_html(self) -> str:
        if self.batch is not None:
            form = self.form("batch", self.ticks.fields_for(self.batch.items))
            return self.draw("review/batch.html", batch=self.batch, form=form)
        if item := self.queue.notice_item(self.selected):
            return self.draw(
                "review/notice.html", item=item, charts=self._charts, day_number=day_number_text
            )
        if self.card is None:
            return self.draw("review/empty.html", has_customers=bool(self.visit.customers()))
        case = self.card.case
        return self.draw(
            "review/card.html",
            card=self.card,
            form=self._panel_form(self.card),
            meals=meals_panel(self.say, self.card),
            editors=EDITORS,
            panels=PANELS,
            plan_days=editor.scheduled_loads(case) if self.panel else {},
            active=targets_text(self.say, case.active),
        )

    def show(self, identity: str | None) -> None:
        """Opens an item or a customer by its id, and closes whatever was open."""
        self.card = self.damage = self.panel = self.preview = self.batch = self.selected = None
        self.changed_foods = False
        if identity is None:
            return
        ledgers = self.visit.customer(identity)
        self.visit.log("view_card", ledgers)
        self.consents.watch([ledgers])
        if notices.is_name(notice_name(identity)):
            # One that has left the queue has no card of its own to say so.
            if item := self.queue.notice_item(identity):
                case = read_case(self.home, item.ledgers)
                self.selected, self._charts = identity, progress_charts(self.say, case, CHART_WEEKS)
            else:
                self.show_first([])
            return
        try:
            self.card = read_card(self.visit, identity)
        except LedgerDamaged as damage:
            self.damage = self.say.refusal_on_screen(damage)
        self.selected = identity

    def show_first(self, wanted: Iterable[Item | str]) -> None:
        """The first of them that is still to do, or else whatever is."""
        self.show(self.queue.first_of(wanted))

    def _show_batch(self) -> None:
        self.visit.operator()
        self.queue.read_all()
        self.show(None)
        self.batch = Batch(self.queue.routine[:BATCH_SIZE])
        self.consents.watch(item.ledgers for item in self.batch.items)
        self.clear_form("batch")
        for item in self.batch.items:
            self.visit.log("view_message", item.ledgers)

    def _open_panel(self, name: str, command: Command) -> None:
        self.visit.operator()
        if command.id != self.selected:
            self.show(command.id)
        self.panel = name if self.card and name in self.card.offers else None
        self.preview = None
        if self.card and self.panel in EDITORS:
            form = self._panel_form(self.card)
            if fields := form.attempt.fields if form.attempt else form.initial:
                self._preview_revision(self.card, name, fields)

    def _close_panel(self, command: Command) -> None:
        """Cancelling throws the draft away; looking at another card does not."""
        self.clear_form(self.panel, command.id)
        self.panel = self.preview = None

    def _panel_form(self, card: Card) -> Form:
        return self.form(self.panel or "", starting_fields(self.say, self.panel, card), card.id)

    def _preview(self, command: Command) -> None:
        if command.form == "batch":
            self.ticks.note(command.fields)
        # A keystroke can arrive after its form has closed.
        if self.card and self.panel in EDITORS and command.id == self.card.id:
            self._preview_revision(self.card, self.panel, command.fields)

    def _preview_revision(self, card: Card, panel: str, fields: Mapping[str, str]) -> None:
        self.preview = None  # which stays if the fields are refused
        edited = card.tracked if panel == "edit" else None
        choices = editor.choices_in(fields, card.case, edited)
        revision = editor.previewed(panel, card.case, edited, choices)
        self.preview = Explained.of_revision(self.say, revision)


def notice_name(identity: str) -> str:
    """The id of an item without a revision is its customer's, a dash, and its notice's name."""
    return identity.partition("-")[2]
