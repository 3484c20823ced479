"""The Review page: which card is open, and what each command does to it and to the queue."""

from collections.abc import Mapping
from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from workbench.case import Case, read_case
from workbench.diary.flags import clear_flags
from workbench.queue.items import Item, summary
from workbench.review import drafting, proposals
from workbench.review.steps import STEPS
from workbench.review.transitions import Outcome
from workbench.roster.standing import extend
from workbench.web.forms import Form, refusal_on_screen
from workbench.web.review import editor
from workbench.web.review.card import Card, read_card
from workbench.web.review.offers import PANELS
from workbench.web.review.queue import BATCH_SIZE, Queue
from workbench.web.revision_commands import (
    REVISION_COMMANDS,
    carry_out,
    evidence_fields,
    outcome_notice,
)
from workbench.web.screen import Act, Command, Look, Notice, Screen
from workbench.wording.customers import targets_text
from workbench.wording.explaining import Explained, day_number_text

# After any other action the same customer stays in view, since there is more to do for them.
_OPENS_THE_NEXT: Final = ("send", "hold", "reject", "acknowledge", "reconcile", "abandon")
_EDITORS: Final = ("edit", "own_plan", "note")
_POLLS_BETWEEN_FULL_READS: Final = 10


class ReviewScreen(Screen):
    app = "review"

    def open(self, query: Mapping[str, str]) -> None:
        self.queue = Queue(self.visit)
        self.selected: str | None = None
        self.card: Card | None = None
        self.damage: str | None = None
        self.panel: str | None = None
        self.preview: Explained | None = None
        self.batch: list[Item] | None = None
        self.unticked: set[str] = set()
        self._polls = 0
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
            "close_panel": lambda command: self._open_panel(None, command.id),
            **{f"open_{name}": self._panel_opener(name) for name in PANELS},
        }

    def acts(self) -> dict[str, Act]:
        return {
            **dict.fromkeys(REVISION_COMMANDS, self._act_on_revision),
            **dict.fromkeys(_EDITORS, self._save),
            **dict.fromkeys(("propose", "clear_flags", "extend"), self._remedy),
            **dict.fromkeys(("approve_together", "send_together"), self._act_together),
            "run": self._run,
        }

    def refresh(self) -> bool:
        before, self._polls = self.queue.gist, self._polls + 1
        if self._polls % _POLLS_BETWEEN_FULL_READS == 0:
            self.queue.read_all()
        else:
            watched = [
                item
                for item in self.queue.items
                if item.group == "sending" or item.id == self.selected
            ]
            self.queue.read_again(*(item.ledgers for item in watched))
        changed = {gist[0] for gist in set(before) ^ set(self.queue.gist)}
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
            return self.draw("review/batch.html", items=self.batch, form=self.form("batch"))
        if self.card is None:
            return self.draw("review/empty.html", has_customers=bool(self.visit.customers()))
        case = self.card.case
        return self.draw(
            "review/card.html",
            card=self.card,
            form=self._panel_form(self.card),
            editors=_EDITORS,
            panels=PANELS,
            plan_days=editor.scheduled_loads(case) if self.panel else {},
            active=targets_text(self.say, case.customer.timeline.average_on(case.plan_day)),
        )

    def _show(self, identity: str | None) -> None:
        self.card = self.damage = self.panel = self.preview = self.batch = self.selected = None
        if identity is None:
            return
        self.visit.log("view_card", self.visit.customer(identity))
        try:
            self.card = read_card(self.visit, identity)
        except LedgerDamaged as damage:
            self.damage = refusal_on_screen(self.say, damage)
        self.selected = identity

    def _show_batch(self) -> None:
        self.visit.operator()
        self.queue.read_all()
        self._show(None)
        self.batch, self.unticked = self.queue.routine[:BATCH_SIZE], set()
        self.clear_form("batch")
        for item in self.batch:
            self.visit.log("view_message", item.ledgers)

    def _panel_opener(self, name: str) -> Look:
        return lambda command: self._open_panel(name, command.id)

    def _open_panel(self, name: str | None, identity: str) -> None:
        self.visit.operator()
        if identity != self.selected:
            self._show(identity)
        self.panel = name if self.card and name in self.card.offers else None
        self.preview = None
        self.clear_form(name)
        if self.card and self.panel in ("edit", "own_plan"):
            self._preview(
                Command(do="preview", id=identity, fields=dict(self._panel_form(self.card).initial))
            )

    def _panel_form(self, card: Card) -> Form:
        initial: dict[str, str] = {}
        if self.panel in ("edit", "own_plan"):
            initial = editor.starting_fields(
                card.case, card.tracked if self.panel == "edit" else None
            )
        elif self.panel == "reconcile" and card.tracked:
            initial = evidence_fields(card.tracked)
        elif self.panel == "hand_over":
            initial = {"channel": self.say("card.usual_channel")}
        elif self.panel == "clear_flags":
            initial = {
                "flags": " ".join(
                    flag.event for flag in card.case.customer.open_flags(card.case.today)
                )
            }
        return self.form(self.panel or "", initial, card.id)

    def _preview(self, command: Command) -> None:
        if self.card is None or self.panel not in _EDITORS or command.id != self.card.id:
            return  # a keystroke that arrived after its form had closed
        self.preview = None
        case, edited = self.card.case, self.card.tracked if self.panel == "edit" else None
        revision = editor.previewed(
            self.panel, case, edited, editor.choices_in(command, case, edited)
        )
        self.preview = Explained.of_revision(self.say, revision)

    def _save(self, command: Command, by: str) -> None:
        ledgers, reason = self.changing(command), command.text("reason")
        case = read_case(self.home, ledgers)
        edited = case.revision(command.id) if command.do == "edit" else None
        choices = editor.choices_in(command, case, edited)
        if edited:
            outcome = drafting.edit(self.home, command.id, choices, by, reason)
        elif command.do == "own_plan":
            outcome = drafting.own_plan(self.home, ledgers, choices, reason, by)
        else:
            outcome = drafting.own_note(self.home, ledgers, choices.wording or "", by)
        self.queue.read_again(ledgers)
        self._show(outcome.tracked.id)
        self.done("did.draft", changed=outcome.changed)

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
        moves_on = outcome.changed and command.do in _OPENS_THE_NEXT
        self._show(
            self.queue.first_of(following)
            if moves_on
            else _next_for_them(case, command.do, outcome).id
        )
        self.notice = outcome_notice(
            self, command.do, outcome, case.customer.authority.profile.name
        )

    def _remedy(self, command: Command, by: str) -> None:
        """Removes what stands in the way, if anything, and asks the pipeline again."""
        ledgers = self.changing(command)
        if command.do == "clear_flags":
            clear_flags(
                self.home, ledgers, command.text("reason"), by, seen=command.text("flags").split()
            )
        elif command.do == "extend":
            extend(self.home, ledgers, None, by)
        proposed = proposals.run(self.home, by, everyone=[ledgers]).proposed
        self.queue.read_again(ledgers)
        self._show(
            self.queue.first_of([item.id for item in self.queue.items if item.ledgers == ledgers])
        )
        self.done(
            f"card.did_{command.do}" if command.do != "propose" else _run_phrase(proposed),
            count=len(proposed),
        )

    def _act_together(self, command: Command, by: str) -> None:
        """Each by its own digest, so one that has changed is refused while the rest go ahead."""
        action = command.do.removesuffix("_together")
        names = {item.id: item.name for item in self.batch or ()}
        ticked = [identity for identity in names if command.text(identity)]
        self.unticked = set(names) - set(ticked)
        if not ticked:
            raise Refusal("nothing_ticked")
        count, problems = 0, []
        for identity in ticked:
            try:
                self.changing(Command(do=action, id=identity))
                count += STEPS[action](self.home, identity, by, "").changed
            except Refusal as refusal:
                problems.append(f"{names[identity]} · {refusal_on_screen(self.say, refusal)}")
        self._after_the_batch()
        text = "\n".join([self.say(f"batch.did_{action}", count=count), *problems])
        self.notice = Notice("problem" if problems else "done", text)

    def _after_the_batch(self) -> None:
        listed = self.batch or []
        self.queue.read_again(*(item.ledgers for item in listed))
        ids = {item.id for item in listed}
        self.batch = [item for item in self.queue.routine if item.id in ids]
        if not self.batch:
            self._show(self.queue.first_of([]))

    def _run(self, _: Command, by: str) -> None:
        self.visit.log("run")
        proposed = proposals.run(self.home, by).proposed
        self.queue.read_all()
        self._show(self.queue.first_of([] if proposed else [self.selected or ""]))
        self.done(_run_phrase(proposed), count=len(proposed))


def _next_for_them(case: Case, action: str, outcome: Outcome) -> Tracked:
    """After a roll-back, that is the note which tells the customer."""
    note = case.customer.revisions.open("note") if action == "rollback" else None
    return note or outcome.tracked


def _run_phrase(proposed: list[Tracked]) -> str:
    return "did.run" if proposed else "did.run_nothing"
