"""`run`: records the proposals that are due. Repeating it adds nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import date

from pipelines.candidates.decide import decide
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import (
    RevisionLapsed,
)
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day
from workbench.case import Case, LockedCase, locked_case
from workbench.review import compiler
from workbench.review.drafting import propose, regenerated
from workbench.review.due import Move, next_move


@dataclass(frozen=True)
class Run:
    proposed: list[Tracked] = field(default_factory=list)
    damaged: list[Damaged] = field(default_factory=list)  # shown only: nothing can be recorded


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
    for seen in progress([case for case in cases if next_move(case)]):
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
    move, current = next_move(case), case.customer.revisions.open("plan")
    if current and move is Move.REFRESH:
        return _refreshed(case, current)
    lapses = move in (Move.LAPSE, Move.LAPSE_AND_PROPOSE)
    lapsed = [RevisionLapsed(revision=current.id)] if current and lapses else []
    if move in (Move.PROPOSE, Move.LAPSE_AND_PROPOSE):
        revision = compiler.computed_plan(case, compiler.Order("computed", parent=current))
        return [propose(case, revision, *lapsed).tracked]
    case.record(*lapsed)
    return []


def _refreshed(case: LockedCase, stale: Tracked) -> list[Tracked]:
    try:
        revision = regenerated(case, stale)
    except Refusal:
        return []  # an operator's own plan that no longer fits stays, for them to see and mend
    return [propose(case, revision).tracked]
