"""Divides a practice into shards by the first bits of customers' ids.

Ids are random, so shards are about equal, and a customer stays in theirs as others come and go.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Final

from pipelines.ledger.home import ID_DIGITS, Home, Ledgers

MOST_CUSTOMERS: Final = 1_500
MOST_BYTES: Final = 64 * 2**20
_SAMPLE: Final = 100


@dataclass(frozen=True)
class Shard:
    """All the customers whose ids begin with the same `bits`."""

    home: Home
    bits: int
    number: int
    ids: tuple[str, ...]

    def customers(self) -> list[Ledgers]:
        return list(self.home.ledgers_of(self.ids))


def partition(home: Home) -> list[Shard]:
    """Everyone, in as few shards as keep the average one within both limits."""
    ids = home.customer_ids()
    size = max(1, min(MOST_CUSTOMERS, MOST_BYTES // _usual_bytes(home, ids[:_SAMPLE])))
    bits = (max(len(ids) - 1, 0) // size).bit_length()
    groups = groupby(ids, key=lambda identity: int(identity, 16) >> (4 * ID_DIGITS - bits))
    return [Shard(home, bits, number, tuple(members)) for number, members in groups]


def _usual_bytes(home: Home, sample: list[str]) -> int:
    total = 0
    for ledgers in home.ledgers_of(sample):
        for stream in ledgers.streams:
            with suppress(OSError):  # reading it will say what is wrong
                total += stream.path.stat().st_size
    return 1 + total // max(len(sample), 1)
