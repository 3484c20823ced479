"""An operator's verdict on a revision: hold, release, reject, approve, activate and roll back."""

from datetime import date

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records import adaptive as events
from pipelines.records.findings import Refusal
from workbench.case import Case, LockedCase
from workbench.inputs import one_line, optional_line
from workbench.outbox.requests import cancellation
from workbench.practice.features import require_feature
from workbench.review import compiler
from workbench.review.checks import blocks
from workbench.review.drafting import propose
from workbench.review.staleness import was_corrected
from workbench.review.transitions import (
    Outcome,
    acting_on,
    committed,
    outcome_of,
    require_clear,
    require_message,
    require_state,
)


def hold(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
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
    """A plan without targets has nothing to reject, so it is acknowledged and spares the week."""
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
        if tracked.state in ("approved", "activated") or (
            tracked.state == "closed" and tracked.may_have_arrived
        ):
            return Outcome(tracked, changed=False)
        require_state(tracked, "approve")
        require_message(tracked)
        require_clear(tracked, "approve", blocks(case, tracked))
        return committed(case, revision_id, approved)


def activate(home: Home, revision_id: str, by: str, reason: str | None = None) -> Outcome:
    reason = optional_line(reason, "reason")
    with acting_on(home, revision_id, by, with_practice=True) as (case, tracked):
        if tracked.state == "activated":
            return Outcome(tracked, changed=False)
        require_state(tracked, "activate")
        if (day := activation_day(case, tracked)) is None:
            raise Refusal("nothing_to_activate", revision=revision_id)
        require_feature(case.practice, "activation")
        require_clear(tracked, "activate", blocks(case, tracked))
        return committed(
            case,
            revision_id,
            events.RevisionActivated(revision=revision_id, reason=reason, activates_on=day),
        )


def roll_back(home: Home, revision_id: str, by: str, reason: str) -> Outcome:
    """What applied before applies again from today, and a note that says so is drafted."""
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
        # A repeat drafts the note too, if a crash came between the two rows.
        if not any(
            each.content.parent == revision_id for each in case.customer.revisions.of_kind("note")
        ):
            after = case.reread()
            propose(
                after,
                compiler.note(after, compiler.Order("rollback", reason=reason, parent=tracked)),
            )
        return outcome_of(case, revision_id, changed=not is_repeat)


def activation_day(case: Case, tracked: Tracked) -> date | None:
    """Today or D+1, never an earlier day. None if there are no targets still to activate."""
    return case.plan_day if tracked.content.targets and tracked.state == "approved" else None


def has_unseen_correction(case: Case, tracked: Tracked) -> bool:
    """Whether a value that this plan used has been corrected since anyone last looked."""
    revision = tracked.content
    noted = [step.event for step in tracked.steps if isinstance(step.event, events.CorrectionNoted)]
    since = [revision.pins.observations, *(each.observations for each in noted[-1:])]
    return all(was_corrected(case.customer, rows, revision.candidate.as_of) for rows in since)


def _close(case: LockedCase, tracked: Tracked, reason: str | None) -> Outcome:
    if tracked.last(events.RevisionRejected, events.RevisionAcknowledged):
        return Outcome(tracked, changed=False)
    require_state(tracked, "reject")
    closing = (
        events.RevisionAcknowledged if tracked.content.message is None else events.RevisionRejected
    )
    return committed(
        case,
        tracked.id,
        *cancellation(tracked, "closed"),
        closing(revision=tracked.id, reason=reason),
    )
