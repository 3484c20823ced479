"""Getting an approved revision to the customer, by the bot or by hand, and settling a lost one."""

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.adaptive import HandedOver
from pipelines.records.findings import Refusal
from workbench.case import LockedCase
from workbench.inputs import one_line, optional_line
from workbench.outbox import requests, settling
from workbench.outbox.settling import Evidence
from workbench.outbox.status import status_of
from workbench.practice.features import require_feature
from workbench.review import compiler
from workbench.review.checks import blocks, telegram_blocks
from workbench.review.deciding import activation_day
from workbench.review.drafting import choices_of, propose
from workbench.review.transitions import (
    Outcome,
    acting_on,
    committed,
    outcome_of,
    require_clear,
    require_message,
    require_state,
)


def send(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Records a request for the bridge, and activates the plan in the same row if need be."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if requests.is_waiting(tracked) or tracked.may_have_arrived:
            return Outcome(tracked, changed=False)
        require_message(tracked)
        require_state(tracked, "send")
        require_feature(case.practice, "delivery")
        require_clear(tracked, "send", [*telegram_blocks(case), *blocks(case, tracked)])
        requests.request(case, tracked, activation_day(case, tracked), reason)
        return outcome_of(case, revision_id, changed=True)


def hand_over(
    home: Home, revision_id: str, channel: str, by: str, reason: str | None = None
) -> Outcome:
    """Records the operator as the one delivery. The outcome holds the text for them to copy."""
    channel, reason = one_line(channel, "channel"), optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if tracked.delivery and tracked.delivery.channel and tracked.state != "rolled_back":
            return Outcome(tracked, changed=False)
        if tracked.may_have_arrived and tracked.state != "rolled_back":
            raise Refusal("already_reserved", revision=revision_id)
        require_message(tracked)
        require_state(tracked, "hand_over")
        require_feature(case.practice, "hand_over")
        require_clear(tracked, "hand_over", blocks(case, tracked))
        handed_over = HandedOver(
            revision=revision_id,
            reason=reason,
            channel=channel,
            body_digest=requests.body_digest(tracked.content.message or ""),
            activates_on=activation_day(case, tracked),
        )
        return committed(
            case, revision_id, *requests.cancellation(tracked, "handed_over"), handed_over
        )


def reconcile(
    home: Home, revision_id: str, evidence: Evidence, by: str, reason: str | None = None
) -> Outcome:
    with acting_on(home, revision_id, by) as (case, tracked):
        changed = settling.reconcile(case, tracked, evidence, optional_line(reason, "reason"))
        return outcome_of(case, revision_id, changed=changed)


def confirm_hand_over(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    with acting_on(home, revision_id, by) as (case, tracked):
        changed = settling.confirm_hand_over(case, tracked, optional_line(reason, "reason"))
        return outcome_of(case, revision_id, changed=changed)


def abandon(home: Home, revision_id: str, by: str, reason: str) -> Outcome:
    with acting_on(home, revision_id, by) as (case, tracked):
        changed = settling.abandon(case, tracked, one_line(reason, "reason"))
        return outcome_of(case, revision_id, changed=changed)


def reissue(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """The same targets or words as a new revision, which needs a new approval.

    A reissued plan repeats the active targets, so it starts no new cooldown.
    """
    with acting_on(home, revision_id, by) as (case, named):
        tracked = case.customer.revisions.latest_issue(named)
        if tracked is not named and _is_under_way(case, tracked):
            return Outcome(tracked, changed=False)
        _require_undelivered(case, tracked)
        revision = tracked.content
        choices = choices_of(case, tracked)
        if not tracked.was_never_activated:  # which only a restore leaves unknown
            choices = structs.replace(choices, energy_kcal=None, protein_g=None, fat_g=None)
        reason = optional_line(reason, "reason") or revision.reason
        order = compiler.Order(revision.origin, choices, reason, parent=tracked, reissues=tracked)
        return propose(case, compiler.FROM_CHOICES[revision.kind](case, order))


def _is_under_way(case: LockedCase, tracked: Tracked) -> bool:
    status = status_of(case.home, tracked.delivery)
    return tracked.is_open or status in ("waiting", "sending", "delivered")


def _require_undelivered(case: LockedCase, tracked: Tracked) -> None:
    never_left = tracked.state == "activated" and not (
        tracked.may_have_arrived or requests.is_waiting(tracked)
    )
    if not never_left:
        settling.require_unknown(case, tracked)
    if tracked.was_never_activated:
        holds = tracked.content.pins.replaces == case.active
    else:
        holds = case.customer.timeline.applies(tracked, case.plan_day)
    if tracked.content.kind == "plan" and not holds:
        raise Refusal("plan_not_in_force", revision=tracked.id)
