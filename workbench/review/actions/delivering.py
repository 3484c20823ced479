"""Getting an approved revision to the customer: by the bot, by hand, or as a new issue."""

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import HandedOver, SendRequested
from pipelines.records.findings import Refusal
from workbench.bells import REQUESTS
from workbench.case import LockedCase
from workbench.inputs import one_line, optional_line
from workbench.practice.features import require_feature
from workbench.review.actions.settling import require_unknown
from workbench.review.blocking import blocking_causes, telegram_causes
from workbench.review.compiler.orders import Order
from workbench.review.compiler.successors import FROM_CHOICES, choices_of
from workbench.review.delivery import body_digest, cancellation, is_waiting, status_of
from workbench.review.transitions import (
    Outcome,
    acting_on,
    activation_day,
    committed,
    propose,
    require_clear,
    require_message,
    require_state,
)


def send(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Records a request for the bridge, and activates the plan in the same row if need be."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if is_waiting(tracked) or tracked.may_have_arrived:
            return Outcome(tracked, changed=False)
        require_message(tracked)
        require_state(tracked, "send")
        require_feature(case.practice, "delivery")
        require_clear(tracked, "send", [*telegram_causes(case), *blocking_causes(case, tracked)])
        if (destination := tracked.content.pins.destination) is None:
            raise ValueError("a revision without a destination can only be handed over")
        requested = SendRequested(
            revision=revision_id,
            reason=reason,
            destination=destination,
            activates_on=activation_day(case, tracked),
        )
        # The bell first: ringing for nothing is harmless, but a request without a bell would wait.
        REQUESTS.ring(home, case.customer.ledgers.id)
        return committed(case, revision_id, requested)


def hand_over(
    home: Home, revision_id: str, channel: str, by: str, reason: str | None = None
) -> Outcome:
    """Records that the operator is delivering it. The outcome holds the text for them to copy."""
    channel, reason = one_line(channel, "channel"), optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if tracked.may_have_arrived and tracked.state != "rolled_back":
            if tracked.delivery and tracked.delivery.channel:
                return Outcome(tracked, changed=False)
            raise Refusal("already_reserved", revision=revision_id)
        message = require_message(tracked)
        require_state(tracked, "hand_over")
        require_feature(case.practice, "hand_over")
        require_clear(tracked, "hand_over", blocking_causes(case, tracked))
        handed_over = HandedOver(
            revision=revision_id,
            reason=reason,
            channel=channel,
            body_digest=body_digest(message),
            activates_on=activation_day(case, tracked),
        )
        return committed(case, revision_id, *cancellation(tracked, "handed_over"), handed_over)


def reissue(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """The same targets or words as a new revision, which needs a new approval.

    A reissued plan repeats the active targets, so it starts no new cooldown.
    """
    with acting_on(home, revision_id, by) as (case, named):
        tracked = case.customer.revisions.latest_issue(named)
        if tracked is not named and _is_under_way(case, tracked):
            return Outcome(tracked, changed=False)
        _require_reissuable(case, tracked)
        revision = tracked.content
        choices = choices_of(case, tracked)
        # After a restore, a plan can be unknown without being active, and then keeps its numbers.
        if not tracked.was_never_activated:
            choices = structs.replace(choices, energy_kcal=None, protein_g=None, fat_g=None)
        reason = optional_line(reason, "reason") or revision.reason
        order = Order(revision.origin, choices, reason, parent=tracked, reissues=tracked)
        return propose(case, FROM_CHOICES[revision.kind](case, order))


def _is_under_way(case: LockedCase, tracked: Tracked) -> bool:
    status = status_of(case.home, tracked.delivery)
    return tracked.is_open or status in ("waiting", "sending", "delivered")


def _require_reissuable(case: LockedCase, tracked: Tracked) -> None:
    """It never left or nobody knows whether it arrived, and what it says still holds."""
    was_sent = tracked.may_have_arrived or is_waiting(tracked)
    if was_sent or tracked.state != "activated":
        require_unknown(case, tracked)
    if tracked.was_never_activated:
        holds = tracked.content.pins.replaces == case.active
    else:
        holds = case.customer.timeline.applies(tracked, case.plan_day)
    if tracked.content.kind == "plan" and not holds:
        raise Refusal("plan_not_in_force", revision=tracked.id)
