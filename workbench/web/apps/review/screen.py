"""The Review page: which card is open, and what each command does to it and to the queue."""

from collections.abc import Mapping
from typing import Final

from markupsafe import Markup

from pipelines.history.revisions import Tracked
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from workbench.agenda import outages
from workbench.case import Case, read_case
from workbench.diary.flags import clear_flags
from workbench.queue import notices
from workbench.queue.items import summary
from workbench.review.actions import opinions, revising
from workbench.review.actions.foods import FoodRequest, change_foods
from workbench.review.explanations import Explainer
from workbench.review.run import proposals
from workbench.review.transitions import Outcome
from workbench.roster.standing import extend
from workbench.web.apps.progress_charts import progress_charts
from workbench.web.apps.review import editor
from workbench.web.apps.review.batch import BATCH_SIZE, Batch
from workbench.web.apps.review.card import CHART_WEEKS, Card, read_card
from workbench.web.apps.review.meals import meals_panel
from workbench.web.apps.review.opinions import Seen, answer_in_background, has_been_answered
from workbench.web.apps.review.panels import EDITORS, PANELS, starting_fields
from workbench.web.apps.review.queue import Queue
from workbench.web.apps.revision_commands import (
    REVISION_COMMANDS,
    carry_out,
    outcome_notice,
)
from workbench.web.page.forms import Form
from workbench.web.page.screen import Act, Command, Look, Screen
from workbench.wording.customers import day_number_text
from workbench.wording.explaining import Explained
from workbench.wording.targets import targets_text

# After any other action the same customer stays in view, since there is more to do for them.
_OPENS_THE_NEXT: Final = (
    "send",
    "hold",
    "reject",
    "acknowledge",
    "reconcile",
    "was_handed_over",
    "abandon",
)
_MODEL_TIME_S: Final = 45  # of one run, since the browser gives up on an answer in the end
_POLLS_BETWEEN_CATCH_UPS: Final = 10


