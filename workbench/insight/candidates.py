"""Candidates for any day, as they were known at any time. Looking records nothing."""

from datetime import date, datetime

from pipelines.candidates.everyone import Look, look_at, look_at_everyone
from pipelines.history.customer import read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.shards import IN_PROCESS, Workers
from workbench.times import evaluation_day


def look(
    home: Home,
    customer: Ledgers | None = None,
    as_of: date | None = None,
    known_at: datetime | None = None,
    workers: Workers = IN_PROCESS,
) -> Look:
    """At one customer, or else at everyone."""
    day, practice = evaluation_day(home, as_of, known_at), read_practice(home, known_at)
    if customer:
        return look_at(read_customers([customer], known_at), practice, day)
    return look_at_everyone(home, practice, day, known_at, workers)
