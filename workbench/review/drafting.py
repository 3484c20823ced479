"""The actions that make a new revision: an operator's own plan or note, edit and regenerate."""

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.adaptive import AdaptiveEvent, Choices, Revision, RevisionProposed
from workbench.case import Case, LockedCase, locked_case
from workbench.inputs import one_line, optional_line
from workbench.outbox.requests import cancellation
from workbench.review import compiler
from workbench.review.compiler import Order
from workbench.review.explanations import Explainer
from workbench.review.judgment import still_holds
from workbench.review.staleness import is_stale
from workbench.review.transitions import (
    Outcome,
    acting_on,
    committed,
    require_message,
    require_state,
)


def own_plan(home: Home, ledgers: Ledgers, choices: Choices, reason: str, by: str) -> Outcome:
    """Replaces the open plan. Numbers that are left out are the active targets'."""
    reason = one_line(reason, "reason")

    def order_for(case: Case) -> Order:
        return Order("operator", choices, reason, parent=case.customer.revisions.open("plan"))

    def repeat_in(case: Case) -> Tracked | None:
        return _repeated(case, case.customer.revisions.of_kind("plan"), order_for(case))

    def drafted(case: Case) -> Revision | None:
        return None if repeat_in(case) else compiler.chosen_plan(case, order_for(case))

    explanation = Explainer(home).prepare(ledgers, drafted)
    with locked_case(home, ledgers, by) as case:
        if repeated := repeat_in(case):
            return Outcome(repeated, changed=False)
        revision = compiler.chosen_plan(case, order_for(case))
        return propose(case, explanation.added_to(case, revision))


def own_note(home: Home, ledgers: Ledgers, text: str, by: str) -> Outcome:
    with locked_case(home, ledgers, by) as case:
        order = Order(
            "operator", Choices(wording=text), parent=case.customer.revisions.open("note")
        )
        if repeated := _repeated(case, case.customer.revisions.of_kind("note"), order):
            return Outcome(repeated, changed=False)
        return propose(case, compiler.note(case, order))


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

    def drafted(case: Case) -> Revision | None:
        tracked = case.revision(revision_id)
        return regenerated(case, tracked, reason) if tracked.is_open else None

    explanation = (explainer or Explainer(home)).prepare(home.owner_of(revision_id), drafted)
    with acting_on(home, revision_id, by) as (case, tracked):
        if successor := _successor_with(case, tracked, _kept_choices(case, tracked)):
            return Outcome(successor, changed=False)
        require_state(tracked, "regenerate")
        return propose(case, explanation.added_to(case, regenerated(case, tracked, reason)))


def choices_of(case: Case, tracked: Tracked) -> Choices:
    """The choices that would give this revision again, as the starting point of an edit."""
    revision = tracked.content
    choices = current_choices(case, _fitting_choices(case, revision))
    if (targets := revision.targets) is None:
        return choices
    # Fat is otherwise measured from the active targets, so that edits do not make it drift.
    fat_g = targets.fat_g if "fat_too_low" in revision.reasons else choices.fat_g
    return structs.replace(
        choices, energy_kcal=targets.energy_kcal, protein_g=targets.protein_g, fat_g=fat_g
    )


def current_choices(case: Case, choices: Choices) -> Choices:
    """Without the loads of days that have passed."""
    loads = {day: load for day, load in choices.loads.items() if day >= case.plan_day}
    return structs.replace(choices, loads=loads)


def edited(case: Case, tracked: Tracked, choices: Choices, reason: str | None = None) -> Revision:
    """What an edit would make. It writes nothing, so it is also the preview.

    It asks no model. A model's words last only while the plan and its wording are left alone.
    """
    require_state(tracked, "edit")
    require_message(tracked)
    order = _successor_order(case, tracked, choices, reason)
    revision = compiler.FROM_CHOICES[tracked.content.kind](case, order)
    words = tracked.content.model_words
    if words and choices.wording is None and compiler.is_same_plan(revision, tracked.content):
        return compiler.in_words(case, revision, words)
    return revision


def regenerated(case: Case, tracked: Tracked, reason: str | None = None) -> Revision:
    order = _successor_order(case, tracked, _kept_choices(case, tracked), reason)
    kind = tracked.content.kind
    if kind == "plan" and order.origin == "computed" and order.reissues is None:
        return compiler.computed_plan(case, order)
    return compiler.FROM_CHOICES[kind](case, order)


def propose(case: LockedCase, revision: Revision, *first: AdaptiveEvent) -> Outcome:
    """Records the revision, in one append with whatever must come first."""
    identity = compiler.revision_id(case, revision)
    replaced = case.customer.revisions.open(revision.kind)
    cancelled = cancellation(replaced, "replaced") if replaced else []
    return committed(
        case, identity, *first, *cancelled, RevisionProposed(revision=identity, content=revision)
    )


def _successor_order(case: Case, tracked: Tracked, choices: Choices, reason: str | None) -> Order:
    revision = tracked.content
    return Order(
        revision.origin,
        choices,
        optional_line(reason, "reason") or revision.reason,
        tracked,
        _still_reissues(case, tracked),
    )


def _still_reissues(case: Case, tracked: Tracked) -> Tracked | None:
    """The revision that this one reissues, unless that has arrived after all or no longer holds."""
    earlier = list(case.customer.revisions.earlier_issues(tracked))
    if not earlier or any(each.is_delivered for each in earlier):
        return None
    holds = tracked.content.kind != "plan" or case.customer.timeline.applies(
        earlier[0], case.plan_day
    )
    return earlier[0] if holds else None


def _kept_choices(case: Case, tracked: Tracked) -> Choices:
    """The pipeline's plan gets the pipeline's numbers again; an operator's own keeps theirs."""
    choices = _fitting_choices(case, tracked.content)
    if tracked.content.origin == "computed" and _still_reissues(case, tracked) is None:
        return Choices(wording=choices.wording, actions=choices.actions)
    return current_choices(case, choices)


def _fitting_choices(case: Case, revision: Revision) -> Choices:
    """Words that explained one judgment of the week would contradict another."""
    has_flipped = revision.report is not None and not still_holds(case, revision.report)
    return Choices() if has_flipped else revision.choices


def _successor_with(case: Case, tracked: Tracked, choices: Choices) -> Tracked | None:
    """The revision that this same request has made already."""
    if tracked.replaced_by is None:
        return None
    successor = case.revision(tracked.replaced_by)
    made = successor.content
    if successor.state == "replaced" or made.message is None:
        return None
    is_alike = made.origin == tracked.content.origin
    return successor if is_alike and made.choices == compiler.tidied(choices) else None


def _repeated(case: Case, earlier: list[Tracked], order: Order) -> Tracked | None:
    """The latest revision, if it came of this same order and still stands."""
    if not earlier:
        return None
    latest = earlier[-1]
    made = latest.content
    is_same = (made.origin, made.choices, made.reason) == (
        order.origin,
        compiler.tidied(order.choices),
        order.reason,
    )
    # The same note on another day is a new one, unless nobody knows whether the first arrived.
    is_recent = latest.content.candidate.as_of == case.today or not latest.is_delivered
    has_gone_out = latest.state == "closed" and latest.may_have_arrived and is_recent
    stands = latest.is_open or latest.state == "activated" or has_gone_out
    return latest if is_same and stands and not is_stale(case, latest) else None


def _says_the_same(one: Revision, other: Revision) -> bool:
    """A pin or a ban may leave the message as it was, and still matters to the next plan."""
    is_same_food = one.meal_plan == other.meal_plan
    return is_same_food and (one.message, one.targets) == (other.message, other.targets)
