"""Everything that one customer's ledgers say, verified as it is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from pipelines.history.authority import Authority, fold_authority
from pipelines.history.diary import Diary, Flag, read_diary
from pipelines.history.revisions import Revisions, fold_revisions
from pipelines.history.timeline import Timeline, Untold, build_timeline, find_untold
from pipelines.ledger.home import Ledgers
from pipelines.ledger.rows import Row
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Refusal
from pipelines.records.observations import ObservationEvent
from pipelines.records.targets import Macros


class NotYetRegistered(Refusal):
    """The customer was registered after the time that is being looked at."""


@dataclass(frozen=True)
class Customer:
    """Any number of questions can be asked of it, and none reads a file again."""

    ledgers: Ledgers
    authority: Authority
    revisions: Revisions
    diary: Diary
    observation_lines: list[bytes]
    skipped: bytes = b""  # earlier lines that the cache stood for, split only if they are needed

    @property
    def key(self) -> str:
        return self.authority.profile.key

    @cached_property
    def timeline(self) -> Timeline:
        return build_timeline(self.authority, self.revisions)

    def plan_day(self, day: date) -> date:
        """The first day on which a plan made on `day` could apply."""
        return max(day, self.authority.program_for(day).starts_on)

    def untold(self, day: date) -> Untold | None:
        return find_untold(self.timeline, self.revisions, self.plan_day(day))

    def believed(self, day: date) -> Macros | None:
        """The targets that the customer knows of: the active ones, unless they were not told."""
        untold = self.untold(day)
        return untold.believed if untold else self.timeline.average_on(self.plan_day(day))

    def open_flags(self, day: date) -> list[Flag]:
        cleared = self.authority.cleared_flags
        return [flag for flag in self.diary.flags if flag.day <= day and flag.event not in cleared]

    def observations(self, after: int = 0) -> list[Row[ObservationEvent]]:
        """The rows as they were recorded, or those past the first `after`."""
        decode = self.ledgers.observations.decode
        return [decode(line, seq) for seq, line in enumerate(self._lines[after:], after + 1)]

    def diary_at(self, rows: int) -> Diary:
        """The diary as it stood when the stream had this many rows."""
        return read_diary(self.ledgers.observations, self._lines[:rows])

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.skipped.split(b"\n")[:-1] + self.observation_lines


@dataclass(frozen=True)
class Damaged:
    """Stands in for a customer whose ledgers cannot be trusted, so that a batch can go on."""

    ledgers: Ledgers
    damage: LedgerDamaged

    @property
    def key(self) -> str:
        return self.ledgers.key


def read_customer(ledgers: Ledgers, known_at: datetime | None = None) -> Customer:
    """With `known_at`, from only the rows that had been recorded by then."""
    # No lock is held, so the adaptive stream comes first: a revision refers to rows of the other
    # two, and these are then sure to have been read.
    revisions = fold_revisions(ledgers.adaptive.rows(known_at))
    rows = ledgers.authority.rows(known_at)
    if known_at and not rows:
        raise NotYetRegistered("customer_not_yet_registered", key=ledgers.key)
    authority = fold_authority(ledgers, rows)
    lines = ledgers.observations.lines(known_at)
    return Customer(ledgers, authority, revisions, read_diary(ledgers.observations, lines), lines)


def read_customers(
    everyone: Iterable[Ledgers], known_at: datetime | None = None
) -> list[Customer | Damaged]:
    """In order, leaving out those who were not yet registered at `known_at`."""
    customers: list[Customer | Damaged] = []
    for ledgers in everyone:
        try:
            customers.append(read_customer(ledgers, known_at))
        except LedgerDamaged as damage:
            customers.append(Damaged(ledgers, damage))
        except NotYetRegistered:
            continue
    return customers
