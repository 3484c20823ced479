"""Candidates for any day, as they were known at any time. Looking writes nothing."""

from dataclasses import dataclass
from datetime import date, datetime

from pipelines.candidates.decide import decide
from pipelines.history.customer import Damaged, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.candidate import Candidate
from workbench.times import evaluation_day


@dataclass(frozen=True)
class Look:
    candidates: list[Candidate]
    damaged: list[Damaged]  # each has a candidate too, which says only that


def look(
    home: Home, everyone: list[Ledgers], as_of: date | None = None, known_at: datetime | None = None
) -> Look:
    day = evaluation_day(home, as_of, known_at)
    customers = read_customers(everyone, known_at)
    candidates = decide(customers, read_practice(home, known_at), day)
    return Look(candidates, [each for each in customers if isinstance(each, Damaged)])
