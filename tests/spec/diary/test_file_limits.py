"""Input past a limit is refused by name, from what its size or its first part shows."""

import io
from dataclasses import replace

import pytest

from pipelines.importers.files import limits
from pipelines.importers.files.sources import Source
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import logs_in
from pipelines.records.findings import Refusal
from tests.support.import_files import (
    TODAY,
    health_export,
    health_record,
    read,
    refusal,
    workbook,
    zipped,
)

LOG = "day,kg\n2026-03-02,72.4\n"
WEIGH_IN = health_record("BodyMass", 72.4, "kg")


def claiming(size, name="log.csv", *, flags=0):
    """A zip whose directory says that its small entry unpacks to this size."""
    data = bytearray(zipped({name: LOG}))
    entry = data.index(b"PK\x01\x02")
    data[entry + 8] |= flags
    data[entry + 24 : entry + 28] = size.to_bytes(4, "little")
    return bytes(data)


def nested(depth):
    return health_export(WEIGH_IN, "<a>" * (depth - 1) + "</a>" * (depth - 1))


CASES = {
    "an entry too large": (claiming(limits.TABLE_BYTES + 1), "table_too_large"),
    "a workbook too large": (
        claiming(limits.TABLE_BYTES + 1, "xl/workbook.xml"),
        "table_too_large",
    ),
    "an entry larger than it says": (claiming(5), "file_damaged"),
    "a password": (claiming(len(LOG), flags=1), "zip_locked"),
    "a far column": (workbook(log=[["day", "kg"], [None] * 16_000 + [1]]), "table_too_wide"),
    "a far corner": (
        workbook(log=[["day", "kg"], *[[]] * 200_000, [None] * 900 + [1]]),
        "table_too_many_cells",
    ),
    "too many rows": (LOG + "1\n" * limits.ROWS, "table_too_long"),
    "an endless line": (LOG + "1," * 600_000, "table_broken_row"),
    "deep XML": (nested(limits.NESTING + 1), "file_too_deep"),
    "an endless tag": (health_export(f'<a b="{">" * 5_000_000}"/>', WEIGH_IN), "apple_damaged"),
    "deep JSON": ('[{"logId":1,"weight":' + "[" * 100_000, "file_too_deep"),
    "a deep ledger": ('{"occurred_at_kst":' + "[" * 100_000, "file_too_deep"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_file_past_a_limit_is_refused_with_that_limits_code(case):
    content, code = CASES[case]
    assert refusal(content).code == code


def test_nesting_at_the_limit_is_read():
    assert len(read(nested(limits.NESTING)).records) == 1


def test_only_apple_health_may_be_larger_than_a_table():
    export = Source.of("export.xml", io.BytesIO(health_export(WEIGH_IN).encode()))
    assert logs_in(replace(export, size=limits.STREAM_BYTES), ReadOptions(), TODAY)
    with pytest.raises(Refusal, match="stream_too_large"):
        logs_in(replace(export, size=limits.STREAM_BYTES + 1), ReadOptions(), TODAY)


@pytest.mark.parametrize(
    "text", [LOG + "\n" * 50_000, health_export(*[WEIGH_IN] * 4_000)], ids=["table", "xml"]
)
def test_a_long_file_reports_its_progress(text):
    shares = []
    source = Source.of("long", io.BytesIO(text.encode()), lambda _, share: shares.append(share))
    logs_in(source, ReadOptions(), TODAY)
    assert shares == sorted(shares)
    assert shares[0] < 0.6 < 0.99 < shares[-1] <= 1
