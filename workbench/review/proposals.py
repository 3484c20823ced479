"""`run`: records the proposals that are due. Repeating it adds nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from pipelines.candidates.decide import decide
from pipelines.candidates.gates import GATE_OF
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import (
    RevisionAcknowledged,
    RevisionApproved,
    RevisionLapsed,
    RevisionRejected,
)
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day
from workbench.case import Case, LockedCase, locked_case
from workbench.review import compiler
from workbench.review.drafting import propose, regenerated
from workbench.review.staleness import is_stale

SAFETY_GATE = 3


@dataclass(frozen=True)
class Run:
    proposed: list[Tracked] = field(default_factory=list)
    damaged: list[Damaged] = field(default_factory=list)  # shown only: nothing can be recorded


@dataclass(frozen=True)
class _Move:
    lapses: bool = False  # the open plan has no targets, and no longer holds
    proposes: bool = False
    refreshes: bool = False  # the open plan is stale

    def __bool__(self) -> bool:
        return self.lapses or self.proposes or self.refreshes


def run(
    home: Home,
    by: str,
    progress: Callable[[list[Case]], Iterable[Case]] = iter,
    *,
    everyone: list[Ledgers] | None = None,
) -> Run:
    now, practice = home.clock(), read_practice(home)
    customers = read_customers(home.customers() if everyone is None else everyone)
    result = Run(damaged=[each for each in customers if isinstance(each, Damaged)])
    sound = [each for each in customers if isinstance(each, Customer)]
    candidates = decide(sound, practice, kst_day(now))
    cases = [
        Case(each, practice, now, decided) for each, decided in zip(sound, candidates, strict=True)
    ]
    for seen in progress([case for case in cases if _move(case)]):
        try:
            with locked_case(home, seen.customer.ledgers, by) as case:
                result.proposed.extend(_make_move(_with_candidate_of(seen, case)))
        except LedgerDamaged as damage:
            result.damaged.append(Damaged(seen.customer.ledgers, damage))
    return result


def _with_candidate_of(seen: Case, case: LockedCase) -> LockedCase:
    """The batch's candidate serves only if nothing was written between the batch and the lock."""
    return replace(case, decided=seen.decided) if _position(case) == _position(seen) else case


def _position(case: Case) -> tuple[date, int, int, int, int]:
    customer = case.customer
    return (
        case.today,
        case.practice.rows,
        customer.authority.rows,
        customer.diary.rows,
        customer.revisions.rows,
    )


def _make_move(case: LockedCase) -> list[Tracked]:
    move, current = _move(case), case.customer.revisions.open("plan")
    lapsed = [RevisionLapsed(revision=current.id)] if current and move.lapses else []
    if current and move.refreshes:
        # An operator's own plan that no longer fits stays, stale, for them to see and mend.
        try:
            revision = regenerated(case, current)
        except Refusal:
            return []
        return [propose(case, revision).tracked]
    if move.proposes:
        revision = compiler.computed_plan(case, compiler.Order("computed", parent=current))
        return [propose(case, revision, *lapsed).tracked]
    if lapsed:
        case.record(*lapsed)
    return []


def _move(case: Case) -> _Move:
    candidate, current = case.candidate, case.customer.revisions.open("plan")
    is_urgent = candidate.decision == "human_review"
    if current is None:
        return _Move(proposes=(is_urgent or _is_due(case)) and not _was_dealt_with(case))
    if current.content.targets is None and _gist(current.content.candidate) != _gist(candidate):
        return _Move(lapses=True, proposes=is_urgent or _is_due(case))
    if is_urgent and _alarm(current.content.candidate) != _alarm(candidate):
        return _Move(proposes=True)
    return _Move(refreshes=current.state != "held" and is_stale(case, current))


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
    """Whether an operator has acknowledged, or answered with a plan, just what stops this one."""
    plans = case.customer.revisions.of_kind("plan")
    if case.candidate.targets or not plans:
        return False
    latest = plans[-1]
    is_answer = latest.state == "activated" or latest.last(RevisionAcknowledged)
    if not is_answer or _alarm(latest.content.candidate) != _alarm(case.candidate):
        return False
    is_about_safety = any(
        GATE_OF[reason].number == SAFETY_GATE for reason in case.candidate.reasons
    )
    week_start = case.customer.authority.review_week_start(case.today)
    return not is_about_safety or kst_day(latest.state_set.at) >= week_start


def _gist(candidate: Candidate) -> tuple[object, ...]:
    return candidate.reasons, _alarm(candidate)


def _alarm(candidate: Candidate) -> tuple[object, ...]:
    """The decision, the reasons that call for it, and the flags: a new flag is a new alarm.

    Lesser reasons are left out, or the cooldown of an operator's answer would raise it again.
    """
    gates = [GATE_OF[reason] for reason in candidate.reasons if reason in GATE_OF]
    reasons = [gate.reason for gate in gates if gate.decision == candidate.decision]
    return (
        candidate.decision,
        reasons,
        candidate.situation.open_flags if candidate.situation else (),
    )
