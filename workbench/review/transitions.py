"""The table of transitions, and the frame that every action on a revision runs in."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Final, Literal

from pipelines.history.revisions import OPEN, State, Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.findings import Finding, Refusal
from workbench.case import LockedCase, locked_case
from workbench.outbox.bell import ring_for_cards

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
    """Takes the lock, verifies the ledgers and reloads live authority."""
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


def require_message(tracked: Tracked) -> None:
    if tracked.content.message is None:
        raise Refusal("plan_has_no_targets", revision=tracked.id)


def require_clear(tracked: Tracked, action: Action, blocks: Iterable[Finding]) -> None:
    if found := list(blocks):
        raise Blocked("revision_blocked", action=action, revision=tracked.id).because(found)


def committed(case: LockedCase, revision_id: str, *events: AdaptiveEvent) -> Outcome:
    ring_for_cards(case)
    case.record(*events)
    return outcome_of(case, revision_id, changed=True)


def outcome_of(case: LockedCase, revision_id: str, *, changed: bool) -> Outcome:
    return Outcome(case.reread().revision(revision_id), changed)
