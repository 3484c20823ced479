"""How much of a file a finding quotes: enough to find the place, however large the file."""

from collections.abc import Iterable
from typing import Final

import polars as pl

from pipelines.records.findings import Finding, finding

CAUSES_SHOWN: Final = 10


def excerpt(cell: str) -> str:
    """Enough of a cell to find it by, on one line."""
    return "".join(character if character.isprintable() else " " for character in cell[:40])


def headers_shown(headers: Iterable[str]) -> tuple[str, ...]:
    return tuple(header[:100] for header in headers if header)[:30]


def rows_note(code: str, rows: pl.DataFrame) -> list[Finding]:
    """One note on all these rows, which counts them and lists the first, or none on no rows."""
    numbers = [str(row) for row in rows["row"].head(CAUSES_SHOWN)]
    listed = (*numbers, "…") if rows.height > CAUSES_SHOWN else tuple(numbers)
    return [finding(code, count=rows.height, rows=listed)] if numbers else []
