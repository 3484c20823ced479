"""The table of transitions, and the frame that every action on a revision runs in.

An action opens with `acting_on`, returns at once if it is a repeat, states what it requires, and
ends with `committed` or, if it has made a new revision, with `propose`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

from pipelines.history.revisions import OPEN, State, Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import AdaptiveEvent, Revision, RevisionProposed
from pipelines.records.findings import Refusal
from workbench.bells import CARDS
from workbench.case import Case, LockedCase, locked_case
from workbench.review.blocking import as_findings
from workbench.review.compiler import orders
from workbench.review.delivery import cancellation

Action = Literal[
    "edit",
    "regenerate",
    "hold",
    "release",
    "reject",
    "approve",
    "activate",
    "send",
    "hand_over",
    "rollback",
]

ALLOWED_FROM: Final[dict[Action, tuple[State, ...]]] = {
    "edit": OPEN,
    "regenerate": OPEN,
    "hold": ("proposed", "approved"),
    "release": ("held",),
    "reject": OPEN,
    "approve": ("proposed",),
    "activate": ("approved",),
    "send": ("approved", "activated"),
    "hand_over": ("approved", "activated"),
    "rollback": ("activated",),
}


class WrongState(Refusal):
    """The revision is not where the action starts from. It says who left it where it is."""


class Blocked(Refusal):
    """A gate fails now, or the revision is stale."""


@dataclass(frozen=True)
class Outcome:
    """The revision after an action. A repeat, or the loser of a race, has changed nothing."""

    tracked: Tracked
    changed: bool


@contextmanager
def acting_on(
    home: Home, revision_id: str, by: str, *, with_practice: bool = False
) -> Iterator[tuple[LockedCase, Tracked]]:
    """The revision and its customer, read afresh under the customer's lock."""
    with locked_case(home, home.owner_of(revision_id), by, with_practice=with_practice) as case:
        yield case, case.revision(revision_id)


def require_state(tracked: Tracked, action: Action) -> None:
    if tracked.state not in ALLOWED_FROM[action]:
        raise WrongState(
            "wrong_state",
            action=action,
            revision=tracked.id,
            state=tracked.state,
            by=tracked.state_set.by,
            moment=tracked.state_set.recorded_at,
            successor=tracked.replaced_by,
        )


def require_message(tracked: Tracked) -> str:
    """Only a plan without targets has none."""
    if tracked.content.message is None:
        raise Refusal("plan_has_no_targets", revision=tracked.id)
    return tracked.content.message


def require_clear(tracked: Tracked, action: Action, causes: Iterable[str]) -> None:
    """Refuses the action if anything blocks it, and names all that does."""
    if findings := as_findings(causes):
        raise Blocked("revision_blocked", action=action, revision=tracked.id).because(findings)


def activation_day(case: Case, tracked: Tracked) -> date | None:
    """Today or D+1, never an earlier day. None if there are no targets still to activate."""
    return case.plan_day if tracked.content.targets and tracked.state == "approved" else None


def propose(case: LockedCase, revision: Revision, *first: AdaptiveEvent) -> Outcome:
    """Records a new revision in place of the open one of its kind, in one append with `first`."""
    identity = orders.revision_id(case, revision)
    replaced = case.customer.revisions.open(revision.kind)
    cancelled = cancellation(replaced, "replaced") if replaced else []
    proposed = RevisionProposed(revision=identity, content=revision)
    return committed(case, identity, *first, *cancelled, proposed)


def committed(case: LockedCase, revision_id: str, *events: AdaptiveEvent) -> Outcome:
    """Records the events in one append, and tells the review topic that a card may be due."""
    if case.practice.review_topic:
        CARDS.ring(case.home, case.customer.ledgers.id)
    case.record(*events)
    return Outcome(case.reread().revision(revision_id), changed=True)
