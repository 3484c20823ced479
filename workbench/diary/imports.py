"""Brings logs into customers' ledgers: all or nothing for each customer, and only what is new."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Final

import polars as pl
from msgspec import structs

from pipelines.history.customer import Customer, Damaged, read_customers
from pipelines.history.days import days_of
from pipelines.importers.logs import Log
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Entry
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import digest_of
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.observations import INTAKE_FIELDS, Observed
from workbench.case import locked_case

_WEIGHT: Final = ("weight_g", "weighed_at")
_COMPARED: Final = ("weight_g", *INTAKE_FIELDS)
_SUSPECT_RATIO: Final = 1.6  # between any real change of weight and the 2.2 of pounds


@dataclass(frozen=True)
class Imported:
    """One customer's share of an import, in rows of the files."""

    ledgers: Ledgers
    first_day: date
    last_day: date
    new: int = 0
    different: int = 0  # from a value that was recorded; these are imported too
    already_there: int = 0
    problem: Finding | None = None

    @property
    def key(self) -> str:
        return self.ledgers.key


def import_logs(
    home: Home, logs: Sequence[Log], key: str | None, by: str, *, dry_run: bool = False
) -> list[Imported]:
    """A file that cannot be used refuses the whole import. A damaged ledger stops its own share."""
    shares = _shares(home, logs, key)
    customers = read_customers(list(shares))
    for customer in customers:
        if isinstance(customer, Customer):
            _require_usable(customer, shares[customer.ledgers])
    return [_import(home, each, _records(shares[each.ledgers]), by, dry_run) for each in customers]


@dataclass(frozen=True)
class _Share:
    log: Log
    records: pl.DataFrame


def _shares(home: Home, logs: Sequence[Log], key: str | None) -> dict[Ledgers, list[_Share]]:
    roster = {ledgers.key: ledgers for ledgers in home.customers()}
    chosen = home.customer(key).key if key is not None else None
    shares: defaultdict[Ledgers, list[_Share]] = defaultdict(list)
    for log in logs:
        records = _owned_records(log, chosen)
        _require_registered(log, records, list(roster))
        for (owner,), own in records.partition_by("customer", as_dict=True).items():
            shares[roster[owner]].append(_Share(log, own))
    return shares


def _owned_records(log: Log, chosen: str | None) -> pl.DataFrame:
    """The log's records, each with its owner. Rows that name somebody else are never theirs."""
    records = log.records.with_columns(pl.col("customer").fill_null(pl.lit(chosen, pl.String)))
    if records["customer"].has_nulls():
        raise Refusal("import_needs_customer", file=log.name)
    if chosen is not None:
        records = records.filter(customer=chosen)
    if records.is_empty():
        raise Refusal("import_is_for_others", file=log.name, key=chosen)
    return records


def _require_registered(log: Log, records: pl.DataFrame, keys: list[str]) -> None:
    owner = pl.col("customer")
    strangers = records.filter(~owner.is_in(keys), owner.is_first_distinct()).select("row", owner)
    if findings := [finding("import_stranger", row=row, key=key) for row, key in strangers.rows()]:
        raise Refusal("import_customers_unknown", file=log.name).because(findings)


def _require_usable(customer: Customer, shares: list[_Share]) -> None:
    if "health_data" not in customer.authority.consents:
        raise Refusal("consent_needed", key=customer.key, purpose="health_data")
    for share in shares:
        weights = share.records["weight_g"].drop_nulls()
        if share.log.weight_unit_assumed and len(weights):
            ratio = median(weights) / customer.authority.profile.weight_g
            if not 1 / _SUSPECT_RATIO < ratio < _SUSPECT_RATIO:
                raise Refusal("import_weight_far", file=share.log.name, key=customer.key)


def _records(shares: list[_Share]) -> list[Observed]:
    rows = pl.concat(share.records for share in shares).select("day", *_WEIGHT, *INTAKE_FIELDS)
    return [Observed(flow="import", **row) for row in rows.iter_rows(named=True)]


def _import(
    home: Home, customer: Customer | Damaged, records: list[Observed], by: str, dry_run: bool
) -> Imported:
    days = [record.day for record in records]
    try:
        with locked_case(home, customer.ledgers, by) as case:
            fresh = list(_not_yet_imported(case.customer, records))
            different = _count_different(case.customer, fresh)
            if not dry_run:
                case.observe_once([Entry(each, key=f"import {digest_of(each)}") for each in fresh])
    except LedgerDamaged as damage:
        return Imported(customer.ledgers, min(days), max(days), problem=damage.finding)
    new, already_there = len(fresh) - different, len(records) - len(fresh)
    return Imported(customer.ledgers, min(days), max(days), new, different, already_there)


def _not_yet_imported(customer: Customer, records: list[Observed]) -> Iterator[Observed]:
    """Each record, less the weight or the intake that an earlier import has brought.

    They are told apart so that a longer export, which adds a day's intake, does not also bring
    back a weight that the operator has corrected since.
    """
    events = (row.event for row in customer.observations())
    imported = [event for event in events if isinstance(event, Observed) and event.flow == "import"]
    seen = {_part(record, names) for record in imported for names in (_WEIGHT, INTAKE_FIELDS)}
    for record in records:
        for names in (_WEIGHT, INTAKE_FIELDS):
            if (part := _part(record, names)) in seen:
                record = structs.replace(record, **dict.fromkeys(names))
            seen.add(part)
        if any(getattr(record, name) is not None for name in _COMPARED):
            yield record


def _part(record: Observed, names: tuple[str, ...]) -> tuple[object, ...]:
    return (record.day, *(getattr(record, name) for name in names))


def _count_different(customer: Customer, records: list[Observed]) -> int:
    if not customer.diary.records:
        return 0
    days = days_of([customer.diary]).select("day", *_COMPARED)
    offered = pl.DataFrame(map(structs.asdict, records), schema=days.schema)
    both = offered.join(days, on="day", suffix="_recorded")
    differences = [pl.col(name) != pl.col(f"{name}_recorded") for name in _COMPARED]
    return len(both.filter(pl.any_horizontal(differences)))
