"""An operator's corrections of a day. Nothing is overwritten: each is a further event."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import Any, Final

from msgspec import structs

from pipelines.history.corrections import Record, apply_corrections
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.observations import (
    INTAKE_FIELDS,
    ConflictResolved,
    Corrected,
    ObservationEvent,
    Observed,
    out_of_range,
)
from pipelines.records.units import EARLIEST_DAY
from workbench.case import locked_case
from workbench.inputs import one_line

FIELDS: Final = ("weight_g", *INTAKE_FIELDS)


def correct_day(
    home: Home, ledgers: Ledgers, day: date, values: Mapping[str, int | None], by: str
) -> bool:
    """Makes these the day's values, where None clears one. Returns whether anything changed.

    Every record that holds the day's weight or intake is corrected, so that none of them can
    surface with the old value. Where there is none, the values are entered as a new record.
    """
    _require_acceptable(day, values, home.today())
    with locked_case(home, ledgers, by) as case:
        if case.customer.diary.conflicts:
            raise Refusal("conflict_unresolved", key=case.customer.key)
        records, _ = apply_corrections(case.customer.observations())
        events = list(_events([each for each in records if not each.is_void], day, values))
        case.observe(*events)
    return bool(events)


def resolve_conflicts(home: Home, ledgers: Ledgers, keep: str | None, reason: str, by: str) -> int:
    """Sets aside every correction in conflict, but for `keep` and those that lead to it.

    Returns how many were set aside.
    """
    reason = one_line(reason, "reason")
    with locked_case(home, ledgers, by) as case:
        conflicts = case.customer.diary.conflicts
        forked = {
            each
            for conflict in conflicts
            if conflict.kind == "fork"
            for each in conflict.corrections
        }
        if conflicts and keep is not None and keep not in forked:
            raise Refusal("correction_cannot_be_kept", correction=keep, key=case.customer.key)
        rows = case.customer.observations()
        supersedes = {
            row.envelope.id: row.event.supersedes
            for row in rows
            if isinstance(row.event, Corrected)
        }
        discards = [each for conflict in conflicts for each in conflict.corrections]
        while keep in discards:
            discards.remove(keep)
            keep = supersedes[keep]
        if discards:
            case.observe(ConflictResolved(discards=tuple(discards), reason=reason))
    return len(discards)


def _require_acceptable(day: date, values: Mapping[str, int | None], today: date) -> None:
    if not EARLIEST_DAY <= day <= today:
        raise Refusal("day_out_of_range", field="day", first=EARLIEST_DAY, last=today)
    if findings := out_of_range(values):
        raise Refusal("day_unusable", day=day).because(findings)


def _events(
    records: list[Record], day: date, values: Mapping[str, int | None]
) -> Iterator[ObservationEvent]:
    unplaced: dict[str, Any] = {name: value for name, value in values.items() if value is not None}
    holders = []
    # A corrected energy becomes the day's latest. So all are corrected, in their present order,
    # or an older record would come to the top with the values that were not corrected.
    for record in sorted(records, key=lambda each: each.intake_seq):
        if held := {name: values[name] for name in values if _holds(record.observed, name, day)}:
            holders.append((record, held))
            unplaced = {name: value for name, value in unplaced.items() if name not in held}
    if any(_differs(record.observed, held) for record, held in holders):
        yield from (_correction(record, held) for record, held in holders)
    if unplaced:
        yield Observed(flow="operator", day=day, **unplaced)


def _holds(observed: Observed, name: str, day: date) -> bool:
    """Whether the record speaks of this day's weight or, for any other name, of its intake."""
    if name == "weight_g":
        return observed.day == day and observed.weight_g is not None
    intake_day = observed.day - timedelta(days=observed.looks_back)
    return intake_day == day and any(getattr(observed, each) is not None for each in INTAKE_FIELDS)


def _differs(observed: Observed, values: Mapping[str, int | None]) -> bool:
    return any(getattr(observed, name) != value for name, value in values.items())


def _correction(record: Record, changes: dict[str, int | None]) -> Corrected:
    clears = tuple(name for name, value in changes.items() if value is None)
    blank = Corrected(
        flow=record.observed.flow, day=record.observed.day, supersedes=record.tip, clears=clears
    )
    return structs.replace(blank, **changes)
