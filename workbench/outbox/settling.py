"""What an operator may say of a delivery that is unknown. Nothing here ever sends again."""

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import SendAbandoned, SendReconciled, SendReserved
from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.case import LockedCase
from workbench.outbox.status import status_of


class Evidence(Value):
    """Where the operator saw the message. An attempt or digest that is given must match too."""

    destination: Destination
    message_id: int
    attempt: str | None = None
    body_digest: str | None = None


def require_unknown(case: LockedCase, tracked: Tracked) -> SendReserved:
    status = status_of(case.home, tracked.delivery)
    if status != "unknown" or tracked.delivery is None or tracked.delivery.reservation is None:
        raise Refusal("delivery_not_unknown", revision=tracked.id, status=status or "none")
    return tracked.delivery.reservation


def reconcile(case: LockedCase, tracked: Tracked, evidence: Evidence, reason: str | None) -> bool:
    """Records that the message did arrive. Returns False for a repeat of the same evidence."""
    if _is_at(tracked, evidence):
        return False
    reservation = require_unknown(case, tracked)
    _require_match(case, reservation, evidence)
    receipt = SendReconciled(
        revision=tracked.id,
        reason=reason,
        attempt=reservation.attempt,
        destination=reservation.destination,
        body_digest=reservation.body_digest,
        message_id=evidence.message_id,
    )
    case.record(receipt)
    return True


def abandon(case: LockedCase, tracked: Tracked, reason: str) -> bool:
    """The delivery stays unknown in the audit, and leaves the queue."""
    if tracked.delivery and tracked.delivery.is_abandoned:
        return False
    require_unknown(case, tracked)
    case.record(SendAbandoned(revision=tracked.id, reason=reason))
    return True


def _require_match(case: LockedCase, reservation: SendReserved, evidence: Evidence) -> None:
    is_taken = any(_is_at(other, evidence) for other in case.customer.revisions)
    matches = {
        "chat": evidence.destination.chat_id == reservation.destination.chat_id,
        "topic": evidence.destination.topic_id == reservation.destination.topic_id,
        "message_id": 0 < evidence.message_id < 2**53 and not is_taken,
        "attempt": evidence.attempt in (None, reservation.attempt),
        "body_digest": evidence.body_digest in (None, reservation.body_digest),
    }
    if wrong := tuple(part for part, is_right in matches.items() if not is_right):
        raise Refusal("evidence_mismatch", revision=reservation.revision, parts=wrong)


def _is_at(tracked: Tracked, evidence: Evidence) -> bool:
    delivery = tracked.delivery
    place = (evidence.destination, evidence.message_id)
    return delivery is not None and (delivery.destination, delivery.message_id) == place
