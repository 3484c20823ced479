"""What an operator may say of a delivery that is unknown. Nothing here ever sends again."""

from typing import Final

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import HandedOver, RevisionActivated, SendAbandoned, SendReconciled
from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.case import LockedCase
from workbench.outbox.requests import body_digest
from workbench.outbox.status import status_of

_LOST_ATTEMPT: Final = "restored"  # its reservation was made after the backup
_LOST_CHANNEL: Final = "by hand"


class Evidence(Value):
    """Where the operator saw the message. An attempt or digest that is given must match too."""

    destination: Destination
    message_id: int
    attempt: str | None = None
    body_digest: str | None = None


def require_unknown(case: LockedCase, tracked: Tracked) -> Delivery:
    status = status_of(case.home, tracked.delivery)
    if status != "unknown" or tracked.delivery is None:
        raise Refusal("delivery_not_unknown", revision=tracked.id, status=status or "none")
    return tracked.delivery


def reconcile(case: LockedCase, tracked: Tracked, evidence: Evidence, reason: str | None) -> bool:
    """Records that the message did arrive. Returns False for a repeat of the same evidence."""
    if _is_at(tracked, evidence):
        return False
    delivery = require_unknown(case, tracked)
    receipt = SendReconciled(
        revision=tracked.id,
        reason=reason,
        attempt=delivery.reservation.attempt if delivery.reservation else _LOST_ATTEMPT,
        destination=evidence.destination,
        body_digest=body_digest(tracked.content.message or ""),
        message_id=evidence.message_id,
    )
    _require_match(case, delivery, receipt, evidence)
    case.record(*_lost_activation(case, tracked), receipt)
    return True


def recalled_evidence(delivery: Delivery) -> Evidence | None:
    """That of a receipt which a restore set aside."""
    if delivery.destination is None or delivery.recalled_id is None:
        return None
    return Evidence(destination=delivery.destination, message_id=delivery.recalled_id)


def may_have_been_handed_over(delivery: Delivery) -> bool:
    """Whether a restore left it unknown, with no sign that the bot sent it."""
    return delivery.cause == "restored" and not (delivery.reservation or delivery.recalled_id)


def confirm_hand_over(case: LockedCase, tracked: Tracked, reason: str | None) -> bool:
    """Records again a hand-over that a restore lost. Returns False for a repeat."""
    if tracked.delivery and tracked.is_delivered and tracked.delivery.channel:
        return False
    if not may_have_been_handed_over(require_unknown(case, tracked)):
        raise Refusal("sent_by_the_bot", revision=tracked.id)
    digest = body_digest(tracked.content.message or "")
    again = HandedOver(
        revision=tracked.id, reason=reason, channel=_LOST_CHANNEL, body_digest=digest
    )
    case.record(*_lost_activation(case, tracked), again)
    return True


def abandon(case: LockedCase, tracked: Tracked, reason: str) -> bool:
    """The delivery stays unknown in the audit, and leaves the queue."""
    if tracked.delivery and tracked.delivery.is_abandoned:
        return False
    require_unknown(case, tracked)
    case.record(SendAbandoned(revision=tracked.id, reason=reason))
    return True


def _require_match(
    case: LockedCase, delivery: Delivery, receipt: SendReconciled, evidence: Evidence
) -> None:
    is_taken = any(_is_at(other, evidence) for other in case.customer.revisions)
    meant = delivery.destination
    matches = {
        "chat": meant is not None and evidence.destination.chat_id == meant.chat_id,
        "topic": meant is None or evidence.destination.topic_id == meant.topic_id,
        "message_id": 0 < evidence.message_id < 2**53 and not is_taken,
        "attempt": evidence.attempt in (None, receipt.attempt),
        "body_digest": evidence.body_digest in (None, receipt.body_digest),
    }
    if wrong := tuple(part for part, is_right in matches.items() if not is_right):
        raise Refusal("evidence_mismatch", revision=receipt.revision, parts=wrong)


def _lost_activation(case: LockedCase, tracked: Tracked) -> list[RevisionActivated]:
    """A restore can lose the send that activated a plan. If it arrived, they follow it."""
    is_next = tracked.content.pins.replaces == case.active and not tracked.reissued_as
    if tracked.was_never_activated and is_next and "activation" in case.practice.features:
        return [RevisionActivated(revision=tracked.id, activates_on=case.plan_day)]
    return []


def _is_at(tracked: Tracked, evidence: Evidence) -> bool:
    delivery = tracked.delivery
    place = (evidence.destination, evidence.message_id)
    return delivery is not None and (delivery.destination, delivery.message_id) == place
