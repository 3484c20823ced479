"""Every sample export, under another name, through the real commands."""

import json

import pytest

from tests.support.import_files import EXPORTS, read_all
from tests.support.paths import SAMPLES
from tests.support.terminal import Terminal

EXPECTED = json.loads((EXPORTS / "expected.json").read_text(encoding="utf-8"))["files"]
CUSTOMER = SAMPLES / "customer.toml"
NAMES = {"energy_kcal": "kcal", "protein_g": "protein_g", "carbs_g": "carbs_g", "fat_g": "fat_g"}


def as_expected(rows):
    days = []
    for row in rows:
        day = {theirs: row[ours] for ours, theirs in NAMES.items() if row[ours] is not None}
        if row["weight_g"]:
            day["weight_kg"] = pytest.approx(row["weight_g"] / 1_000, abs=0.01)
        if day:
            days.append({"day": row["day"], **day})
    return days


def test_one_person_typed_in_two_ways_is_analyzed_as_one(tmp_path):
    run = Terminal(tmp_path)
    log = run.file(
        "log.csv", "name,day,kg\nMINJI,20260301,72\nminji,20260302,72\nminji,20260303,72"
    )
    assert [row["customer"] for row in run.json("analyze", log)] == ["minji"] * 3


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_is_recognised_by_its_content(name):
    logs = read_all((EXPORTS / name).read_bytes(), name="attachment")
    assert {log.format for log in logs} == {EXPECTED[name]["format"]}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_gives_its_days_and_importing_it_again_adds_nothing(tmp_path, name):
    run, file = Terminal(tmp_path), tmp_path / "attachment"
    file.write_bytes((EXPORTS / name).read_bytes())
    days = [
        {key: value for key, value in day.items() if key != "all_weights_kg"}
        for day in EXPECTED[name]["days"]
    ]
    analyzed = run("analyze", file, "--json")
    assert as_expected(json.loads(analyzed.stdout)) == days
    assert "Row " not in analyzed.stderr.replace("Row 35 is a total", "")

    run("init")
    run("customer", "add", CUSTOMER)
    run("import", file, "--customer", "c001")
    assert as_expected(run.json("days", "c001")) == days
    [ledger] = run.home.glob("customers/*/observations.jsonl")
    before = ledger.read_bytes()
    run("import", file, "--customer", "c001")
    assert ledger.read_bytes() == before
