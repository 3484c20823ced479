"""An operator's verdict on a revision: hold, release, reject, approve, activate and roll back."""

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records import adaptive as events
from pipelines.records.findings import Refusal
from workbench.case import LockedCase
from workbench.inputs import one_line, optional_line
from workbench.practice.features import require_feature
from workbench.review.blocking import blocking_causes
from workbench.review.compiler.notes import note
from workbench.review.compiler.orders import Order
from workbench.review.delivery import cancellation
from workbench.review.staleness import has_unseen_correction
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


def hold(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Sets the revision aside: `run` leaves it alone, and nobody can approve it."""
    held = events.RevisionHeld(revision=revision_id, reason=optional_line(reason, "reason"))
    with acting_on(home, revision_id, by) as (case, tracked):
        if tracked.state == "held":
            return Outcome(tracked, changed=False)
        require_state(tracked, "hold")
        return committed(case, revision_id, *cancellation(tracked, "held"), held)


def release(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """The revision is proposed again: an approval from before the hold does not come back."""
    released = events.RevisionReleased(revision=revision_id, reason=optional_line(reason, "reason"))
    with acting_on(home, revision_id, by) as (case, tracked):
        if tracked.state == "proposed" and tracked.last(events.RevisionReleased):
            return Outcome(tracked, changed=False)
        require_state(tracked, "release")
        return committed(case, revision_id, released)


def reject(home: Home, revision_id: str, by: str, reason: str) -> Outcome:
    """Closes the revision. After a rejected plan, `run` proposes none until the next review day.

    A plan without targets has nothing to reject. It is acknowledged, and another may follow.
    """
    reason = one_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        return _close(case, tracked, reason)


def acknowledge(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Closes a plan without targets, or notes a correction under a plan that was delivered."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        if tracked.content.message is None:
            return _close(case, tracked, reason)
        if not tracked.is_delivered:
            raise Refusal("nothing_to_acknowledge", revision=revision_id)
        if not has_unseen_correction(case, tracked):
            return Outcome(tracked, changed=False)
        noted = events.CorrectionNoted(
            revision=revision_id, reason=reason, observations=case.customer.diary.rows
        )
        return committed(case, revision_id, noted)


def approve(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """The id holds the digest of the content, so this approves only what its caller saw."""
    approved = events.RevisionApproved(revision=revision_id, reason=optional_line(reason, "reason"))
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        has_gone_out = tracked.state == "closed" and tracked.may_have_arrived
        if tracked.state in ("approved", "activated") or has_gone_out:
            return Outcome(tracked, changed=False)
        require_state(tracked, "approve")
        require_message(tracked)
        require_clear(tracked, "approve", blocking_causes(case, tracked))
        return committed(case, revision_id, approved)


def activate(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    """Puts an approved plan's targets in force, without telling the customer."""
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if tracked.state == "activated":
            return Outcome(tracked, changed=False)
        require_state(tracked, "activate")
        if (day := activation_day(case, tracked)) is None:
            raise Refusal("nothing_to_activate", revision=revision_id)
        require_feature(case.practice, "activation")
        require_clear(tracked, "activate", blocking_causes(case, tracked))
        activated = events.RevisionActivated(revision=revision_id, reason=reason, activates_on=day)
        return committed(case, revision_id, activated)


def roll_back(home: Home, revision_id: str, by: str, reason: str) -> Outcome:
    """What applied before applies again from today, and a note that says so is proposed."""
    reason = one_line(reason, "reason")
    with acting_on(home, revision_id, by) as (case, tracked):
        is_repeat = tracked.state == "rolled_back"
        if not is_repeat:
            require_state(tracked, "rollback")
            if not case.customer.timeline.applies(tracked, case.plan_day):
                raise Refusal("plan_not_in_force", revision=revision_id)
            rolled_back = events.RevisionRolledBack(
                revision=revision_id, reason=reason, day=case.today
            )
            case.record(*cancellation(tracked, "rolled_back"), rolled_back)
        after = case.reread()
        # A repeat proposes the note too, if a crash came between the two rows.
        notes = after.customer.revisions.of_kind("note")
        if not any(each.content.parent == revision_id for each in notes):
            propose(after, note(after, Order("rollback", reason=reason, parent=tracked)))
        return Outcome(after.revision(revision_id), changed=not is_repeat)


def _close(case: LockedCase, tracked: Tracked, reason: str | None) -> Outcome:
    if tracked.last(events.RevisionRejected, events.RevisionAcknowledged):
        return Outcome(tracked, changed=False)
    require_state(tracked, "reject")
    has_message = tracked.content.message is not None
    event_type = events.RevisionRejected if has_message else events.RevisionAcknowledged
    closed = event_type(revision=tracked.id, reason=reason)
    return committed(case, tracked.id, *cancellation(tracked, "closed"), closed)
