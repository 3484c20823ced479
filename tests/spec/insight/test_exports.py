"""An exported table opens in a spreadsheet with its text as text and its numbers as numbers."""

from datetime import UTC, date, datetime
from io import BytesIO
from zipfile import ZipFile

import polars as pl
import pytest

from pipelines.records.findings import Refusal
from workbench.table_files import MAX_SHEET_ROWS, table_file

TEXTS = [
    "=1+1",
    "{=SUM(A1)}",
    "+82 10",
    "-하나",
    "@me",
    " =1",
    "http://127.0.0.1/",
    "007",
    "김하나",
]
TABLE = pl.DataFrame({"=name": TEXTS}).with_columns(
    rate_bp=-50,
    day=date(2026, 3, 2),
    at=datetime(2026, 3, 2, 15, 30, tzinfo=UTC),
    reasons=pl.lit(["=cooldown", "settling"]),
)


def test_a_workbook_holds_no_formula_and_no_link():
    file = table_file(TABLE, "xlsx", "people")
    sheet = ZipFile(BytesIO(file)).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    read = pl.read_excel(file, sheet_name="people")
    assert read["=name"].to_list() == TEXTS
    in_seoul = datetime(2026, 3, 3, 0, 30)  # noqa: DTZ001
    assert read.row(0)[1:] == (-50, date(2026, 3, 2), in_seoul, "=cooldown, settling")


def test_csv_disarms_text_and_leaves_negative_numbers_alone():
    file = table_file(TABLE, "csv", "people")
    assert file.startswith("\ufeff'=name,rate_bp".encode())
    read = pl.read_csv(file, infer_schema=False)
    assert read["'=name"].to_list() == [
        "'=1+1",
        "{=SUM(A1)}",
        "'+82 10",
        "'-하나",
        "'@me",
        "' =1",
        *TEXTS[6:],
    ]
    assert read.row(0)[1:] == ("-50", "2026-03-02", "2026-03-03 00:30:00", "'=cooldown, settling")


def test_parquet_is_the_table_itself():
    assert pl.read_parquet(table_file(TABLE, "parquet", "people")).equals(TABLE)


def test_a_table_too_long_for_a_sheet_is_refused_and_never_cut():
    with pytest.raises(Refusal, match="too_many_rows_for_xlsx"):
        table_file(pl.select(row=pl.int_range(MAX_SHEET_ROWS + 1)), "xlsx", "long")
