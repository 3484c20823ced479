"""A file as grids of text, with rows numbered as a spreadsheet shows them. No cell is judged."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Final

import fastexcel
import polars as pl

from pipelines.importers.cells.headers import meaning_of
from pipelines.importers.files.limits import (
    require_table_length,
    require_table_shape,
    require_table_size,
)
from pipelines.importers.files.sources import ZIP_DAMAGE, Source, files_in, opened
from pipelines.records.findings import Finding, Refusal

HEADER_WITHIN_ROWS: Final = 50

Knows = Callable[[str], object]  # true for a cell that is one of the headers looked for

_SEPARATORS: Final = ",\t;|"
_BATCH_ROWS: Final = 20_000
_PREVIEW_CHARACTERS: Final = 50_000
_LONGEST_LINE: Final = 1_000_000
_FILLED_CELL: Final = re.compile(rb'\br="([A-Z]{1,7})(\d{1,10})"[^<>]{0,200}(?<!/)>')


@dataclass(frozen=True)
class Grid:
    cells: pl.DataFrame  # `row`, `width` (how many cells the row had), then "0", "1", ...
    sheet: str = ""
    separator: str | None = None
    notes: tuple[Finding, ...] = ()  # on how a file that is no table was made into one

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for row, width, *cells in self.cells.iter_rows():
            yield row, cells[:width]

    def top(self) -> list[tuple[int, list[str]]]:
        """The rows among which the header must be."""
        return list(islice(self.rows(), HEADER_WITHIN_ROWS))


def read_grids(path: Path, knows: Knows = meaning_of) -> list[Grid]:
    with opened(path) as source:
        return grids_in(source, knows)


def grids_in(source: Source, knows: Knows = meaning_of) -> list[Grid]:
    """One grid for a text file, or one for each visible sheet. The content decides which."""
    if source.is_zip:
        return _sheets(source.read())
    return [delimited(source.text(), source.report, knows)]


def grid_of(headers: Sequence[str], rows: Iterable[tuple[int, Sequence[object]]]) -> Grid:
    """A grid for a file that is no table. Each row has the number by which a person finds it."""
    texts = ((number, ["" if each is None else str(each) for each in row]) for number, row in rows)
    numbers, cells = zip((0, headers), *texts, strict=True)
    return Grid(_tidy(_frame(cells)).with_columns(row=pl.Series(numbers, dtype=pl.Int64)))


def delimited(text: str, report: Callable[[float], None], knows: Knows = meaning_of) -> Grid:
    preview = text[:_PREVIEW_CHARACTERS]
    separator = max(_SEPARATORS, key=lambda separator: _fit(preview, separator, knows))
    data = text.encode()
    buffer = io.BytesIO(data)
    # Not a StringIO, which takes four bytes for each character.
    lines = io.TextIOWrapper(buffer, encoding="utf-8", newline="")
    rows = _split(lines, separator)
    batches, height, width, filled = [], 0, 1, 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        height, width = height + len(batch), max(width, *map(len, batch))
        filled += sum(map(any, batch))  # a spreadsheet may save a million empty rows
        require_table_shape(height, width)
        require_table_length(filled)
        batches.append(_frame(batch))
        report(buffer.tell() / len(data))
    return Grid(_tidy(pl.concat(batches, how="diagonal")), separator=separator)


def _fit(preview: str, separator: str, knows: Knows) -> tuple[int, int]:
    """Counting separators is misled by titles and decimal commas, so headers count first."""
    most_headers = split_rows = 0
    rows = csv.reader(io.StringIO(preview, newline=""), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):  # the full reading reports it, with its row
        for row in islice(rows, HEADER_WITHIN_ROWS):
            most_headers = max(most_headers, sum(bool(knows(cell)) for cell in row))
            split_rows += len(row) > 1
    return most_headers, split_rows


def _split(file: IO[str], separator: str) -> Iterator[list[str]]:
    # Polars' reader needs even rows and one kind of line end. Strict, because a quote left open
    # would otherwise swallow the rows below it without a word.
    rows_read = 0
    try:
        for row in csv.reader(
            _lines(file, separator), delimiter=separator, skipinitialspace=True, strict=True
        ):
            require_table_shape(1, len(row))
            rows_read += 1
            yield row
    except csv.Error:
        raise Refusal("table_broken_row", row=rows_read + 1) from None


def _lines(file: IO[str], separator: str) -> Iterator[str]:
    end = rf"{re.escape(separator)}\r\n"
    opens_with_a_quote = re.compile(rf'(?<![^{end}])"[^"{end}]+"[^"{end}][^{end}]*')
    while line := file.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            raise csv.Error
        if '" ' in line and line.count('"') % 2 == 0:
            line = re.sub(r'("[^"]*")(?: +(?=[,;|\t\r\n]|$))?', r"\1", line)  # `"a" , "b"`
        if '"' in line and line.count('"') % 2 == 0:
            line = opens_with_a_quote.sub(_quoted, line)  # a memo typed as `"치팅" 했음`
        yield line


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _frame(rows: Sequence[Sequence[str]]) -> pl.DataFrame:
    widths = pl.Series("width", [len(row) for row in rows], pl.Int64)
    columns = [pl.Series(str(i), cells, pl.String) for i, cells in enumerate(zip_longest(*rows))]
    return pl.DataFrame([widths, *columns])


def _sheets(data: bytes) -> list[Grid]:
    try:
        _require_modest_workbook(data)
        book = fastexcel.read_excel(data)
        sheets = [
            # Without `skip_rows=0`, empty rows at the top are dropped and the numbering slips.
            book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in book.sheet_names
        ]
        grids = [_sheet(sheet) for sheet in sheets if sheet.visible == "visible" and sheet.width]
    except (*ZIP_DAMAGE, fastexcel.FastExcelError):
        raise Refusal("table_not_workbook") from None
    if not grids:
        raise Refusal("table_empty")
    return grids


def _require_modest_workbook(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one cell in its far corner would take gigabytes."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = files_in(archive)
        require_table_size(sum(part.file_size for part in parts))
        for part in parts:
            rows, letters = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(part)):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            require_table_shape(rows, max(map(_column_number, letters), default=0))
            require_table_length(rows)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number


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
        .str.replace_all(r"[\x00\x1a\u200b\u200e\u200f\ufeff]", "")
        .str.strip_chars()
        .str.replace(r'^="(.*)"$', "${1}")
        .str.strip_prefix("'")
    )
    return cells.select(pl.int_range(1, pl.len() + 1).alias("row"), "width", text)
