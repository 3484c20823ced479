"""Reads the predecessor's ledger of one customer, with its corrections and its safety holds.

Rows are told apart by their payloads. Whatever is not carried over is counted and said.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, Final

import msgspec
import polars as pl
from msgspec import structs

from pipelines.contracts import checked
from pipelines.importers.files.limits import require_shallow_json
from pipelines.importers.files.sources import Source
from pipelines.importers.log import (
    ForeignLedger,
    Log,
    Records,
    as_records,
    intake_on_day_before,
)
from pipelines.importers.quoting import excerpt
from pipelines.records.event import digest_of
from pipelines.records.findings import Finding, finding
from pipelines.records.observations import VALUE_FIELDS, Corrected, Observed
from pipelines.records.units import ACCEPTED, EARLIEST_DAY, KST, scaled

_Json = dict[str, Any]

# A check-in's numbers: our name for each, and how many of our units make one of theirs.
_NUMBERS: Final = {
    "body_weight_kg": ("weight_g", 1_000),
    "calories_kcal": ("energy_kcal", 1),
    "protein_g": ("protein_g", 1),
    "carbohydrate_g": ("carbs_g", 1),
    "carbs_g": ("carbs_g", 1),
    "fat_g": ("fat_g", 1),
    "water_liters": ("water_ml", 1_000),
    "sleep_hours": ("sleep_min", 60),
    "sleep_quality_1to5": ("sleep_quality", 1),
    "readiness_1to5": ("condition", 1),
}
_OUR_NUMBERS: Final = tuple(dict.fromkeys(name for name, _ in _NUMBERS.values()))
_CARRIED: Final = (*_OUR_NUMBERS, "weighed_at", "bristol_type", "session")
_INTENSITIES: Final = {"above": "above_plan", "below": "below_plan"}
_HOLD_TYPES: Final = ("safety_flag", "safety_audit")
_KNOWN_KEYS: Final = {
    *("event_id", "event_type", "occurred_at_kst", "recorded_at_kst", "provenance", "status"),
    *("supersedes", "dedupe_key", "check_in", "trainer_session", "safety"),
}
_HOLD_IN_TEXT: Final = re.compile(r'unsafe|safety_(flag|audit)|coaching_held"\s*:\s*true')
_UNNAMED_HOLD: Final = "safety hold"
_LISTED: Final = 20


def ledgers_in(folder: Path) -> list[Path]:
    """The customers' ledgers in a profile folder. For any other path there are none."""
    return sorted(
        each for each in folder.glob("data/customers/*/wizard/events.jsonl") if each.stat().st_size
    )


def is_ledger(source: Source) -> bool:
    is_json = source.head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")
    is_about_plans = source.path.parent.name == "nutrition-plans"
    return is_json and b'"occurred_at_kst"' in source.head and not is_about_plans


def read_ledger(source: Source, today: date) -> Log:
    """The customer's key is in no row, but is the name of the folder above `wizard`."""
    folder = source.path.parent
    owner = folder.parent.name if folder.name == "wizard" and folder.parent.name else None
    reader = _Reader(today)
    for row, line in enumerate(re.split("\r\n|[\r\n]", source.text()), 1):
        if line.strip():
            reader.read(row, line)
    return Log(
        name=f"{owner}/{source.path.name}" if owner else source.name,
        format="predecessor",
        records=checked(Records, reader.records(owner)),
        weight_units=("kg",),
        notes=tuple(reader.notes()),
        problems=tuple(reader.problems),
        ledger=ForeignLedger(owner, reader.events),
    )


