"""Candidates for a whole practice, a shard at a time, on any workers."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import partial

import msgspec

from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.practice import Practice
from pipelines.ledger.home import Home
from pipelines.ledger.partition import Shard, partition
from pipelines.records.candidate import Candidate
from pipelines.shards import Workers


@dataclass(frozen=True)
class Look:
    candidates: list[Candidate]
    damaged: list[Damaged]  # each has a candidate too, which says only that


def look_at_everyone(
    home: Home, practice: Practice, as_of: date, known_at: datetime | None, workers: Workers
) -> Look:
    """In the order of their keys, and the same whatever the workers and the cache."""
    rules = replace(practice, catalogs=[], staff={})  # no decision needs these, so they stay here
    work = partial(_look_at_shard, practice=rules, as_of=as_of, known_at=known_at)
    look = Look([], [])
    for packed, damaged in workers.map(work, partition(home)):
        look.candidates.extend(msgspec.msgpack.decode(packed, type=list[Candidate]))
        look.damaged.extend(damaged)
    look.candidates.sort(key=lambda candidate: candidate.customer)
    look.damaged.sort(key=lambda damaged: damaged.key)
    return look


def look_at(customers: list[Customer | Damaged], practice: Practice, as_of: date) -> Look:
    from pipelines.candidates.decide import decide  # late: handing out shards needs no Polars

    damaged = [each for each in customers if isinstance(each, Damaged)]
    return Look(decide(customers, practice, as_of), damaged)


def _look_at_shard(
    shard: Shard, practice: Practice, as_of: date, known_at: datetime | None
) -> tuple[bytes, list[Damaged]]:
    """The candidates are packed, which is several times quicker than pickling them."""
    from pipelines.history.cache import read_shard

    customers = read_customers(shard.customers(), known_at) if known_at else read_shard(shard)
    look = look_at(customers, practice, as_of)
    return msgspec.msgpack.encode(look.candidates), look.damaged
