"""Asking for a send, and taking the request back. Screens do this; only the bridge sends."""

from datetime import date
from hashlib import sha256

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import SendCancelled, SendRequested
from workbench.case import LockedCase
from workbench.outbox import bell


def body_digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def is_waiting(tracked: Tracked) -> bool:
    return tracked.delivery is not None and tracked.delivery.state == "waiting"


def request(
    case: LockedCase, tracked: Tracked, activates_on: date | None, reason: str | None
) -> None:
    """Asks for a send to the destination that the revision was approved for."""
    destination = tracked.content.pins.destination
    if destination is None:
        raise ValueError("a revision without a destination can only be handed over")
    # The bell first: one that rings for nothing is harmless, and a request without one would wait.
    bell.ring(case.home, case.customer.ledgers)
    bell.ring_for_cards(case)
    case.record(
        SendRequested(
            revision=tracked.id, reason=reason, destination=destination, activates_on=activates_on
        )
    )


def cancellation(tracked: Tracked, cause: str) -> list[SendCancelled]:
    """The event that ends a waiting request, if there is one, to record with whatever ends it."""
    return [SendCancelled(revision=tracked.id, cause=cause)] if is_waiting(tracked) else []