@dataclass
class _Reader:
    today: date
    events: dict[str, Observed | Corrected] = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    problems: list[Finding] = field(default_factory=list)
    lines: int = 0
    skipped: dict[str, str | None] = field(default_factory=dict)  # ids, with what each corrected
    passed_types: Counter[str] = field(default_factory=Counter)
    passed_fields: Counter[str] = field(default_factory=Counter)

    def read(self, row: int, line: str) -> None:
        self.lines += 1
        require_shallow_json(line)
        try:
            data = msgspec.json.decode(line, type=_Json)
        except msgspec.DecodeError:
            self.problems.append(finding("ledger_row_unreadable", row=row))
            data = {"status": "unsafe"} if _HOLD_IN_TEXT.search(line) else {}
            self._keep_hold(row, digest_of(line), _signs(data))
            return
        identity = str(data.get("event_id") or digest_of(data))
        if moment := self._moment(row, data):
            self._read_dated(row, identity, data, moment)
        else:
            self._keep_hold(row, digest_of(data), _signs(data))
        if identity not in self.events:
            self.skipped[identity] = self._target(data)

    def notes(self) -> list[Finding]:
        events = self.events.values()
        counts = finding(
            "ledger_counts",
            rows=self.lines,
            kept=len(events),
            corrections=sum(isinstance(event, Corrected) for event in events),
            holds=sum(bool(event.flags) for event in events),
        )
        notes = [counts]
        if self.passed_types:
            notes.append(finding("ledger_types_passed", names=_counted(self.passed_types)))
        if self.passed_fields:
            notes.append(finding("ledger_fields_passed", names=_counted(self.passed_fields)))
        return notes

    def records(self, owner: str | None) -> pl.DataFrame:
        """The weights and intake that no later row has replaced."""
        replaced = {each.supersedes for each in self.events.values() if isinstance(each, Corrected)}
        rows = [
            {**structs.asdict(event), "row": self.rows[identity], "time": event.weighed_at}
            for identity, event in self.events.items()
            if identity not in replaced
        ]
        schema = {"row": pl.Int64, "day": pl.Date, "time": pl.Time}
        frame = pl.DataFrame(rows, schema | dict.fromkeys(VALUE_FIELDS, pl.Int64))
        owned = frame.with_columns(customer=pl.lit(owner, pl.String))
        return intake_on_day_before(as_records(owned))

    def _moment(self, row: int, data: _Json) -> datetime | None:
        written = str(data.get("occurred_at_kst", ""))
        try:
            moment = datetime.fromisoformat(written)
            moment = moment.astimezone(KST) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            moment = None
        if moment is None or moment.date() <= EARLIEST_DAY:
            self.problems.append(finding("ledger_time_unreadable", row=row, cell=excerpt(written)))
        elif moment.date() > self.today:
            self.problems.append(finding("cell_day_future", row=row, day=moment.date()))
        else:
            return moment
        return None

    def _read_dated(self, row: int, identity: str, data: _Json, moment: datetime) -> None:
        kind, status = str(data.get("event_type")), data.get("status", "accepted")
        is_valid = status in ("accepted", "unsafe")
        values = self._values(row, data) if is_valid else {}
        if "weight_g" in values:
            values["weighed_at"] = moment.time()
        shared: _Json = {"flow": "import", "day": moment.date(), "flags": _signs(data), **values}
        if is_valid and (target := self._target(data)):
            clears = tuple(name for name in _CARRIED if name not in values)  # it replaces it whole
            self._keep(row, identity, Corrected(supersedes=target, clears=clears, **shared))
        elif values or shared["flags"] or (is_valid and "check_in" in data):
            self._keep(row, identity, Observed(looks_back="trainer_session" not in data, **shared))
        else:
            self.passed_types[kind if is_valid else f"{kind}: {status}"] += 1

    def _target(self, data: _Json) -> str | None:
        """A correction of a row that was skipped takes that row's place."""
        target = str(data.get("supersedes") or "") or None
        return self.skipped.get(target, target) if target and target not in self.events else target

    def _values(self, row: int, data: _Json) -> _Json:
        self.passed_fields.update(data.keys() - _KNOWN_KEYS)
        values: _Json = {}
        for key, value in _table(data, "check_in").items():
            if value is None or (key, value) == ("body_weight_kg", 0):
                continue
            if key in _NUMBERS:
                values |= self._number(row, key, str(value))
            elif key == "digestion_summary" and (
                found := re.fullmatch("bristol_([1-7])", str(value))
            ):
                values["bristol_type"] = int(found[1])
            else:
                self.passed_fields[key] += 1
        if session := _table(data, "trainer_session"):
            self.passed_fields.update(session.keys() - {"session_done", "intensity_vs_plan"})
            values |= _session(session)
        return values

    def _number(self, row: int, key: str, written: str) -> dict[str, int]:
        """The value under our name and in our unit, or nothing if it cannot be used."""
        name, factor = _NUMBERS[key]
        lowest, highest = ACCEPTED[name]
        cell = excerpt(written)
        if not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", written):
            self.problems.append(finding("cell_unreadable", row=row, field=name, cell=cell))
        elif lowest <= (amount := scaled(Decimal(written), factor)) <= highest:
            return {name: amount}
        else:
            self.problems.append(finding("cell_measure_impossible", row=row, field=name, cell=cell))
        return {}

    def _keep_hold(self, row: int, identity: str, signs: tuple[str, ...]) -> None:
        """A hold is never lost with its row. Without a day of its own, it holds from today."""
        if signs:
            self._keep(row, identity, Observed(flow="import", day=self.today, flags=signs))

    def _keep(self, row: int, identity: str, event: Observed | Corrected) -> None:
        if self.events.get(identity, event) != event:
            self.problems.append(finding("ledger_id_repeated", row=row))
            identity = f"{identity} {digest_of(event)}"
        self.events[identity], self.rows[identity] = event, row


def _table(data: _Json, key: str) -> _Json:
    return value if isinstance(value := data.get(key), dict) else {}


def _session(session: _Json) -> dict[str, str]:
    if session.get("session_done") is False:
        return {"session": "not_done"}
    if session.get("session_done") is True:
        return {"session": _INTENSITIES.get(str(session.get("intensity_vs_plan")), "as_planned")}
    return {}


def _signs(data: _Json) -> tuple[str, ...]:
    """What a row's hold is for, or nothing if it is no hold."""
    safety = _table(data, "safety")
    is_hold = data.get("status") == "unsafe" or data.get("event_type") in _HOLD_TYPES
    if not (is_hold or safety.get("coaching_held")):
        return ()
    signals = safety.get("signals")
    named = [excerpt(str(each)) for each in signals] if isinstance(signals, list) else []
    return tuple(named[:_LISTED]) or (_UNNAMED_HOLD,)


def _counted(names: Counter[str]) -> tuple[str, ...]:
    listed = sorted(names.items())[:_LISTED]
    return tuple(f"{excerpt(name)} ({count})" for name, count in listed)
