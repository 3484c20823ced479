"""A coach's query reads the views that it is given, and can do nothing else."""

import json
from datetime import date

import polars as pl
import pytest

from pipelines.cohort import user_sql
from pipelines.cohort.user_sql import run_query
from pipelines.records.findings import Refusal
from workbench.table_files import TABLE_FORMATS, table_file, text_rows
from workbench.wording.phrases import Phrases

VIEWS = {
    "days": pl.DataFrame({"customer": ["a", "a"], "day": date(2026, 3, 2), "weight_g": [70, 71]}),
    "cohort": pl.DataFrame({"customer": ["a"]}),
}


def refusal_of(query):
    with pytest.raises(Refusal) as raised:
        run_query(query, VIEWS)
    return raised.value


def test_a_sum_of_integers_is_an_integer():
    result = run_query("select sum(weight_g) as total, avg(weight_g) as mean from days;", VIEWS)
    assert json.loads(result.write_json()) == [{"total": 141, "mean": 70.5}]


def test_a_wrong_query_gives_duckdbs_message_and_the_views():
    sentence = Phrases("en").refusal(refusal_of("select weight from days"))
    assert 'Referenced column "weight" not found' in sentence
    assert "The views are: days, cohort." in sentence


@pytest.mark.parametrize(
    "query",
    [
        "create table mine as select 1",
        "drop view days",
        "copy days to '{out}'",
        "select 1; copy days to '{out}'",
        "attach '{out}'",
        "set enable_external_access = true",
        "export database '{out}'",
    ],
)
def test_whatever_writes_is_refused(query, tmp_path):
    assert refusal_of(query.format(out=tmp_path / "out")).code == "query_not_a_select"
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "query",
    ["from read_csv('{file}')", "from '{file}'", "from read_text('{file}')", "from glob('{file}')"],
)
def test_no_file_can_be_read(query, tmp_path):
    file = tmp_path / "other.csv"
    file.write_text("customer\nsomebody else\n")
    assert refusal_of(query.format(file=file)).code == "query_reads_a_file"


def test_no_variable_of_ours_can_be_read():
    assert refusal_of("from frame").code == "query_failed"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("select count(*) from range(100_000_000_000)", "query_too_slow"),
        ("from range(100_000)", "query_too_large"),
        ("select 1" + " " * 20_000, "query_too_long"),
        (" -- nothing", "query_missing"),
    ],
    ids=lambda each: each[:20],
)
def test_a_query_past_a_limit_is_refused_and_never_cut_short(query, code, monkeypatch):
    monkeypatch.setattr(user_sql, "MAX_SECONDS", 0.5 if code == "query_too_slow" else 60)
    monkeypatch.setattr(user_sql, "MAX_RESULT_ROWS", 99_999)
    assert refusal_of(query).code == code


def test_any_type_of_result_can_be_shown_and_saved():
    result = run_query(
        """select 1.50 a, 2 a, interval 1 day, uuid(), 'x'::blob, {'a': 1}, [1, 2], [[1]], null,
                  timestamptz '2026-03-02 09:00', 1 / 0, 'infinity'::date, date '20000-01-01',
                  time '07:30', 3 "a.b ""c"" *", 4 "^a$" """,
        VIEWS,
    )
    [cells] = text_rows(result)
    assert cells[:3] == ("1.5", "2", "1 day")
    assert cells[9] == "2026-03-02 09:00:00"
    assert len(json.loads(result.write_json())[0]) == 16
    assert all(table_file(result, each, "query") for each in TABLE_FORMATS)
