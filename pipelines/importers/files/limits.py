"""How much a file may hold. Each limit is far above real use, and is checked before the work."""

import re
from typing import Final

from pipelines.records.findings import Refusal

MB: Final = 1_000_000
TABLE_BYTES: Final = 200 * MB
STREAM_BYTES: Final = 8_000 * MB  # for a file that is never held in memory
ZIP_TABLE_BYTES: Final = 1_000 * MB  # all the tables of one zip
ZIP_ENTRIES: Final = 100_000
ROWS: Final = 500_000  # each takes about 2 kB while it is imported
COLUMNS: Final = 1_000
CELLS: Final = 100_000_000  # rows times columns, since empty cells take memory too
NESTING: Final = 64

_STRING_OR_BRACKET: Final = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_STEP: Final = {"[": 1, "{": 1, "]": -1, "}": -1}


def require_table_size(size: int) -> None:
    if size > TABLE_BYTES:
        raise Refusal("table_too_large", limit_mb=TABLE_BYTES // MB)


def require_table_length(rows: int) -> None:
    if rows > ROWS:
        raise Refusal("table_too_long", limit=ROWS)


def require_table_shape(rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise Refusal("table_too_wide", limit=COLUMNS)
    if rows * columns > CELLS:
        raise Refusal("table_too_many_cells", limit=CELLS)


def require_shallow_json(text: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        depth += _STEP.get(token[0], 0)
        if depth > NESTING:
            raise Refusal("file_too_deep", limit=NESTING)
