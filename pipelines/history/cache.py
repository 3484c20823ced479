"""Reads a shard's customers without verifying and parsing again what has not changed.

Every ledger is still read and hashed whole. The cache's entry is used in place of a stream's first
rows only if their bytes hash as they did when it was made, and later rows are verified as usual.
The cache holds nothing that depends on the day or the policy.
"""

from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

import polars as pl

from pipelines.history.authority import Authority, fold_authority
from pipelines.history.cache_files import Cached, Stored, load, may_be_cached, store
from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.diary import Diary, Parsed, extended, read_diary
from pipelines.history.parsing import parsed_records
from pipelines.history.revisions import fold_revisions
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.partition import Shard, partition
from pipelines.ledger.streams import Checkpoint
from pipelines.ledger.verification import Chain, LedgerDamaged
from pipelines.shards import ProgressCounter

FEWEST_CUSTOMERS: Final = 100  # for fewer, a second copy of their data would save nothing
_STALE_SHARE: Final = 0.1  # of records that are not in the file, at which it is written anew


class _Known(NamedTuple):
    """A customer's entry in the cache, with the diary that it stands for."""

    entry: Cached
    diary: Diary


def read_for_looking(
    home: Home, wanted: list[Ledgers], progress: ProgressCounter = iter
) -> list[Customer | Damaged]:
    """Uses the cache only if the whole practice is wanted, since its files are whole shards."""
    if len(wanted) < FEWEST_CUSTOMERS or sorted(each.id for each in wanted) != home.customer_ids():
        return read_customers(wanted)
    shards = progress(partition(home))
    by_id = {each.ledgers.id: each for shard in shards for each in read_shard(shard)}
    return [by_id[each.id] for each in wanted if each.id in by_id]


def read_shard(shard: Shard) -> list[Customer | Damaged]:
    """The same customers as `read_customers` gives. Whoever writes must read under a lock."""
    if shard.bits == 0 and len(shard.ids) < FEWEST_CUSTOMERS:
        return read_customers(shard.customers())
    stored = load(shard)
    known = _by_customer(stored) if stored else {}
    customers: dict[str, Customer | Damaged] = {}
    fresh: dict[str, _Known] = {}
    for ledgers in shard.customers():
        try:
            customer, entry = _read(ledgers, known.get(ledgers.id))
        except LedgerDamaged as damage:
            customers[ledgers.id] = Damaged(ledgers, damage)
            continue
        customers[ledgers.id] = customer
        if may_be_cached(customer.authority):
            fresh[ledgers.id] = _Known(entry, customer.diary)
    if _is_outdated(known, fresh):
        stored = Stored([entry for entry, _ in fresh.values()], _records(fresh))
        store(shard, stored)
        for identity, (_, diary) in _by_customer(stored).items():  # so that nothing is parsed twice
            if isinstance(each := customers[identity], Customer):
                customers[identity] = replace(each, diary=diary)
    return list(customers.values())


def _read(ledgers: Ledgers, known: _Known | None) -> tuple[Customer, Cached]:
    """As in `read_customer`, the adaptive stream comes first, since it refers to the others."""
    revisions = fold_revisions(ledgers.adaptive.rows())
    authority_through, authority = _authority(ledgers, known.entry if known else None)
    chain, diary_through, diary = _diary(ledgers, known if may_be_cached(authority) else None)
    entry = Cached(
        customer=ledgers.id,
        authority_through=authority_through,
        authority=authority,
        diary_through=diary_through,
        records=len(diary.unparsed) + (diary.parsed.count if diary.parsed else 0),
        marks=diary.marks,
        flags=diary.flags,
        conflicts=diary.conflicts,
    )
    return Customer(ledgers, authority, revisions, diary, chain.lines, chain.skipped), entry


def _authority(ledgers: Ledgers, entry: Cached | None) -> tuple[Checkpoint, Authority]:
    stream = ledgers.authority
    chain, through = stream.chain_since(entry.authority_through if entry else None)
    if entry and through == entry.authority_through:
        return through, entry.authority
    if chain.skipped:
        return _authority(ledgers, entry=None)
    rows = [stream.decode(line, seq) for seq, line in enumerate(chain.lines, 1)]
    return through, fold_authority(ledgers, rows)


def _diary(ledgers: Ledgers, known: _Known | None) -> tuple[Chain, Checkpoint, Diary]:
    stream = ledgers.observations
    chain, through = stream.chain_since(known.entry.diary_through if known else None)
    if not (known and chain.skipped):
        return chain, through, read_diary(stream, chain.lines)
    diary = extended(known.diary, stream, chain.lines)
    return (chain, through, diary) if diary else _diary(ledgers, known=None)


def _is_outdated(known: dict[str, _Known], fresh: dict[str, _Known]) -> bool:
    """Whether to write the file anew: it lacks much, or holds somebody whom it no longer may."""
    records = sum(entry.records for entry, _ in fresh.values())
    unparsed = sum(len(diary.unparsed) for _, diary in fresh.values())
    return bool(known.keys() - fresh.keys()) or unparsed > _STALE_SHARE * records


def _by_customer(stored: Stored) -> dict[str, _Known]:
    edges = pairwise(accumulate((entry.records for entry in stored.entries), initial=0))
    known = {}
    for entry, (first, end) in zip(stored.entries, edges, strict=True):
        rows, parsed = entry.diary_through.head.rows, Parsed(stored.records, slice(first, end))
        diary = Diary(rows, [], entry.marks, entry.flags, entry.conflicts, parsed)
        known[entry.customer] = _Known(entry, diary)
    return known


def _records(fresh: dict[str, _Known]) -> pl.DataFrame:
    records = parsed_records([diary for _, diary in fresh.values()])
    if not records["customer"].is_sorted():
        records = records.sort("customer", maintain_order=True)
    return records.drop("customer")
