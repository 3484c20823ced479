"""The revision that takes the place of an earlier one: edited, or made again from today's data."""

from collections.abc import Callable
from typing import Final

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Choices, Kind, Revision
from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.inputs import optional_line
from workbench.review.compiler.notes import note
from workbench.review.compiler.orders import Order
from workbench.review.compiler.plans import chosen_plan, computed_plan
from workbench.review.compiler.reports import report
from workbench.review.week_judgment import still_holds

# What makes each kind from a person's choices.
FROM_CHOICES: Final[dict[Kind, Callable[[Case, Order], Revision]]] = {
    "plan": chosen_plan,
    "note": note,
    "report": report,
}


def choices_of(case: Case, tracked: Tracked) -> Choices:
    """The choices that would give this revision again, as the starting point of an edit."""
    revision = tracked.content
    choices = _current_choices(case, _fitting_choices(case, revision))
    if (targets := revision.targets) is None:
        return choices
    # Fat is otherwise measured from the active targets, so that edits do not make it drift.
    fat_g = targets.fat_g if "fat_too_low" in revision.reasons else choices.fat_g
    return structs.replace(
        choices, energy_kcal=targets.energy_kcal, protein_g=targets.protein_g, fat_g=fat_g
    )


def regenerated(case: Case, tracked: Tracked, reason: str | None = None) -> Revision:
    """The revision made again from today's data, with whatever `kept_choices` keeps."""
    order = successor_order(case, tracked, kept_choices(case, tracked), reason)
    kind = tracked.content.kind
    if kind == "plan" and order.origin == "computed" and order.reissues is None:
        return computed_plan(case, order)
    return FROM_CHOICES[kind](case, order)


def refreshed(case: Case, stale: Tracked) -> Revision | None:
    """`regenerated` for `run`, or None if it is refused: the stale one stays for an operator."""
    try:
        return regenerated(case, stale)
    except Refusal:
        return None


def kept_choices(case: Case, tracked: Tracked) -> Choices:
    """The pipeline's plan gets the pipeline's numbers again; an operator's own keeps theirs."""
    choices = _fitting_choices(case, tracked.content)
    if tracked.content.origin == "computed" and _still_reissues(case, tracked) is None:
        return Choices(wording=choices.wording, actions=choices.actions)
    return _current_choices(case, choices)


def successor_order(case: Case, tracked: Tracked, choices: Choices, reason: str | None) -> Order:
    revision = tracked.content
    reason = optional_line(reason, "reason") or revision.reason
    reissues = _still_reissues(case, tracked)
    return Order(revision.origin, choices, reason, parent=tracked, reissues=reissues)


def _still_reissues(case: Case, tracked: Tracked) -> Tracked | None:
    """The revision that this one reissues, unless that has arrived after all or no longer holds."""
    earlier = list(case.customer.revisions.earlier_issues(tracked))
    if not earlier or any(each.is_delivered for each in earlier):
        return None
    is_a_plan = tracked.content.kind == "plan"
    holds = not is_a_plan or case.customer.timeline.applies(earlier[0], case.plan_day)
    return earlier[0] if holds else None


def _fitting_choices(case: Case, revision: Revision) -> Choices:
    """Words that explained one judgment of the week would contradict another."""
    has_flipped = revision.report is not None and not still_holds(case, revision.report)
    return Choices() if has_flipped else revision.choices


def _current_choices(case: Case, choices: Choices) -> Choices:
    """Without the loads of days that have passed."""
    loads = {day: load for day, load in choices.loads.items() if day >= case.plan_day}
    return structs.replace(choices, loads=loads)
