"""`run`: records the revisions that are due. Repeating it adds nothing.

Everyone is decided in batches, with no lock held. Only those who are owed something are then read
again under their lock.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pipelines.candidates.decide import decide
from pipelines.history.customer import Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.partition import MOST_CUSTOMERS
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.adaptive import Revision
from pipelines.records.candidate import Candidate
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day
from pipelines.shards import ProgressCounter, shards_of
from workbench.case import Case, Erased, Position, locked_case, read_case
from workbench.models.selector.choosing import Selector
from workbench.review.actions import opinions
from workbench.review.explanations import Explainer
from workbench.review.run import due_plans, due_reports

C = TypeVar("C", bound=Case)


@dataclass(frozen=True)
class Run:
    proposed: list[Tracked] = field(default_factory=list)
    damaged: list[Damaged] = field(default_factory=list)  # shown only: nothing can be recorded
    put_off: list[Ledgers] = field(default_factory=list)  # for the next run, to spare the wait


@dataclass(frozen=True)
class _Owed:
    """All that is kept of a customer between the batch and their turn."""

    ledgers: Ledgers
    position: Position
    decided: Candidate
    awaits_a_model: bool

    def applied_to(self, case: C) -> C:
        """The batch's candidate is used again only if nothing has been written since."""
        return replace(case, decided=self.decided) if case.position == self.position else case

    def plan_for(self, case: Case) -> Revision | None:
        return due_plans.next_plan(self.applied_to(case))


def run(
    home: Home,
    by: str,
    progress: ProgressCounter = iter,
    *,
    everyone: list[Ledgers] | None = None,
    with_reports: bool = False,
    explainer: Explainer | None = None,
    reading: ProgressCounter = iter,
) -> Run:
    """Those who need no model come first, so that no matter of safety waits for one."""
    explainer, result, owed = explainer or Explainer(home), Run(), []
    for seen in _decided(home, home.customers() if everyone is None else everyone, reading):
        if isinstance(seen, Damaged):
            result.damaged.append(seen)
        elif _needs_the_lock(seen, with_reports):
            awaits = explainer.would_call_for(seen)
            owed.append(_Owed(seen.customer.ledgers, seen.position, seen.candidate, awaits))
    for each in progress(sorted(owed, key=lambda each: each.awaits_a_model)):
        if each.awaits_a_model and explainer.is_out_of_time:
            result.put_off.append(each.ledgers)
            continue
        try:
            result.proposed.extend(_serve(home, by, each, explainer, with_reports))
        except LedgerDamaged as damage:
            result.damaged.append(Damaged(each.ledgers, damage))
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


def _decided(
    home: Home, everyone: list[Ledgers], reading: ProgressCounter
) -> Iterator[Case | Damaged]:
    """Each customer with today's candidate, a shard at a time."""
    now, practice = home.clock(), read_practice(home)
    for shard in reading(shards_of(everyone, MOST_CUSTOMERS)):
        customers = read_customers(shard)
        candidates = decide(customers, practice, kst_day(now))
        for each, candidate in zip(customers, candidates, strict=True):
            yield each if isinstance(each, Damaged) else Case(each, practice, now, candidate)


def _needs_the_lock(case: Case, with_reports: bool) -> bool:
    """Also if an earlier run was cut short: its proposal is not safe until it has been settled."""
    is_owed = due_plans.is_owed(case) or (with_reports and due_reports.is_owed(case))
    return is_owed or not case.customer.ledgers.adaptive.ends_at_its_head()


def _serve(
    home: Home, by: str, owed: _Owed, explainer: Explainer, with_reports: bool
) -> list[Tracked]:
    """Records what one customer is owed, and returns the revisions that are new."""
    explanation = explainer.prepare(owed.ledgers, owed.plan_for)
    plan = report = None
    with suppress(Erased), locked_case(home, owed.ledgers, by) as locked:
        case = owed.applied_to(locked)
        if plan := due_plans.record_owed(case, explanation):
            plan = opinions.request_if_automatic(case, plan)
        if with_reports:
            # A proposal changes no candidate, so there is no need to compute it again.
            report = due_reports.record_owed(replace(case.reread(), decided=case.candidate))
    if report:
        Selector.of(home).pass_over("weekly")
    return [each for each in (plan, report) if each]
