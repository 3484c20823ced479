"""Streams Apple Health's XML, which can be gigabytes, and keeps only measurements and daily sums.

A record's line in the file is its row.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from itertools import chain
from typing import Final
from xml.parsers import expat

from pipelines.importers.files.grids import Grid, grid_of
from pipelines.importers.files.limits import MB, NESTING, STREAM_BYTES
from pipelines.importers.files.sources import Source
from pipelines.records.findings import Refusal, finding
from pipelines.records.units import kst_day

ROOT: Final = rb"<HealthData[\s>]"

_MEASURED: Final = {
    "HKQuantityTypeIdentifierBodyMass": "weight",
    "HKQuantityTypeIdentifierBodyFatPercentage": "body fat",
    "HKQuantityTypeIdentifierWaistCircumference": "waist",
}
_EATEN: Final = {
    "HKQuantityTypeIdentifierDietaryEnergyConsumed": "energy",
    "HKQuantityTypeIdentifierDietaryProtein": "protein (g)",
    "HKQuantityTypeIdentifierDietaryCarbohydrates": "carbs (g)",
    "HKQuantityTypeIdentifierDietaryFatTotal": "fat (g)",
}
_WANTED: Final = _MEASURED | _EATEN
_HEADERS: Final = ("date", *_WANTED.values())
_ENERGY_UNITS: Final = {"kcal": Decimal(1), "Cal": Decimal(1), "kJ": 1 / Decimal("4.184")}
_MASS_UNITS: Final = {"g": Decimal(1), "mg": Decimal("0.001")}
_NUMBER: Final = re.compile(r"[0-9]{1,9}(\.[0-9]{1,30})?(e-?[0-9]{1,2})?", re.IGNORECASE)

_CONTROL: Final = bytes(set(range(32)) - set(b"\t\n\r"))  # apps put them in names; XML forbids it
_SECOND_START_DATE: Final = re.compile(rb'( startDate="[^"]*") startDate=')  # iOS 16, in workouts
_LONGEST_TAG: Final = 4 * MB
_MOST_ROWS: Final = 200_000
_LONGEST_CELL: Final = 60


@dataclass
class _Total:
    """What one app wrote for one day. A record that cannot be read stands in for its sum."""

    line: int
    sums: dict[str, Decimal] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)

    def cells(self) -> dict[str, str]:
        return {header: f"{total:.6f}" for header, total in self.sums.items()} | self.unreadable


class _Collector:
    def __init__(self, first_line: int) -> None:
        self.parser = expat.ParserCreate("utf-8", intern=None)
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.rows: list[tuple[int, list[str]]] = []
        self.totals: dict[tuple[date, str], _Total] = {}  # by day and app
        self._first_line = first_line
        self._depth = 0

    @property
    def line(self) -> int:
        return self._first_line + self.parser.CurrentLineNumber - 1

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        # A record that lies deeper is inside a correlation, and repeats one of these.
        if self._depth == 2:
            if attributes.get("type") in _WANTED and name == "Record":
                self._keep(attributes)
        elif self._depth > NESTING:
            raise Refusal("file_too_deep", limit=NESTING)

    def _end(self, _: str) -> None:
        self._depth -= 1

    def _keep(self, record: dict[str, str]) -> None:
        header, start = _WANTED[record["type"]], record.get("startDate", "")
        if record["type"] in _EATEN and (day := _day_of(start)):
            app = record.get("sourceName", "")[:_LONGEST_CELL]
            _add(self.totals.setdefault((day, app), _Total(self.line)), header, record)
        else:
            self.rows.append((self.line, _row(start, {header: _cell(record)})))
        if len(self.rows) + len(self.totals) > _MOST_ROWS:
            raise Refusal("stream_too_many_records", limit=_MOST_ROWS)


def records_as_grid(source: Source) -> Grid:
    if source.size > STREAM_BYTES:
        raise Refusal("stream_too_large", limit_gb=STREAM_BYTES // (1_000 * MB))
    # Parsing starts at the root. The DTD before it is invalid in some releases, and without a
    # DTD no entity can be declared.
    root = re.search(ROOT, source.head)
    start = root.start() if root else 0
    collector = _Collector(first_line=source.head.count(b"\n", 0, start) + 1)
    _parse(source, start, collector)
    by_day: defaultdict[date, list[_Total]] = defaultdict(list)
    for (day, _), total in collector.totals.items():
        by_day[day].append(total)
    rows = collector.rows + [_fullest(day, totals) for day, totals in by_day.items()]
    shared = sum(len(totals) > 1 for totals in by_day.values())
    notes = (finding("apple_several_apps", count=shared),) if shared else ()
    return replace(grid_of(_HEADERS, sorted(rows)), notes=notes)


def _parse(source: Source, start: int, collector: _Collector) -> None:
    parser, fed = collector.parser, 0
    try:
        for piece in _mended_pieces(source, start):
            parser.Parse(piece)
            fed += len(piece)
            if fed - parser.CurrentByteIndex > _LONGEST_TAG:
                raise expat.ExpatError
            source.report(fed / source.size)
        parser.Parse(b"", True)
    except expat.ExpatError:
        raise Refusal("apple_damaged", line=collector.line) from None


def _mended_pieces(source: Source, start: int) -> Iterator[bytes]:
    """The document in pieces that end between two tags, so that each can be mended alone."""
    chunks = source.chunks()
    rest = b""
    for chunk in chain([next(chunks)[start:]], chunks):
        data = rest + chunk.translate(None, _CONTROL)
        end = data.rfind(b">") + 1 or len(data)
        piece, rest = data[:end], data[end:]
        has_workouts = b"<WorkoutStatistics" in piece
        yield _SECOND_START_DATE.sub(rb"\1 endDate=", piece) if has_workouts else piece
    yield rest


def _day_of(start: str) -> date | None:
    try:
        moment = datetime.fromisoformat(start.replace(" +", "+").replace(" -", "-"))
        return kst_day(moment) if moment.tzinfo else moment.date()
    except (ValueError, OverflowError):
        return None


def _add(total: _Total, header: str, record: dict[str, str]) -> None:
    factor = (_ENERGY_UNITS if header == "energy" else _MASS_UNITS).get(record.get("unit", ""))
    value = record.get("value", "").replace(",", ".")
    if factor and _NUMBER.fullmatch(value):
        total.sums[header] = total.sums.get(header, Decimal(0)) + Decimal(value) * factor
    else:
        total.unreadable[header] = f"({_cell(record)})"  # in brackets, it is read as no amount


def _cell(record: dict[str, str]) -> str:
    unit = record.get("unit", "").replace("%", "")  # 15% is written as 0.15
    return f"{record.get('value', '')} {unit}"[:_LONGEST_CELL]


def _fullest(day: date, totals: list[_Total]) -> tuple[int, list[str]]:
    """Two apps on one day have mostly logged the same food, so they are never added."""
    total = max(totals, key=lambda each: each.sums.get("energy", Decimal(-1)))
    return total.line, _row(day.isoformat(), total.cells())


def _row(start: str, cells: dict[str, str]) -> list[str]:
    return [start[:_LONGEST_CELL], *(cells.get(header, "") for header in _HEADERS[1:])]
