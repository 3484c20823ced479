"""Fitbit's weights are a JSON array. An entry's place in it is its row."""

from typing import Final

import msgspec

from pipelines.importers.grids import Grid, grid_of
from pipelines.importers.limits import require_shallow_json
from pipelines.importers.sources import Source
from pipelines.records.findings import Refusal

OPENING: Final = rb'\A(\xef\xbb\xbf)?\s*\[\s*\{(?=[^{}]*"logId")(?=[^{}]*"weight")'
_HEADERS: Final = {"date": "date", "time": "time", "weight": "weight", "fat": "body fat"}
_NO_TIME: Final = "23:59:59"  # for a weight that was typed in

_Entries = list[dict[str, object]]


def entries_as_grid(source: Source) -> Grid:
    text = source.text()
    require_shallow_json(text)
    try:
        entries = msgspec.json.decode(text, type=_Entries)
    except msgspec.DecodeError:
        raise Refusal("file_damaged") from None
    rows = ([_cell(entry.get(key)) for key in _HEADERS] for entry in entries)
    return grid_of(list(_HEADERS.values()), enumerate(rows, 1))


def _cell(value: object) -> str:
    return "" if value in (None, _NO_TIME) else str(value)
