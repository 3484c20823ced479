"""Records logs in customers' ledgers: all or nothing for each customer, and only what is new."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from statistics import median
from typing import Final

import polars as pl

from pipelines.history.customer import Customer, read_customers
from pipelines.importers.log import Log, joined
from pipelines.importers.one_person import require_one_body
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import Entry
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.findings import Finding, Refusal
from pipelines.records.observations import VALUE_FIELDS, ImportFinished, ObservationEvent, Observed
from pipelines.shards import ProgressCounter
from workbench.case import LockedCase, locked_case
from workbench.diary.importing.column_memory import remember_columns
from workbench.diary.importing.differences import Comparison, DifferingValue, compared
from workbench.diary.importing.novelty import new_foreign_entries, new_records
from workbench.diary.importing.shares import Share, shares_of

_SUSPECT_RATIO: Final = 1.6  # between any real change of weight and the 2.2 of pounds
_FILES_RECORDED: Final = 10


@dataclass(frozen=True)
class Imported:
    """One customer's share of an import, in rows of the files."""

    ledgers: Ledgers
    first_day: date | None
    last_day: date | None
    rows: int
    new: int = 0
    different: int = 0  # from a value that was recorded; these are imported too
    already_there: int = 0
    differences: tuple[DifferingValue, ...] = ()
    overtaken: tuple[DifferingValue, ...] = ()  # already there, but the day has another value since
    problem: Finding | None = None
    import_id: str | None = field(default=None, compare=False)  # if it wrote here

    @property
    def key(self) -> str:
        return self.ledgers.key


def import_logs(
    home: Home,
    logs: Sequence[Log],
    key: str | None,
    by: str,
    *,
    dry_run: bool = False,
    progress: ProgressCounter = iter,
) -> list[Imported]:
    """A file that cannot be used refuses the whole import. A damaged ledger stops its own share."""
    shares = shares_of(home, logs, key)
    for customer in read_customers(list(shares)):
        if isinstance(customer, Customer):
            _require_usable(customer, shares[customer.ledgers])
    import_id = None if dry_run else secrets.token_hex(4)
    imported = [_import(home, each, shares[each], by, import_id) for each in progress(list(shares))]
    if not dry_run:
        remember_columns(home, logs)
    return imported


def rows_brought(shares: Sequence[Imported]) -> int:
    return sum(share.new + share.different for share in shares)


def rows_of_others(logs: Sequence[Log], shares: Sequence[Imported]) -> int:
    """How many rows were left out, as they name somebody other than the chosen customer."""
    offered = sum(_size(log, log.records) for log in logs)
    return offered - sum(share.rows for share in shares)


def _size(log: Log, records: pl.DataFrame) -> int:
    return len(log.ledger.events if log.ledger else records)


def _require_usable(customer: Customer, shares: list[Share]) -> None:
    if "health_data" not in customer.authority.consents:
        raise Refusal("consent_needed", key=customer.key, purpose="health_data")
    require_one_body([replace(share.log, records=share.records) for share in shares])
    for share in shares:
        weights = share.records["weight_g"].drop_nulls()
        if share.log.weight_unit_assumed and len(weights):
            ratio = median(weights) / customer.authority.profile.weight_g
            if not 1 / _SUSPECT_RATIO < ratio < _SUSPECT_RATIO:
                raise Refusal("import_weight_far", file=share.log.name, key=customer.key)


def _import(
    home: Home, ledgers: Ledgers, shares: list[Share], by: str, import_id: str | None
) -> Imported:
    """Without an `import_id`, it is a dry run."""
    days = [day for share in shares for day in share.records["day"].unique()]
    rows = sum(_size(share.log, share.records) for share in shares)
    offered = Imported(ledgers, min(days, default=None), max(days, default=None), rows)
    try:
        with locked_case(home, ledgers, by) as case:
            entries, comparison = _new_entries(case.customer, shares, import_id)
            if import_id and entries:
                _write(case, import_id, shares, entries)
    except LedgerDamaged as damage:
        return replace(offered, problem=damage.finding)
    return replace(
        offered,
        new=len(entries) - comparison.different_rows,
        different=comparison.different_rows,
        already_there=rows - len(entries),
        differences=comparison.differences,
        overtaken=comparison.overtaken,
        import_id=import_id if entries else None,
    )


def _new_entries(
    customer: Customer, shares: list[Share], import_id: str | None
) -> tuple[list[Entry[ObservationEvent]], Comparison]:
    tables = [share.records for share in shares if not share.log.ledger]
    foreign = [share.log.ledger for share in shares if share.log.ledger]
    fresh = new_records(customer, _observed(tables))
    entries = [Entry(each, f"import {import_id} {place}") for place, each in enumerate(fresh)]
    return [*entries, *new_foreign_entries(customer, foreign)], compared(customer, tables, fresh)


def _observed(tables: list[pl.DataFrame]) -> list[Observed]:
    if not tables:
        return []
    rows = joined(tables).select("day", "weighed_at", *VALUE_FIELDS)
    return [Observed(flow="import", **row) for row in rows.iter_rows(named=True)]


def _write(
    case: LockedCase, import_id: str, shares: list[Share], entries: list[Entry[ObservationEvent]]
) -> None:
    # A sheet of many customers may be named after any of them, so only its format is kept.
    own_files = [each.log.name for each in shares if len(each.records) == len(each.log.records)]
    finished = ImportFinished(
        batch=import_id,
        formats=tuple(dict.fromkeys(share.log.format for share in shares)),
        files=tuple(own_files[:_FILES_RECORDED]),
    )
    case.observe_once([*entries, Entry(finished, f"import {import_id}")])
