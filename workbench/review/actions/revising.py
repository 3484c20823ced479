"""The actions that make a new revision: an operator's own plan or note, edit and regenerate."""

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.adaptive import Choices, Kind, Revision
from workbench.case import Case, locked_case
from workbench.inputs import one_line
from workbench.review.compiler import notes, orders, plans
from workbench.review.compiler.orders import Order
from workbench.review.compiler.successors import (
    FROM_CHOICES,
    kept_choices,
    regenerated,
    successor_order,
)
from workbench.review.explanations import Explainer
from workbench.review.staleness import is_stale
from workbench.review.transitions import Outcome, acting_on, propose, require_message, require_state


def own_plan(home: Home, ledgers: Ledgers, choices: Choices, reason: str, by: str) -> Outcome:
    """Replaces the open plan. Numbers that are left out are the active targets'."""
    reason = one_line(reason, "reason")

    def order_for(case: Case) -> Order:
        return Order("operator", choices, reason, parent=case.customer.revisions.open("plan"))

    def repeat_in(case: Case) -> Tracked | None:
        return _repeated(case, "plan", order_for(case))

    def preview_of(case: Case) -> Revision | None:
        return None if repeat_in(case) else plans.chosen_plan(case, order_for(case))

    explanation = Explainer(home).prepare(ledgers, preview_of)
    with locked_case(home, ledgers, by) as case:
        if repeated := repeat_in(case):
            return Outcome(repeated, changed=False)
        revision = plans.chosen_plan(case, order_for(case))
        return propose(case, explanation.added_to(case, revision))


def own_note(home: Home, ledgers: Ledgers, text: str, by: str) -> Outcome:
    """Replaces the open note."""
    with locked_case(home, ledgers, by) as case:
        replaced = case.customer.revisions.open("note")
        order = Order("operator", Choices(wording=text), parent=replaced)
        if repeated := _repeated(case, "note", order):
            return Outcome(repeated, changed=False)
        return propose(case, notes.note(case, order))


def edit(
    home: Home, revision_id: str, choices: Choices, by: str, reason: str | None = None
) -> Outcome:
    """A new revision with these choices, which start out as `choices_of` the old one.

    The old one is replaced, and its approval with it.
    """
    with acting_on(home, revision_id, by) as (case, tracked):
        if successor := _successor_with(case, tracked, choices):
            return Outcome(successor, changed=False)
        revision = edited(case, tracked, choices, reason)
        if _says_the_same(revision, tracked.content) and not is_stale(case, tracked):
            return Outcome(tracked, changed=False)
        return propose(case, revision)


def regenerate(
    home: Home,
    revision_id: str,
    by: str,
    reason: str | None = None,
    explainer: Explainer | None = None,
) -> Outcome:
    """A new revision from today's data, in the operator's wording if there was any."""

    def preview_of(case: Case) -> Revision | None:
        tracked = case.revision(revision_id)
        return regenerated(case, tracked, reason) if tracked.is_open else None

    explanation = (explainer or Explainer(home)).prepare(home.owner_of(revision_id), preview_of)
    with acting_on(home, revision_id, by) as (case, tracked):
        if successor := _successor_with(case, tracked, kept_choices(case, tracked)):
            return Outcome(successor, changed=False)
        require_state(tracked, "regenerate")
        return propose(case, explanation.added_to(case, regenerated(case, tracked, reason)))


def edited(case: Case, tracked: Tracked, choices: Choices, reason: str | None = None) -> Revision:
    """What an edit would make. It writes nothing, so it is also the preview.

    It asks no model. A model's words last only while the plan and its wording are left alone.
    """
    require_state(tracked, "edit")
    require_message(tracked)
    order = successor_order(case, tracked, choices, reason)
    revision = FROM_CHOICES[tracked.content.kind](case, order)
    words = tracked.content.model_words
    if words and choices.wording is None and plans.is_same_plan(revision, tracked.content):
        return plans.in_words(case, revision, words)
    return revision


def _successor_with(case: Case, tracked: Tracked, choices: Choices) -> Tracked | None:
    """The revision that this same request has made already."""
    if tracked.replaced_by is None:
        return None
    successor = case.revision(tracked.replaced_by)
    made = successor.content
    if successor.state == "replaced" or made.message is None:
        return None
    is_alike = made.origin == tracked.content.origin
    return successor if is_alike and made.choices == orders.tidied(choices) else None


def _repeated(case: Case, kind: Kind, order: Order) -> Tracked | None:
    """The latest revision of that kind, if it came of this same order and still stands."""
    if not (earlier := case.customer.revisions.of_kind(kind)):
        return None
    latest = earlier[-1]
    made = latest.content
    is_same_order = (made.origin, made.reason) == (order.origin, order.reason)
    is_same = is_same_order and made.choices == orders.tidied(order.choices)
    # The same note on another day is a new one, unless nobody knows whether the first arrived.
    is_recent = made.candidate.as_of == case.today or not latest.is_delivered
    has_gone_out = latest.state == "closed" and latest.may_have_arrived and is_recent
    stands = latest.is_open or latest.state == "activated" or has_gone_out
    return latest if is_same and stands and not is_stale(case, latest) else None


def _says_the_same(one: Revision, other: Revision) -> bool:
    """A pin or a ban may leave the message as it was, and still matters to the next plan."""
    is_same_food = one.meal_plan == other.meal_plan
    return is_same_food and (one.message, one.targets) == (other.message, other.targets)
