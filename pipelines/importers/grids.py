"""A file as grids of text, with rows numbered as a spreadsheet shows them. No cell is judged."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Final

import charset_normalizer
import fastexcel
import polars as pl

from pipelines.importers.headers import meaning_of
from pipelines.records.findings import Refusal

LIMIT_MB: Final = 200
LIMIT_COLUMNS: Final = 1_000
HEADER_WITHIN_ROWS: Final = 50

_LIMIT_BYTES: Final = LIMIT_MB * 1_000_000
_ZIP: Final = b"PK\x03\x04"
_SEPARATORS: Final = ",\t;|"
_BATCH_ROWS: Final = 20_000
_PREVIEW_CHARACTERS: Final = 50_000


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame  # `row`, `width` (how many cells the row had), then "0", "1", ...
    sheet: str = ""
    separator: str | None = None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for row, width, *cells in self.cells.iter_rows():
            yield row, cells[:width]


def read_grids(path: Path) -> list[Grid]:
    """One grid for a text file, or one for each visible sheet. The content decides which."""
    data = _read_bytes(path)
    if data.startswith(_ZIP):
        return _sheets(data)
    return [_delimited(_text(data))]


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise Refusal("table_is_folder")
        if path.stat().st_size > _LIMIT_BYTES:
            raise Refusal("table_too_large", limit_mb=LIMIT_MB)
        with path.open("rb") as file:
            data = file.read(_LIMIT_BYTES + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        raise Refusal("table_missing") from None
    except OSError:
        raise Refusal("table_cannot_open") from None
    if len(data) > _LIMIT_BYTES:
        raise Refusal("table_too_large", limit_mb=LIMIT_MB)
    return data


def _text(data: bytes) -> str:
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "cp949", "utf_16", "cp1252"]
    ).best()
    if match is None:
        raise Refusal("table_not_text")
    text = str(match)
    if not text.strip():
        raise Refusal("table_empty")
    return text


def _delimited(text: str) -> Grid:
    preview = text[:_PREVIEW_CHARACTERS]
    # Counting separators would be misled by titles and decimal commas. The header is not.
    separator = max(_SEPARATORS, key=lambda separator: _headers_found(preview, separator))
    if not _headers_found(preview, separator):
        raise Refusal("table_no_header", rows=HEADER_WITHIN_ROWS)
    rows = _split(text, separator)
    batches = []
    while batch := list(islice(rows, _BATCH_ROWS)):
        batches.append(_frame(batch))
    return Grid(_tidy(pl.concat(batches, how="diagonal")), separator=separator)


def _headers_found(preview: str, separator: str) -> int:
    most = 0
    rows = csv.reader(io.StringIO(preview, newline=""), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # the full reading reports it, with its row
        for row in islice(rows, HEADER_WITHIN_ROWS):
            most = max(most, sum(meaning_of(cell) is not None for cell in row))
    return most


def _split(text: str, separator: str) -> Iterator[list[str]]:
    # Polars' reader needs even rows and one kind of line end. Strict, because a quote left open
    # would otherwise swallow the rows below it without a word.
    lines = io.StringIO(text, newline="")
    rows_read = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            if len(row) > LIMIT_COLUMNS:
                raise Refusal("table_too_wide", limit=LIMIT_COLUMNS)
            rows_read += 1
            yield row
    except csv.Error:
        raise Refusal("table_broken_row", row=rows_read + 1) from None


def _frame(rows: list[list[str]]) -> pl.DataFrame:
    widths = pl.Series("width", [len(row) for row in rows], pl.Int64)
    columns = [pl.Series(str(i), cells, pl.String) for i, cells in enumerate(zip_longest(*rows))]
    return pl.DataFrame([widths, *columns])


def _sheets(data: bytes) -> list[Grid]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LIMIT_BYTES:
                raise Refusal("table_too_large", limit_mb=LIMIT_MB)
        book = fastexcel.read_excel(data)
        sheets = [
            # Without `skip_rows=0`, empty rows at the top are dropped and the numbering slips.
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        grids = [_sheet(sheet) for sheet in sheets if sheet.visible == "visible" and sheet.width]
    except (zipfile.BadZipFile, fastexcel.FastExcelError, NotImplementedError, ValueError):
        raise Refusal("table_not_workbook") from None
    if not grids:
        raise Refusal("table_empty")
    return grids


def _sheet(sheet: fastexcel.ExcelSheet) -> Grid:
    cells = sheet.to_polars()
    cells.columns = [str(index) for index in range(cells.width)]
    width = pl.lit(cells.width, pl.Int64).alias("width")
    return Grid(_tidy(cells.select(width, pl.all())), sheet=sheet.name)


def _tidy(cells: pl.DataFrame) -> pl.DataFrame:
    """Number the rows, and take off what is wrapped around a cell: spaces, `="…"` and `'`."""
    text = (
        pl.col(pl.String)
        .fill_null("")
        .str.replace_all(r"[\x00\u200b\u200e\u200f\ufeff]", "")
        .str.strip_chars()
        .str.replace(r'^="(.*)"$', "${1}")
        .str.strip_prefix("'")
    )
    return cells.select(pl.int_range(1, pl.len() + 1).alias("row"), "width", text)