class ReviewScreen(Screen):
    app = "review"

    def open(self, query: Mapping[str, str]) -> None:
        self.queue = Queue(self.visit)
        self.selected: str | None = None
        self.card: Card | None = None
        self.damage: str | None = None
        self.panel: str | None = None
        self.preview: Explained | None = None
        self.batch: Batch | None = None
        self._unticked: set[str] = set()
        self.changed_foods = False  # if so, the card opens at its meals
        self._polls = 0
        self._charts: Markup | None = None  # for an item that has no revision
        self.queue.read_all()
        self.visit.log("view_queue")
        self._show(query.get("item") or self.queue.first_of([]))

    def looks(self) -> dict[str, Look]:
        return {
            "show": lambda command: self._show(command.id),
            "next": lambda command: self._show(self.queue.first_of(self.queue.after(command.id))),
            "expand": lambda command: self.queue.expanded.add(command.id),
            "batch": lambda _: self._show_batch(),
            "preview": self._preview,
            "close_panel": self._close_panel,
            **{f"open_{name}": self._panel_opener(name) for name in PANELS},
        }

    def acts(self) -> dict[str, Act]:
        return {
            **dict.fromkeys(REVISION_COMMANDS, self._act_on_revision),
            **dict.fromkeys(EDITORS, self._save),
            **dict.fromkeys(("propose", "clear_flags", "extend"), self._remedy),
            **dict.fromkeys(("approve_together", "send_together"), self._act_together),
            **dict.fromkeys(("approve_both", "send_both"), self._act_on_both),
            "foods": self._change_foods,
            "opinion": self._ask_for_opinion,
            "adopt": self._adopt_opinion,
            "run": self._run,
            "dismiss": self._dismiss,
            "dismiss_outage": self._dismiss_outage,
        }

    def refresh(self) -> bool:
        before, self._polls = self.queue.gist, self._polls + 1
        if self._polls % _POLLS_BETWEEN_CATCH_UPS == 0:
            self.queue.catch_up()
        else:
            watched = [
                item
                for item in self.queue.items
                if item.group == "sending" or item.id == self.selected
            ]
            self.queue.read_again(*(item.ledgers for item in watched))
        changed = {gist[0] for gist in set(before) ^ set(self.queue.gist)}
        if self.card and self.panel is None and has_been_answered(self.home, self.card):
            changed.add(self.selected)
        if self.selected in changed and self.panel is None:
            self._show(self.selected)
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
            return self.draw(
                "review/batch.html", batch=self.batch, form=self.form("batch", self.batch.ticks)
            )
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

    def _show(self, identity: str | None) -> None:
        self.card = self.damage = self.panel = self.preview = self.batch = self.selected = None
        self.changed_foods = False
        if identity is None:
            return
        ledgers = self.visit.customer(identity)
        self.visit.log("view_card", ledgers)
        self.consents.watch([ledgers])
        if notices.is_name(_after_customers_id(identity)):
            # One that has left the queue has no card of its own to say so.
            if item := self.queue.notice_item(identity):
                case = read_case(self.home, item.ledgers)
                self.selected, self._charts = identity, progress_charts(self.say, case, CHART_WEEKS)
            else:
                self._show(self.queue.first_of([]))
            return
        try:
            self.card = read_card(self.visit, identity)
        except LedgerDamaged as damage:
            self.damage = self.say.refusal_on_screen(damage)
        self.selected = identity

    def _show_batch(self) -> None:
        self.visit.operator()
        self.queue.read_all()
        self._show(None)
        self.batch = Batch(self.queue.routine[:BATCH_SIZE], self._unticked)
        self.clear_form("batch")
        for item in self.batch.items:
            self.visit.log("view_message", item.ledgers)

    def _panel_opener(self, name: str) -> Look:
        return lambda command: self._open_panel(name, command.id)

    def _open_panel(self, name: str, identity: str) -> None:
        self.visit.operator()
        if identity != self.selected:
            self._show(identity)
        self.panel = name if self.card and name in self.card.offers else None
        self.preview = None
        if self.card and self.panel in EDITORS:
            form = self._panel_form(self.card)
            fields = form.attempt.fields if form.attempt else form.initial
            if fields:
                self._preview(Command(do="preview", id=identity, fields=dict(fields)))

    def _close_panel(self, command: Command) -> None:
        """Cancelling throws the draft away; looking at another card does not."""
        self.clear_form(self.panel, command.id)
        self.panel = self.preview = None

    def _panel_form(self, card: Card) -> Form:
        return self.form(self.panel or "", starting_fields(self.say, self.panel, card), card.id)

    def _preview(self, command: Command) -> None:
        if command.form == "batch":
            Batch([], self._unticked).note_ticks(command)
        if self.card is None or self.panel not in EDITORS or command.id != self.card.id:
            return  # a keystroke that arrived after its form had closed
        self.preview = None
        case, edited = self.card.case, self.card.tracked if self.panel == "edit" else None
        choices = editor.choices_in(command, case, edited)
        revision = editor.previewed(self.panel, case, edited, choices)
        self.preview = Explained.of_revision(self.say, revision)

    def _save(self, command: Command, by: str) -> None:
        ledgers, reason = self.changing(command), command.text("reason")
        case = read_case(self.home, ledgers)
        edited = case.revision(command.id) if command.do == "edit" else None
        choices = editor.choices_in(command, case, edited)
        if edited:
            outcome = revising.edit(self.home, command.id, choices, by, reason)
        elif command.do == "own_plan":
            self._require_plans_unchanged(case)
            outcome = revising.own_plan(self.home, ledgers, choices, reason, by)
        else:
            outcome = revising.own_note(self.home, ledgers, choices.wording or "", by)
        self.queue.read_again(ledgers)
        self._show(outcome.tracked.id)
        self.done("did.draft", changed=outcome.changed)

    def _change_foods(self, command: Command, by: str) -> None:
        ledgers = self.changing(command)
        outcome = change_foods(self.home, command.id, command.read(FoodRequest), by)
        self.queue.read_again(ledgers)
        self._show(outcome.tracked.id)
        self.changed_foods = True
        self.done("meals_card.changed", changed=outcome.changed)

    def _ask_for_opinion(self, command: Command, by: str) -> None:
        ledgers, seen = self.changing(command), command.read(Seen).seen
        opinions.request(self.home, command.id, by, self.say.language, seen)
        self.queue.read_again(ledgers)
        self._show(command.id)
        answer_in_background(self.home, [ledgers])

    def _adopt_opinion(self, command: Command, by: str) -> None:
        ledgers, shown = self.changing(command), command.id
        try:
            outcome = opinions.adopt(self.home, command.id, by, command.read(Seen).seen)
            shown = outcome.tracked.id
        finally:
            self.queue.read_again(ledgers)
            self._show(shown)
        self.done("opinion.adopted", changed=outcome.changed)

    def _require_plans_unchanged(self, live: Case) -> None:
        """An own plan names no revision, so it is held against what its card was showing."""
        if self.card and _latest_plan(self.card.case) != _latest_plan(live):
            self.card = read_card(self.visit, self.card.id)
            raise Refusal("plan_changed_meanwhile")

    def _act_on_revision(self, command: Command, by: str) -> None:
        ledgers, following = self.visit.customer(command.id), self.queue.after(command.id)
        try:
            outcome = carry_out(self, command, by)
        except Refusal:
            self.queue.read_again(ledgers)
            if not command.form:  # show what the revision has become; a form keeps its text
                self._show(command.id)
            raise
        self.queue.read_again(ledgers)
        case = read_case(self.home, ledgers)
        if outcome.changed and command.do in _OPENS_THE_NEXT:
            self._show(self.queue.first_of(following))
        else:
            self._show(_next_for_them(case, command.do, outcome).id)
        name = case.customer.authority.profile.name
        self.notice = outcome_notice(self, command.do, outcome, name)

    def _act_on_both(self, command: Command, by: str) -> None:
        """The plan and then the report, each by the digest that the browser was showing."""
        step = command.do.removesuffix("_both")
        report = Command(do=step, id=command.text("report"))
        ledgers = self.visit.customer(report.id)
        self._act_on_revision(Command(do=step, id=command.id), by)
        try:
            carry_out(self, report, by)
        finally:
            self.queue.read_again(ledgers)
            is_in_view = self.card is not None and self.card.ledgers == ledgers
            if is_in_view:
                self._show(self.queue.first_of([self.selected or ""]))

    def _remedy(self, command: Command, by: str) -> None:
        """Removes what stands in the way, if anything, and asks the pipeline again."""
        ledgers = self.changing(command)
        if command.do == "clear_flags":
            seen = command.text("flags").split()
            clear_flags(self.home, ledgers, command.text("reason"), by, seen)
        elif command.do == "extend":
            extend(self.home, ledgers, None, by)
        proposed = proposals.run(self.home, by, everyone=[ledgers]).proposed
        self.queue.read_again(ledgers)
        theirs = [item.id for item in self.queue.items if item.ledgers == ledgers]
        self._show(self.queue.first_of(theirs))
        phrase = _run_phrase(proposed) if command.do == "propose" else f"card.did_{command.do}"
        self.done(phrase, count=len(proposed))
        self._answer_requests_of(proposed)

    def _act_together(self, command: Command, by: str) -> None:
        batch = self.batch or Batch([])
        notice = batch.act(self.visit, command.do.removesuffix("_together"), command, by)
        self.queue.read_again(*(item.ledgers for item in batch.items))
        batch.keep_only(self.queue.routine)
        if not batch.items:
            self._show(self.queue.first_of([]))
        self.notice = notice

    def _dismiss(self, command: Command, _: str) -> None:
        ledgers, following = self.changing(command), self.queue.after(command.id)
        changed = notices.dismiss(self.home, ledgers, _after_customers_id(command.id))
        self.queue.read_again(ledgers)
        self._show(self.queue.first_of(following))
        self.done("agenda.dismissed", changed=changed)

    def _dismiss_outage(self, command: Command, _: str) -> None:
        self.visit.log(command.do)
        self.done("agenda.dismissed", changed=outages.dismiss(self.home))
        self.queue.outage = None

    def _run(self, _: Command, by: str) -> None:
        self.visit.log("run")
        explainer = Explainer(self.home, batch_s=_MODEL_TIME_S)
        run = proposals.run(self.home, by, with_reports=True, explainer=explainer)
        proposed = run.proposed
        self.queue.read_all()
        self._show(self.queue.first_of([] if proposed else [self.selected or ""]))
        phrase = "did.run_unfinished" if run.put_off else _run_phrase(proposed)
        self.done(phrase, count=len(proposed), left=len(run.put_off))
        self._answer_requests_of(proposed)

    def _answer_requests_of(self, proposed: list[Tracked]) -> None:
        asked = (each.id for each in proposed if each.unanswered_request)
        answer_in_background(self.home, [self.home.owner_of(each) for each in asked])


def _after_customers_id(identity: str) -> str:
    return identity.partition("-")[2]


def _next_for_them(case: Case, action: str, outcome: Outcome) -> Tracked:
    """After a roll-back, that is the note which tells the customer."""
    note = case.customer.revisions.open("note") if action == "rollback" else None
    return note or outcome.tracked


def _latest_plan(case: Case) -> list[tuple[str, str]]:
    return [(each.id, each.state) for each in case.customer.revisions.of_kind("plan")[-1:]]


def _run_phrase(proposed: list[Tracked]) -> str:
    return "did.run" if proposed else "did.run_nothing"
