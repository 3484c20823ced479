"""Tables as xlsx, CSV and Parquet files. In a spreadsheet, text stays text."""

from collections.abc import Mapping
from io import BytesIO
from typing import Final, Literal, get_args

import polars as pl
import polars.selectors as cs
from xlsxwriter import Workbook

from pipelines.records.findings import Refusal
from pipelines.records.units import KST

TableFormat = Literal["xlsx", "csv", "parquet"]
TABLE_FORMATS: Final[tuple[TableFormat, ...]] = get_args(TableFormat)
MAX_SHEET_ROWS: Final = 1_048_575  # Excel's, less the header

_STARTS_A_FORMULA: Final = r"^(\s*[=+\-@＝＋－＠]|[\t\r])"
_MOMENT: Final = "%Y-%m-%d %H:%M:%S"
_COLUMN_WIDTHS: Final = (12, 48)


def table_file(table: pl.DataFrame, table_format: TableFormat, name: str) -> bytes:
    match table_format:
        case "xlsx":
            return xlsx_file({name: table})
        case "csv":
            return csv_file(table)
        case "parquet":
            table.write_parquet(file := BytesIO())
            return file.getvalue()


def csv_file(table: pl.DataFrame) -> bytes:
    """CSV has no types, so text that a spreadsheet would run gets an apostrophe in front."""
    cells = _as_cells(table).with_columns(cs.string().str.replace(_STARTS_A_FORMULA, "'$1"))
    headers = pl.Series(table.columns).str.replace(_STARTS_A_FORMULA, "'$1")
    # The headers go as a row, since an apostrophe can make two of them alike.
    first_row = pl.DataFrame([headers.to_list()], orient="row")
    # Without the byte order mark, Excel reads Korean as the system's code page.
    first_row.write_csv(file := BytesIO(), include_bom=True, include_header=False)
    cells.write_csv(file, include_header=False, datetime_format=_MOMENT)
    return file.getvalue()


def xlsx_file(sheets: Mapping[str, pl.DataFrame]) -> bytes:
    file = BytesIO()
    # In memory, or XlsxWriter would put health data in the temporary folder.
    with Workbook(file, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        for name, table in sheets.items():
            if len(table) > MAX_SHEET_ROWS:
                raise Refusal("too_many_rows_for_xlsx", table=name, limit=MAX_SHEET_ROWS)
            _add_sheet(workbook, name, _as_cells(table))
    return file.getvalue()


def text_rows(table: pl.DataFrame) -> list[tuple[str, ...]]:
    """For a screen or a terminal. An unknown value is an empty cell."""
    number = cs.float()
    rounded = pl.when(number.abs() < 1).then(number.round_sig_figs(4)).otherwise(number.round(4))
    texts = _as_cells(table).with_columns(rounded, cs.datetime().dt.strftime(_MOMENT))
    return texts.cast(pl.String).fill_null("").rows()


def _add_sheet(workbook: Workbook, name: str, table: pl.DataFrame) -> None:
    sheet, bold = workbook.add_worksheet(name), workbook.add_format({"bold": True})
    looks = {
        pl.Date: workbook.add_format({"num_format": "yyyy-mm-dd"}),
        pl.Datetime: workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
        pl.Time: workbook.add_format({"num_format": "hh:mm"}),
    }
    for place, column in enumerate(table):
        # `write` would take "{=…}" for a formula, whatever the workbook's options say.
        write = sheet.write_string if column.dtype == pl.String else sheet.write
        look = next((look for dtype, look in looks.items() if column.dtype == dtype), None)
        sheet.set_column(place, place, _width(column))
        sheet.write_string(0, place, column.name, bold)
        for row, value in enumerate(column, 1):
            if value is not None:
                write(row, place, value, look)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.width - 1)


def _as_cells(table: pl.DataFrame) -> pl.DataFrame:
    """A cell holds neither a list nor a time zone."""
    return table.with_columns(
        cs.list().cast(pl.List(pl.String)).list.join(", "),
        cs.datetime(time_zone="*").dt.convert_time_zone(KST.key).dt.replace_time_zone(None),
    )


def _width(column: pl.Series) -> int:
    narrowest, widest = _COLUMN_WIDTHS
    longest = max(map(len, map(str, [column.name, *column.head(100)])))
    return min(max(longest + 4, narrowest), widest)
