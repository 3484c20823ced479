"""Divides logs among the customers whose rows they hold. A row never goes to somebody else."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import polars as pl

from pipelines.history.authority import authority_unless_damaged
from pipelines.importers.log import ForeignLedger, Log, loosely
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal, finding

_STRANGERS_SHOWN: Final = 50


@dataclass(frozen=True)
class Share:
    log: Log
    records: pl.DataFrame


def shares_of(home: Home, logs: Sequence[Log], key: str | None) -> dict[Ledgers, list[Share]]:
    """With a key, rows that name nobody are that customer's, and those of others are left out."""
    roster = _Roster({ledgers.key: ledgers for ledgers in home.customers()})
    chosen = home.customer(key).key if key is not None else None
    _require_owners_registered(logs, roster, chosen)
    shares: defaultdict[Ledgers, list[Share]] = defaultdict(list)
    for log in logs:
        if log.ledger:
            if owner := _owner_of(log, log.ledger, chosen):
                shares[roster.by_key[owner]].append(Share(log, log.records))
            continue
        records = _owned_records(log, roster, chosen)
        for (owner,), own in records.partition_by("customer", as_dict=True).items():
            shares[roster.by_key[str(owner)]].append(Share(log, own))
    if not shares:
        raise Refusal("import_is_for_others", file=logs[0].name, key=chosen)
    return shares


@dataclass(frozen=True)
class _Roster:
    by_key: dict[str, Ledgers]

    def fitting(self, written: str) -> list[str]:
        """The customers whom a cell may mean: by their key or, failing that, loosely or by name."""
        return [written] if written in self.by_key else self._aliases.get(loosely(written), [])

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        pairs = {(loosely(key), key) for key in self.by_key}
        for key, ledgers in self.by_key.items():
            if authority := authority_unless_damaged(ledgers):
                pairs.add((loosely(authority.profile.name), key))
        aliases = defaultdict(list)
        for alias, key in sorted(pairs):
            aliases[alias].append(key)
        return aliases


def _require_owners_registered(logs: Sequence[Log], roster: _Roster, chosen: str | None) -> None:
    owners = {log.ledger.owner for log in logs if log.ledger and log.ledger.owner}
    if chosen is None and (strangers := sorted(owners - roster.by_key.keys())):
        raise Refusal("import_owners_unknown", keys=tuple(strangers[:_STRANGERS_SHOWN]))


def _owner_of(log: Log, ledger: ForeignLedger, chosen: str | None) -> str | None:
    owner = ledger.owner or chosen
    if owner is None:
        raise Refusal("import_needs_customer", file=log.name)
    return owner if chosen in (None, owner) else None


def _owner_named(cell: str, log: Log, roster: _Roster, chosen: str | None) -> str | None:
    """A member's number that is nobody's key gives way to the name beside it."""
    name = cell if roster.fitting(cell) else log.names.get(cell, cell)
    keys = roster.fitting(name)
    if len(keys) > 1 and chosen in (None, *keys):
        raise Refusal("import_name_shared", file=log.name, cell=name, keys=tuple(keys))
    return keys[0] if len(keys) == 1 else None


def _owned_records(log: Log, roster: _Roster, chosen: str | None) -> pl.DataFrame:
    written = log.records["customer"]
    if written.has_nulls() and chosen is None:
        raise Refusal("import_needs_customer", file=log.name)
    keys = {cell: _owner_named(cell, log, roster, chosen) for cell in written.drop_nulls().unique()}
    named = pl.col("customer").replace_strict(keys, default=None, return_dtype=pl.String)
    owner = pl.when(pl.col("customer").is_null()).then(pl.lit(chosen, pl.String)).otherwise(named)
    if chosen is not None:
        return log.records.with_columns(customer=owner).filter(customer=chosen)
    strangers = log.records.filter(owner.is_null(), pl.col("customer").is_first_distinct())
    if not strangers.is_empty():
        raise Refusal("import_customers_unknown", file=log.name).because(
            finding("import_stranger", row=row, key=key)
            for row, key in strangers.select("row", "customer").head(_STRANGERS_SHOWN).rows()
        )
    return log.records.with_columns(customer=owner)
