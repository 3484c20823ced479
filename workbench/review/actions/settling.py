"""What an operator may say of a delivery that is unknown. Nothing here ever sends again."""

from typing import Final

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import (
    AdaptiveEvent,
    HandedOver,
    RevisionActivated,
    SendAbandoned,
    SendReconciled,
)
from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import LARGEST_ID
from workbench.case import LockedCase
from workbench.inputs import one_line, optional_line
from workbench.review.delivery import body_digest, status_of
from workbench.review.transitions import Outcome, acting_on

# These stand in for what was recorded after a backup, and so was lost when it was restored.
_LOST_ATTEMPT: Final = "restored"
_LOST_CHANNEL: Final = "by hand"


class Evidence(Value):
    """Where the operator saw the message. An attempt or digest that is given must match too."""

    destination: Destination
    message_id: int
    attempt: str | None = None
    body_digest: str | None = None


def reconcile(
    home: Home, revision_id: str, evidence: Evidence, by: str, reason: str | None = None
) -> Outcome:
    """Records that the message did arrive, if the evidence fits what was sent."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        if _is_at(tracked, evidence):
            return Outcome(tracked, changed=False)
        delivery = require_unknown(case, tracked)
        receipt = SendReconciled(
            revision=revision_id,
            reason=reason,
            attempt=delivery.reservation.attempt if delivery.reservation else _LOST_ATTEMPT,
            destination=evidence.destination,
            body_digest=body_digest(tracked.content.message or ""),
            message_id=evidence.message_id,
        )
        _require_match(case, delivery, receipt, evidence)
        return _settled(case, revision_id, *_lost_activation(case, tracked), receipt)


def confirm_hand_over(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Records again a hand-over that a restore lost."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        if tracked.delivery and tracked.is_delivered and tracked.delivery.channel:
            return Outcome(tracked, changed=False)
        if not may_have_been_handed_over(require_unknown(case, tracked)):
            raise Refusal("sent_by_the_bot", revision=revision_id)
        again = HandedOver(
            revision=revision_id,
            reason=reason,
            channel=_LOST_CHANNEL,
            body_digest=body_digest(tracked.content.message or ""),
        )
        return _settled(case, revision_id, *_lost_activation(case, tracked), again)


def abandon(home: Home, revision_id: str, by: str, reason: str) -> Outcome:
    """The delivery stays unknown in the audit, and leaves the queue."""
    abandoned = SendAbandoned(revision=revision_id, reason=one_line(reason, "reason"))
    with acting_on(home, revision_id, by) as (case, tracked):
        if tracked.delivery and tracked.delivery.is_abandoned:
            return Outcome(tracked, changed=False)
        require_unknown(case, tracked)
        return _settled(case, revision_id, abandoned)


def require_unknown(case: LockedCase, tracked: Tracked) -> Delivery:
    status = status_of(case.home, tracked.delivery)
    if status != "unknown" or tracked.delivery is None:
        raise Refusal("delivery_not_unknown", revision=tracked.id, status=status or "none")
    return tracked.delivery


def recalled_evidence(delivery: Delivery) -> Evidence | None:
    """Where the message is, according to a receipt that a restore set aside."""
    if delivery.destination is None or delivery.recalled_id is None:
        return None
    return Evidence(destination=delivery.destination, message_id=delivery.recalled_id)


def may_have_been_handed_over(delivery: Delivery) -> bool:
    """Whether a restore left it unknown, with no sign that the bot sent it."""
    return delivery.cause == "restored" and not (delivery.reservation or delivery.recalled_id)


def _settled(case: LockedCase, revision_id: str, *events: AdaptiveEvent) -> Outcome:
    """Unlike `committed`, it rings for no card: nothing is left to decide."""
    case.record(*events)
    return Outcome(case.reread().revision(revision_id), changed=True)


def _require_match(
    case: LockedCase, delivery: Delivery, receipt: SendReconciled, evidence: Evidence
) -> None:
    is_taken = any(_is_at(other, evidence) for other in case.customer.revisions)
    meant = delivery.destination
    matches = {
        "chat": meant is not None and evidence.destination.chat_id == meant.chat_id,
        "topic": meant is None or evidence.destination.topic_id == meant.topic_id,
        "message_id": 0 < evidence.message_id < LARGEST_ID and not is_taken,
        "attempt": evidence.attempt in (None, receipt.attempt),
        "body_digest": evidence.body_digest in (None, receipt.body_digest),
    }
    if wrong := tuple(part for part, is_right in matches.items() if not is_right):
        raise Refusal("evidence_mismatch", revision=receipt.revision, parts=wrong)


def _lost_activation(case: LockedCase, tracked: Tracked) -> list[RevisionActivated]:
    """A restore can lose the send that activated a plan. If it arrived, the customer follows it."""
    is_next = tracked.content.pins.replaces == case.active and not tracked.reissued_as
    if tracked.was_never_activated and is_next and "activation" in case.practice.features:
        return [RevisionActivated(revision=tracked.id, activates_on=case.plan_day)]
    return []


def _is_at(tracked: Tracked, evidence: Evidence) -> bool:
    delivery = tracked.delivery
    place = (evidence.destination, evidence.message_id)
    return delivery is not None and (delivery.destination, delivery.message_id) == place
