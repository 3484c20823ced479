"""One customer at one moment: what every action looks at, and the only way in which it writes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import TypeVar

import polars as pl
from msgspec import structs

from pipelines.candidates.decide import decide_from
from pipelines.history.customer import Customer, read_customer
from pipelines.history.practice import Practice, read_practice
from pipelines.history.revisions import Tracked
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import Entry
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.authority import AuthorityEvent
from pipelines.records.candidate import Candidate
from pipelines.records.event import Event
from pipelines.records.findings import Refusal
from pipelines.records.observations import ObservationEvent, out_of_range
from pipelines.records.targets import Macros
from pipelines.records.units import kst_day
from pipelines.trends.daily import trend_days

E = TypeVar("E", bound=Event)
Position = tuple[date, int, int, int, int]  # the day, and the rows of each of the four streams


class Erased(Refusal):
    """The customer has a tombstone, whether or not their folder has gone yet."""


@dataclass(frozen=True)
class Case:
    customer: Customer
    practice: Practice
    now: datetime
    decided: Candidate | None = None  # today's candidate, if a batch has computed it already

    @property
    def today(self) -> date:
        return kst_day(self.now)

    @property
    def plan_day(self) -> date:
        return self.customer.plan_day(self.today)

    @property
    def active(self) -> Macros | None:
        """The targets that a plan made today would replace."""
        return self.customer.timeline.average_on(self.plan_day)

    @property
    def shows_days(self) -> bool:
        """Whether a person may be shown the customer's days."""
        has_consent = "health_data" in self.customer.authority.consents
        return has_consent and "analytics" in self.practice.features

    @property
    def position(self) -> Position:
        """Two readings of one customer at the same position have the same candidate."""
        customer = self.customer
        return (
            self.today,
            self.practice.rows,
            customer.authority.rows,
            customer.diary.rows,
            customer.revisions.rows,
        )

    @cached_property
    def days(self) -> pl.DataFrame:
        return trend_days([self.customer], self.today)

    @cached_property
    def candidate(self) -> Candidate:
        return self.decided or decide_from(self.days, [self.customer], self.practice, self.today)[0]

    def revision(self, identity: str) -> Tracked:
        if identity not in self.customer.revisions.by_id:
            raise Refusal("revision_unknown", revision=identity)
        return self.customer.revisions.by_id[identity]


@dataclass(frozen=True, kw_only=True)
class LockedCase(Case):
    """A case that was read under the customer's lock. Once it has written, it is out of date.

    It has a way of writing for each stream: `record` for revisions, `authorize` for authority and
    `observe` for the diary. A row's dedupe key is the place that it is meant to take, so a write
    that is made again from the same reading adds nothing.
    """

    home: Home
    held: Held
    by: str

    def record(self, *events: AdaptiveEvent) -> None:
        entries = _after(self.customer.revisions.rows, events)
        self.customer.ledgers.adaptive.append(self.held, entries, by=self.by, now=self.now)

    def authorize(self, *events: AuthorityEvent) -> None:
        entries = _after(self.customer.authority.rows, events)
        self.customer.ledgers.authority.append(self.held, entries, by=self.by, now=self.now)

    def observe(self, *events: ObservationEvent) -> None:
        self.observe_once(_after(self.customer.diary.rows, events))

    def observe_once(self, entries: Sequence[Entry[ObservationEvent]]) -> int:
        """For a source with dedupe keys of its own. Returns how many entries were new."""
        if "health_data" not in self.customer.authority.consents:
            raise Refusal("consent_needed", key=self.customer.key, purpose="health_data")
        # One such value in a ledger would break the contract of every batch that holds it.
        for entry in entries:
            if findings := out_of_range(structs.asdict(entry.event)):
                raise Refusal("form_unusable").because(findings)
        return self.customer.ledgers.observations.append(
            self.held, entries, by=self.by, now=self.now
        )

    def reread(self) -> "LockedCase":
        customer = read_customer(self.customer.ledgers)
        return LockedCase(
            customer, self.practice, self.now, home=self.home, held=self.held, by=self.by
        )


def read_case(home: Home, ledgers: Ledgers) -> Case:
    """For looking only: it takes no lock."""
    practice = read_practice(home)
    if ledgers.id in practice.erased:
        raise Erased("customer_erased")
    return Case(read_customer(ledgers), practice, home.clock())


@contextmanager
def locked_case(
    home: Home, ledgers: Ledgers, by: str, *, with_practice: bool = False
) -> Iterator[LockedCase]:
    """Reads the customer under their lock, and settles any write that a crash left unfinished.

    `with_practice` takes that lock too, so that no feature or policy can change meanwhile.
    """
    with ExitStack() as locks:
        held = locks.enter_context(home.lock(ledgers.id))
        practice_held = locks.enter_context(home.lock(PRACTICE)) if with_practice else None
        case = read_case(home, ledgers)
        for stream in ledgers.streams:
            stream.settle(held, case.now)
        if practice_held:
            home.practice.settle(practice_held, case.now)
        yield LockedCase(case.customer, case.practice, case.now, home=home, held=held, by=by)


def _after(rows: int, events: Sequence[E]) -> list[Entry[E]]:
    return [Entry(event, key=f"row {seq}") for seq, event in enumerate(events, rows + 1)]
