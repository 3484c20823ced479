"""Histories written out in random ordinary forms are read back, and damage is never a crash."""

import csv
import io
from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from pipelines.importers.files.sources import Source
from pipelines.records.findings import Refusal
from tests.support.import_files import (
    EXPORTS,
    TODAY,
    assert_worded,
    problems,
    read,
    read_all,
    sample,
    values,
    workbook,
    zipped,
)
from tests.support.paths import SAMPLES
from workbench.roster.spreadsheet.customers import read_roster

FIELDS = ("day", "weight_g", "energy_kcal", "protein_g", "body_fat_bp")
HEADERS = (
    ["day", "Date", "날짜", "측정 일자"],
    ["weight_kg", "Weight (kg)", "체중(㎏)", "공복 체중"],
    ["kcal", "Calories", "섭취 칼로리 (kcal)", "열량"],
    ["protein_g", "Protein (g)", "단백질(g)"],
    ["Body Fat %", "체지방률(%)"],
)
DATES = {
    "{0:%Y-%m-%d}": None,
    "{0:%Y%m%d}": None,
    "{0.year}. {0.month}. {0.day}.": None,
    "{0.year}년 {0.month}월 {0.day}일": None,
    "{0:%Y/%m/%d} 오후 7:05": None,
    "{0:%b} {0.day}, {0.year}": None,
    "{0:%d.%m.%Y}": "dmy",
    "{0.month}/{0.day}/{0:%y}": "mdy",
    "{0:%y.%m.%d}": "ymd",
}
FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
FILES = [
    path.read_bytes() for path in sorted(EXPORTS.glob("[!.]*")) if path.name != "expected.json"
]
ROSTER = (SAMPLES / "roster.csv").read_bytes()

histories = st.lists(
    st.tuples(
        st.dates(date(2000, 1, 1), TODAY),
        st.integers(4_000, 12_000).map(lambda tens: 10 * tens),
        st.none() | st.integers(500, 6_000),
        st.none() | st.integers(1, 300),
        st.none() | st.integers(50, 500).map(lambda tens: 10 * tens),
    ),
    min_size=1,
    max_size=6,
    unique_by=lambda day: day[0],
)


@st.composite
def forms(draw, history):
    """A file, and the order of its dates if it may be asked for."""

    def one_of(*options):
        return draw(st.sampled_from(options))

    case, written = one_of(str, str.upper, str.lower), one_of(*DATES)
    mark, thousands = one_of((".", ""), (".", ","), (",", ""), (",", " "))
    blank, kg, is_wide = one_of("", "-", "n/a"), one_of("", "kg", " kg"), one_of(False, True)
    is_workbook = one_of(False, False, True)
    is_typed = not is_workbook or one_of(False, True)

    def number(value, per_unit, unit=""):
        if value is None or not is_typed:
            return value / per_unit if value else blank
        text = f"{value / per_unit:,g}".translate({ord(","): thousands, ord("."): mark})
        return (text.translate(FULL_WIDTH) if is_wide else text) + unit

    rows = [[case(one_of(*names)) for names in HEADERS] + ["메모"]]
    for day, weight_g, kcal, protein_g, fat_bp in history:
        amounts = (
            number(weight_g, 1_000, kg),
            number(kcal, 1),
            number(protein_g, 1),
            number(fat_bp, 100),
        )
        memo = one_of("", "회식, 2차; 늦게 잠", '"치팅"\n데이')
        rows += [[written.format(day) if is_typed else day, *amounts, memo]]
        rows += one_of([], [], [[""] * 6])
    places = draw(st.permutations(range(6)))
    rows = one_of([], [["3월 기록, 김민지"], []]) + [[row[each] for each in places] for row in rows]
    if is_workbook:
        return workbook(log=rows), DATES[written]
    text = io.StringIO()
    quoting, end = one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL), one_of("\n", "\r\n")
    csv.writer(text, delimiter=one_of(*",;\t"), lineterminator=end, quoting=quoting).writerows(rows)
    data = text.getvalue().encode(one_of("utf-8", "utf-8-sig", "cp949", "utf-16"))
    return one_of(data, data, zipped({"기록.csv": data})), DATES[written]


@given(st.data(), histories)
def test_what_is_written_is_read_back_and_only_the_order_of_dates_is_asked(data, history):
    content, order = data.draw(forms(history))
    try:
        log = read(content)
    except Refusal as refusal:
        assert (refusal.code, bool(order)) == ("table_date_order", True)  # noqa: PT017
        log = read(content, date_order=order)
    assert (values(log, *FIELDS), problems(log)) == (history, [])


@st.composite
def damaged(draw, originals):
    data = bytearray(draw(st.sampled_from(originals)))
    junk = st.binary(max_size=4) | st.sampled_from(
        [b'"', b",", b"\n", b"9" * 30, b"[", b"<", b"-", b"e9"]
    )
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.sampled_from([0, 1, 1, 8, 100, 10_000]))] = draw(junk)
    return bytes(data)


def reads_or_refuses_in_words(reading):
    try:
        reading()
    except Refusal as refusal:
        assert_worded(refusal.finding, *refusal.details)


@given(damaged([*FILES, sample("pred*").replace(b"2027", b"2026"), zipped({"a": FILES[0]})]))
def test_a_damaged_log_is_read_or_refused_in_words(content):
    reads_or_refuses_in_words(lambda: read_all(content))


@given(damaged([ROSTER]))
def test_a_damaged_roster_is_read_or_refused_in_words(content):
    reads_or_refuses_in_words(lambda: read_roster(Source.of("roster", io.BytesIO(content)), TODAY))
