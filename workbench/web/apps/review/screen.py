"""The Review page: what each act does to the practice, and which card opens after it."""

from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.records.findings import Refusal
from workbench.agenda import outages
from workbench.case import Case, read_case
from workbench.diary.flags import clear_flags
from workbench.queue import notices
from workbench.review.actions import opinions, revising
from workbench.review.actions.foods import FoodRequest, change_foods
from workbench.review.explanations import Explainer
from workbench.review.run import proposals
from workbench.review.transitions import Outcome
from workbench.roster.standing import extend
from workbench.web.apps.review import editor
from workbench.web.apps.review.browsing import QueueBrowser, notice_name
from workbench.web.apps.review.card import read_card
from workbench.web.apps.review.opinions import Seen, answer_in_background
from workbench.web.apps.review.panels import EDITORS
from workbench.web.apps.revision_commands import (
    REVISION_COMMANDS,
    carry_out,
    outcome_notice,
)
from workbench.web.page.screen import Act, Command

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


class ReviewScreen(QueueBrowser):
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

    def _save(self, command: Command, by: str) -> None:
        ledgers, reason = self.changing(command), command.text("reason")
        case = read_case(self.home, ledgers)
        edited = case.revision(command.id) if command.do == "edit" else None
        choices = editor.choices_in(command.fields, case, edited)
        if edited:
            outcome = revising.edit(self.home, command.id, choices, by, reason)
        elif command.do == "own_plan":
            self._require_plans_unchanged(case)
            outcome = revising.own_plan(self.home, ledgers, choices, reason, by)
        else:
            outcome = revising.own_note(self.home, ledgers, choices.wording or "", by)
        self.queue.read_again(ledgers)
        self.show(outcome.tracked.id)
        self.done("did.draft", changed=outcome.changed)

    def _change_foods(self, command: Command, by: str) -> None:
        ledgers = self.changing(command)
        outcome = change_foods(self.home, command.id, command.read(FoodRequest), by)
        self.queue.read_again(ledgers)
        self.show(outcome.tracked.id)
        self.changed_foods = True
        self.done("meals_card.changed", changed=outcome.changed)

    def _ask_for_opinion(self, command: Command, by: str) -> None:
        ledgers, seen = self.changing(command), command.read(Seen).seen
        opinions.request(self.home, command.id, by, self.say.language, seen)
        self.queue.read_again(ledgers)
        self.show(command.id)
        answer_in_background(self.home, [ledgers])

    def _adopt_opinion(self, command: Command, by: str) -> None:
        ledgers, shown = self.changing(command), command.id
        try:
            outcome = opinions.adopt(self.home, command.id, by, command.read(Seen).seen)
            shown = outcome.tracked.id
        finally:
            self.queue.read_again(ledgers)
            self.show(shown)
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
                self.show(command.id)
            raise
        self.queue.read_again(ledgers)
        case = read_case(self.home, ledgers)
        if outcome.changed and command.do in _OPENS_THE_NEXT:
            self.show_first(following)
        else:
            self.show(_next_for_them(case, command.do, outcome).id)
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
            if self.card and self.card.ledgers == ledgers:
                self.show_first([self.selected or ""])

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
        self.show_first(theirs)
        phrase = _run_phrase(proposed) if command.do == "propose" else f"card.did_{command.do}"
        self.done(phrase, count=len(proposed))
        self._answer_requests_of(proposed)

    def _act_together(self, command: Command, by: str) -> None:
        if (batch := self.batch) is None:
            raise Refusal("nothing_ticked")
        self.ticks.note(command.fields)
        notice = batch.act(self.visit, command.do.removesuffix("_together"), command, by)
        self.queue.read_again(*(item.ledgers for item in batch.items))
        batch.keep_only(self.queue.routine)
        if not batch.items:
            self.show_first([])
        self.notice = notice

    def _dismiss(self, command: Command, _: str) -> None:
        ledgers, following = self.changing(command), self.queue.after(command.id)
        changed = notices.dismiss(self.home, ledgers, notice_name(command.id))
        self.queue.read_again(ledgers)
        self.show_first(following)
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
        self.show_first([] if proposed else [self.selected or ""])
        phrase = "did.run_unfinished" if run.put_off else _run_phrase(proposed)
        self.done(phrase, count=len(proposed), left=len(run.put_off))
        self._answer_requests_of(proposed)

    def _answer_requests_of(self, proposed: list[Tracked]) -> None:
        asked = (each.id for each in proposed if each.unanswered_request)
        answer_in_background(self.home, [self.home.owner_of(each) for each in asked])


def _next_for_them(case: Case, action: str, outcome: Outcome) -> Tracked:
    """After a roll-back, that is the note which tells the customer."""
    note = case.customer.revisions.open("note") if action == "rollback" else None
    return note or outcome.tracked


def _latest_plan(case: Case) -> list[tuple[str, str]]:
    return [(each.id, each.state) for each in case.customer.revisions.of_kind("plan")[-1:]]


def _run_phrase(proposed: list[Tracked]) -> str:
    return "did.run" if proposed else "did.run_nothing"
