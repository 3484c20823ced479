"""Picks out of a file what no earlier import has brought. An undone import does not count."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Final

from msgspec import structs

from pipelines.history.customer import Customer
from pipelines.importers.log import ForeignLedger
from pipelines.ledger.rows import Entry, event_id
from pipelines.records.observations import (
    BODY_FIELDS,
    INTAKE_FIELDS,
    VALUE_FIELDS,
    Corrected,
    ObservationEvent,
    Observed,
)
from workbench.diary.importing.past import undone_events

_PARTS: Final = (("weight_g", "weighed_at"), INTAKE_FIELDS, BODY_FIELDS)

_Part = tuple[object, ...]


def new_records(customer: Customer, records: Sequence[Observed]) -> list[Observed]:
    """Each record, less the weight, intake or measurements that an earlier import has brought.

    They are told apart so that a longer export, which adds a day's intake, does not also bring
    back a weight that the operator has corrected since.
    """
    rows = customer.observations()
    undone = undone_events(rows)
    seen: set[_Part] = set()
    for row in rows:
        event = row.event
        if isinstance(event, Observed) and event.flow == "import" and row.envelope.id not in undone:
            seen.update(_parts_told_by(event))
    fresh = []
    for record in records:
        known = [name for names in _PARTS if _part(record, names) in seen for name in names]
        seen.update(_parts_told_by(record))
        rest = structs.replace(record, **dict.fromkeys(known))
        if any(getattr(rest, name) is not None for name in VALUE_FIELDS):
            fresh.append(rest)
    return fresh


def new_foreign_entries(
    customer: Customer, ledgers: Sequence[ForeignLedger]
) -> list[Entry[ObservationEvent]]:
    """Another program's events under keys made from their ids, so that corrections find them."""
    if not ledgers:
        return []
    rows, stream = customer.observations(), customer.ledgers.observations.id
    present, undone = {row.envelope.id for row in rows}, undone_events(rows)

    def entry_key(foreign_id: str) -> str:
        keys = (f"predecessor {attempt} {foreign_id}" for attempt in count(1))
        return next(key for key in keys if event_id(stream, key) not in undone)

    entries: list[Entry[ObservationEvent]] = []
    offered = {identity: event for each in ledgers for identity, event in each.events.items()}
    for foreign_id, event in offered.items():
        key = entry_key(foreign_id)
        if event_id(stream, key) in present:
            continue
        if key != f"predecessor 1 {foreign_id}":
            event = structs.replace(event, flags=())  # they outlived the undoing
        if isinstance(event, Corrected):
            event = structs.replace(event, supersedes=event_id(stream, entry_key(event.supersedes)))
        entries.append(Entry(event, key))
    return entries


def _parts_told_by(record: Observed) -> Iterator[_Part]:
    yield from (_part(record, names) for names in _PARTS)
    # The same energy without its macros would say less, and would displace them.
    energy_alone = structs.replace(record, protein_g=None, carbs_g=None, fat_g=None)
    yield _part(energy_alone, INTAKE_FIELDS)


def _part(record: Observed, names: tuple[str, ...]) -> _Part:
    return (names, record.day, record.looks_back, *(getattr(record, name) for name in names))
