"""What the actions and the outbox both need to know about a revision's delivery."""

from datetime import timedelta
from hashlib import sha256
from typing import Final, Literal

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import SendCancelled
from workbench.bridge_lock import bridge_is_running

Status = Literal["waiting", "sending", "cancelled", "delivered", "unknown"]

_LONGEST_FLIGHT: Final = timedelta(minutes=2)  # past any timeout that the settings allow


def status_of(home: Home, delivery: Delivery | None) -> Status | None:
    """A reservation with no outcome is unknown, unless a living bridge has only just made it."""
    if delivery is None:
        return None
    if delivery.state != "reserved":
        return delivery.state
    is_recent = home.clock() - delivery.last.recorded_at < _LONGEST_FLIGHT
    return "sending" if is_recent and bridge_is_running(home) else "unknown"


def is_waiting(tracked: Tracked) -> bool:
    """Whether a send has been requested, and the bridge has yet to reserve it."""
    return tracked.delivery is not None and tracked.delivery.state == "waiting"


def cancellation(tracked: Tracked, cause: str) -> list[SendCancelled]:
    """The event that ends a waiting request, if there is one, to record with whatever ends it."""
    return [SendCancelled(revision=tracked.id, cause=cause)] if is_waiting(tracked) else []


def body_digest(text: str) -> str:
    """What a reservation or a receipt keeps of the message that it is for."""
    return sha256(text.encode()).hexdigest()
