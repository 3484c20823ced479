"""Files as people send them, and what the importers make of them."""

import csv
import io
import zipfile
from datetime import date
from textwrap import dedent

import pytest
import xlsxwriter

from pipelines.importers.files.sources import Source
from pipelines.importers.log import joined
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import logs_in
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES
from tests.support.paths import ROOT
from workbench.wording.phrases import Phrases

EXPORTS = ROOT / "tests" / "exports"
TODAY = date(2026, 12, 25)


def as_bytes(content):
    return dedent(content).lstrip("\n").encode() if isinstance(content, str) else content


def read_all(content, name="log.csv", today=TODAY, **options):
    """Reads text or bytes as a file, and checks that whatever comes of it can be said."""
    logs = logs_in(Source.of(name, io.BytesIO(as_bytes(content))), ReadOptions(**options), today)
    for log in logs:
        assert_worded(*log.notes, *log.problems)
    return logs


def read(content, **options):
    [log] = read_all(content, **options)
    return log


def refusal(content, **options):
    with pytest.raises(Refusal) as raised:
        read_all(content, **options)
    assert_worded(raised.value.finding, *raised.value.details)
    return raised.value


def assert_worded(*findings):
    for language in LANGUAGES:
        assert all(Phrases(language).finding(finding) for finding in findings)


def values(logs, *fields):
    """Of one log or a list: a tuple for each record, or a bare value if one field is asked for."""
    records = joined(log.records for log in (logs if isinstance(logs, list) else [logs]))
    rows = records.select(fields).rows()
    return rows if len(fields) > 1 else [value for (value,) in rows]


def problems(log):
    return [(problem.params["row"], problem.code) for problem in log.problems]


def notes(log):
    return [note.code for note in log.notes]


def table(*rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
    return data.getvalue()


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def sample(pattern):
    [path] = EXPORTS.glob(pattern)
    return path.read_bytes()


def health_record(kind, value, unit, start="2026-03-02 07:10:00 +0900", app="Health"):
    """One element of Apple Health's export."""
    return (
        f'<Record type="HKQuantityTypeIdentifier{kind}" sourceName="{app}" unit="{unit}" '
        f'startDate="{start}" endDate="{start}" value="{value}"/>'
    )


def health_export(*elements, doctype=""):
    body = "\n".join(elements)
    return f'<?xml version="1.0"?>\n{doctype}<HealthData locale="ko_KR">\n{body}\n</HealthData>'
