"""Makes a note: a message that changes no targets."""

from pipelines.records.adaptive import Revision
from pipelines.records.findings import Refusal
from pipelines.records.targets import Macros
from workbench.case import Case
from workbench.prose.grounding import Facts
from workbench.review.compiler.orders import Order, Verdict, blank_revision, tidied, worded
from workbench.wording.messages.plan import rollback_message


def note(case: Case, order: Order) -> Revision:
    """The operator's words or, after a roll-back, the targets that apply again."""
    wording = tidied(order.choices).wording
    active = _active_targets(case)
    unverified = unverified_outside_a_plan(case, wording or "")
    if order.origin == "rollback" and active:
        untold = case.customer.untold(case.today)
        was_told = untold is not None and untold.plan.state == "rolled_back"
        message = rollback_message(case.customer.authority.profile, active, was_told, wording)
    elif wording:
        message = wording
    else:
        raise Refusal("text_missing", field="note")
    blank = blank_revision(case, "note", order, Verdict())
    return worded(blank, message, unverified)


def unverified_outside_a_plan(case: Case, wording: str) -> list[str]:
    """The numbers that match no fact. Other targets than the active ones are refused outright."""
    facts = Facts(case.candidate, _active_targets(case), replaced=None, until=None)
    unverified = facts.unverified(wording)
    if other_targets := tuple(each.text for each in unverified if facts.reads_as_a_target(each)):
        raise Refusal("note_states_other_targets", numbers=other_targets)
    return [each.text for each in unverified]


def _active_targets(case: Case) -> Macros | None:
    overlay = case.customer.timeline.overlay_on(case.plan_day)
    return overlay.targets if overlay else case.active
