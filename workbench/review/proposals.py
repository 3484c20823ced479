"""`run`: records the proposals that are due. Repeating it adds nothing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date

from pipelines.candidates.decide import decide
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.partition import MOST_CUSTOMERS
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import RevisionLapsed
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day
from pipelines.shards import shards_of
from workbench.case import Case, Erased, LockedCase, locked_case
from workbench.models.selector.choosing import Selector
from workbench.outbox.requests import cancellation
from workbench.review import compiler, weekly
from workbench.review.drafting import propose, regenerated
from workbench.review.due import Move, next_move
from workbench.review.staleness import is_stale
from workbench.review.transitions import committed

_Position = tuple[date, int, int, int, int]


@dataclass(frozen=True)
class Run:
    proposed: list[Tracked] = field(default_factory=list)
    damaged: list[Damaged] = field(default_factory=list)  # shown only: nothing can be recorded


@dataclass(frozen=True)
class Owed:
    """All that is kept of a customer between the batch and their turn."""

    ledgers: Ledgers
    position: _Position
    decided: Candidate


def run(
    home: Home,
    by: str,
    progress: Callable[[list[Owed]], Iterable[Owed]] = iter,
    *,
    everyone: list[Ledgers] | None = None,
    with_reports: bool = False,
) -> Run:
    now, practice, result = home.clock(), read_practice(home), Run()
    owed: list[Owed] = []
    for shard in shards_of(home.customers() if everyone is None else everyone, MOST_CUSTOMERS):
        customers = read_customers(shard)
        result.damaged.extend(each for each in customers if isinstance(each, Damaged))
        sound = [each for each in customers if isinstance(each, Customer)]
        for customer, decided in zip(sound, decide(sound, practice, kst_day(now)), strict=True):
            if _needs_the_lock(seen := Case(customer, practice, now, decided), with_reports):
                owed.append(Owed(customer.ledgers, _position(seen), decided))
    for each in progress(owed):
        try:
            with suppress(Erased), locked_case(home, each.ledgers, by) as case:
                result.proposed.extend(_propose(_with_candidate_of(each, case), with_reports))
        except LedgerDamaged as damage:
            result.damaged.append(Damaged(each.ledgers, damage))
    for tracked in result.proposed:
        if tracked.content.kind == "report":
            Selector.of(home).pass_over("weekly")
    return result


def _needs_the_lock(case: Case, with_reports: bool) -> bool:
    """Also if an earlier run was cut short: its proposal is not safe until it has been settled."""
    is_owed = next_move(case) is not None or (with_reports and _owes_a_report(case))
    return is_owed or not case.customer.ledgers.adaptive.ends_at_its_head()


def _with_candidate_of(owed: Owed, case: LockedCase) -> LockedCase:
    """The batch's candidate serves only if nothing was written between the batch and the lock."""
    return replace(case, decided=owed.decided) if _position(case) == owed.position else case


def _position(case: Case) -> _Position:
    customer = case.customer
    return (
        case.today,
        case.practice.rows,
        customer.authority.rows,
        customer.diary.rows,
        customer.revisions.rows,
    )


def _propose(case: LockedCase, with_reports: bool) -> list[Tracked]:
    plans = _make_move(case)
    if not with_reports:
        return plans
    # A proposal changes no candidate, so there is no need to compute it again.
    return plans + _make_report(replace(case.reread(), decided=case.candidate))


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


def _owes_a_report(case: Case) -> bool:
    return weekly.is_due(case) or _stale_report(case) is not None


def _stale_report(case: Case) -> Tracked | None:
    current = case.customer.revisions.open("report")
    return current if current and current.state != "held" and is_stale(case, current) else None


def _make_report(case: LockedCase) -> list[Tracked]:
    if weekly.is_due(case):
        return [propose(case, compiler.report(case, compiler.Order("computed"))).tracked]
    if (stale := _stale_report(case)) is None:
        return []
    if weekly.is_worth_making_again(case):
        return _refreshed(case, stale)
    committed(case, stale.id, *cancellation(stale, "closed"), RevisionLapsed(revision=stale.id))
    return []


def _refreshed(case: LockedCase, stale: Tracked) -> list[Tracked]:
    try:
        revision = regenerated(case, stale)
    except Refusal:
        return []  # what can no longer be made stays, for an operator to see and mend
    return [propose(case, revision).tracked]
