"""`run`: records the proposals that are due. Repeating it adds nothing."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from pipelines.candidates.decide import decide
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.partition import MOST_CUSTOMERS
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import Revision, RevisionLapsed
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day
from pipelines.shards import Progress, shards_of
from workbench.case import Case, Erased, LockedCase, Position, locked_case, read_case
from workbench.models.selector.choosing import Selector
from workbench.review.actions import opinions
from workbench.review.compiler import orders, plans, reports
from workbench.review.compiler.successors import regenerated
from workbench.review.delivery import cancellation
from workbench.review.explanations import Explainer, Explanation
from workbench.review.run import due_reports
from workbench.review.run.due_plans import Move, next_move
from workbench.review.staleness import is_stale
from workbench.review.transitions import committed, propose

C = TypeVar("C", bound=Case)


@dataclass(frozen=True)
class Run:
    proposed: list[Tracked] = field(default_factory=list)
    damaged: list[Damaged] = field(default_factory=list)  # shown only: nothing can be recorded
    put_off: list[Ledgers] = field(default_factory=list)  # for the next run, to spare the wait


@dataclass(frozen=True)
class Owed:
    """All that is kept of a customer between the batch and their turn."""

    ledgers: Ledgers
    position: Position
    decided: Candidate
    awaits_a_model: bool


def run(
    home: Home,
    by: str,
    progress: Progress = iter,
    *,
    everyone: list[Ledgers] | None = None,
    with_reports: bool = False,
    explainer: Explainer | None = None,
    reading: Progress = iter,
) -> Run:
    """Those who need no model come first, so that no matter of safety waits for one."""
    explainer = explainer or Explainer(home)
    now, practice, result = home.clock(), read_practice(home), Run()
    owed: list[Owed] = []
    shards = shards_of(home.customers() if everyone is None else everyone, MOST_CUSTOMERS)
    for shard in reading(shards):
        customers = read_customers(shard)
        result.damaged.extend(each for each in customers if isinstance(each, Damaged))
        sound = [each for each in customers if isinstance(each, Customer)]
        for customer, decided in zip(sound, decide(sound, practice, kst_day(now)), strict=True):
            if _needs_the_lock(seen := Case(customer, practice, now, decided), with_reports):
                awaits = explainer.would_call_for(seen)
                owed.append(Owed(customer.ledgers, seen.position, decided, awaits))
    for each in progress(sorted(owed, key=lambda each: each.awaits_a_model)):
        if each.awaits_a_model and explainer.is_out_of_time:
            result.put_off.append(each.ledgers)
            continue
        explanation = explainer.prepare(each.ledgers, partial(_drafted_for, each))
        try:
            with suppress(Erased), locked_case(home, each.ledgers, by) as case:
                case = _with_candidate_of(each, case)
                result.proposed.extend(_propose(case, explanation, with_reports))
        except LedgerDamaged as damage:
            result.damaged.append(Damaged(each.ledgers, damage))
    for tracked in result.proposed:
        if tracked.content.kind == "report":
            Selector.of(home).pass_over("weekly")
    return result


def with_opinions(
    home: Home, result: Run, progress: Callable[[list[Tracked]], Iterable[Tracked]] = iter
) -> Run:
    """For a caller who can wait for the second opinions that the run has requested.

    Once the model's server is found to be down, the rest stay requested.
    """
    answered = {}
    for plan in progress([each for each in result.proposed if each.unanswered_request]):
        with suppress(Refusal):  # the request stays, for the server or the bridge to answer
            ledgers = home.owner_of(plan.id)
            opinions.answer(home, ledgers)
            answered[plan.id] = read_case(home, ledgers).revision(plan.id)
            if any(map(opinions.found_the_server_down, answered[plan.id].opinions)):
                break
    return replace(result, proposed=[answered.get(each.id, each) for each in result.proposed])


def _needs_the_lock(case: Case, with_reports: bool) -> bool:
    """Also if an earlier run was cut short: its proposal is not safe until it has been settled."""
    is_owed = next_move(case) is not None or (with_reports and _owes_a_report(case))
    return is_owed or not case.customer.ledgers.adaptive.ends_at_its_head()


def _with_candidate_of(owed: Owed, case: C) -> C:
    """The batch's candidate serves only if nothing was written between the batch and the lock."""
    return replace(case, decided=owed.decided) if case.position == owed.position else case


def _propose(case: LockedCase, explanation: Explanation, with_reports: bool) -> list[Tracked]:
    plans = [opinions.request_if_automatic(case, each) for each in _make_move(case, explanation)]
    if not with_reports:
        return plans
    # A proposal changes no candidate, so there is no need to compute it again.
    return plans + _make_report(replace(case.reread(), decided=case.candidate))


def _make_move(case: LockedCase, explanation: Explanation) -> list[Tracked]:
    current = case.customer.revisions.open("plan")
    lapses = next_move(case) in (Move.LAPSE, Move.LAPSE_AND_PROPOSE)
    lapsed = [RevisionLapsed(revision=current.id)] if current and lapses else []
    if revision := _drafted(case):
        return [propose(case, explanation.added_to(case, revision), *lapsed).tracked]
    case.record(*lapsed)
    return []


def _drafted_for(owed: Owed, case: Case) -> Revision | None:
    return _drafted(_with_candidate_of(owed, case))


def _drafted(case: Case) -> Revision | None:
    move, current = next_move(case), case.customer.revisions.open("plan")
    if current and move is Move.REFRESH:
        return _refreshed(case, current)
    if move in (Move.PROPOSE, Move.LAPSE_AND_PROPOSE):
        return plans.computed_plan(case, orders.Order("computed", parent=current))
    return None


def _owes_a_report(case: Case) -> bool:
    return due_reports.is_due(case) or _stale_report(case) is not None


def _stale_report(case: Case) -> Tracked | None:
    current = case.customer.revisions.open("report")
    return current if current and current.state != "held" and is_stale(case, current) else None


def _make_report(case: LockedCase) -> list[Tracked]:
    if due_reports.is_due(case):
        return [propose(case, reports.report(case, orders.Order("computed"))).tracked]
    if (stale := _stale_report(case)) is None:
        return []
    if due_reports.is_worth_making_again(case):
        revision = _refreshed(case, stale)
        return [propose(case, revision).tracked] if revision else []
    committed(case, stale.id, *cancellation(stale, "closed"), RevisionLapsed(revision=stale.id))
    return []


def _refreshed(case: Case, stale: Tracked) -> Revision | None:
    try:
        return regenerated(case, stale)
    except Refusal:
        return None  # what can no longer be made stays, for an operator to see and mend
