"""The plan that a customer is owed today, given their open one and what was decided this week."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from pipelines.candidates.gates import checks_named, is_about_safety
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import (
    Choices,
    Revision,
    RevisionAcknowledged,
    RevisionApproved,
    RevisionLapsed,
    RevisionRejected,
)
from pipelines.records.candidate import Candidate, Decision
from pipelines.records.units import kst_day
from workbench.case import Case, LockedCase
from workbench.review.compiler.orders import Order
from workbench.review.compiler.plans import computed_plan
from workbench.review.compiler.successors import refreshed
from workbench.review.explanations import Explanation
from workbench.review.staleness import is_stale
from workbench.review.transitions import propose


class _Move(Enum):
    PROPOSE = auto()  # in place of the open plan, if there is one
    LAPSE = auto()  # the open plan has no targets, and no longer holds
    LAPSE_AND_PROPOSE = auto()
    REFRESH = auto()  # the open plan is stale, or last week's


@dataclass(frozen=True)
class _Alarm:
    """What an operator is being asked to look at. A new flag is a new alarm.

    Reasons that call for a lesser decision are left out, or the cooldown of an operator's answer
    would raise the alarm again.
    """

    decision: Decision
    reasons: tuple[str, ...]
    flags: tuple[str, ...]

    @classmethod
    def of(cls, candidate: Candidate) -> Self:
        failed = checks_named(candidate.reasons)
        reasons = tuple(check.reason for check in failed if check.decision == candidate.decision)
        return cls(
            candidate.decision,
            reasons,
            candidate.situation.open_flags if candidate.situation else (),
        )


def is_owed(case: Case) -> bool:
    return _next_move(case) is not None


def next_plan(case: Case) -> Revision | None:
    """The plan that `record_owed` would propose, before any model has worded it."""
    move, current = _next_move(case), case.customer.revisions.open("plan")
    if current and move is _Move.REFRESH:
        return refreshed(case, current)
    if move in (_Move.PROPOSE, _Move.LAPSE_AND_PROPOSE):
        return computed_plan(case, Order("computed", parent=current))
    return None


def record_owed(case: LockedCase, explanation: Explanation) -> Tracked | None:
    """Closes an open plan that has lapsed, and returns the new plan if one was due."""
    current = case.customer.revisions.open("plan")
    lapses = _next_move(case) in (_Move.LAPSE, _Move.LAPSE_AND_PROPOSE)
    lapsed = [RevisionLapsed(revision=current.id)] if current and lapses else []
    if plan := next_plan(case):
        return propose(case, explanation.added_to(case, plan), *lapsed).tracked
    case.record(*lapsed)
    return None


def _next_move(case: Case) -> _Move | None:
    candidate, current = case.candidate, case.customer.revisions.open("plan")
    is_urgent = candidate.decision == "human_review"
    is_wanted = is_urgent or _is_due(case)
    if current is None:
        return _Move.PROPOSE if is_wanted and not _was_dealt_with(case) else None

    earlier = current.content.candidate
    is_new_alarm = _Alarm.of(earlier) != _Alarm.of(candidate)
    if current.content.targets is None and (is_new_alarm or earlier.reasons != candidate.reasons):
        return _Move.LAPSE_AND_PROPOSE if is_wanted else _Move.LAPSE
    if is_urgent and is_new_alarm:
        return _Move.PROPOSE
    is_outdated = _is_of_last_week(case, current) or is_stale(case, current)
    return _Move.REFRESH if current.state != "held" and is_outdated else None


def _is_of_last_week(case: Case, plan: Tracked) -> bool:
    """And untouched. It would go out beside this week's report, with other figures than that."""
    revision = plan.content
    is_as_computed = revision.origin == "computed" and revision.choices == Choices()
    is_untouched = plan.state == "proposed" and is_as_computed
    week_start = case.customer.authority.review_week_start(case.today)
    return is_untouched and revision.targets is not None and revision.candidate.as_of < week_start


def _is_due(case: Case) -> bool:
    """No plan was approved or rejected since the review weekday. A void approval is none."""
    week_start = case.customer.authority.review_week_start(case.today)
    for plan in case.customer.revisions.of_kind("plan"):
        approval_stands = plan.state in ("approved", "activated", "rolled_back")
        verdict = plan.last(RevisionApproved) if approval_stands else plan.last(RevisionRejected)
        if verdict and kst_day(verdict.envelope.at) >= week_start:
            return False
    return True


def _was_dealt_with(case: Case) -> bool:
    """Whether an operator has acknowledged, or answered with a plan, just what stops this one.

    A matter of safety stays dealt with only until the next review weekday.
    """
    plans = case.customer.revisions.of_kind("plan")
    if case.candidate.targets or not plans:
        return False
    latest = plans[-1]
    is_answer = latest.state == "activated" or latest.last(RevisionAcknowledged)
    if not is_answer or _Alarm.of(latest.content.candidate) != _Alarm.of(case.candidate):
        return False
    week_start = case.customer.authority.review_week_start(case.today)
    is_this_week = kst_day(latest.state_set.at) >= week_start
    return is_this_week or not is_about_safety(case.candidate.reasons)
