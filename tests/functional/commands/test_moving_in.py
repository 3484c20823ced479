"""A practice moves in: a roster sheet, the predecessor's folder, and the commands on imports."""

import csv
import json
from datetime import date
from pathlib import Path

import pytest

from pipelines.history.customer import read_customer
from pipelines.importers.files.grids import read_grids
from pipelines.ledger.home import Home
from tests.support.import_files import sample, workbook
from tests.support.imports import REGISTRY
from tests.support.paths import SAMPLES
from tests.support.terminal import Terminal

ROSTER = SAMPLES / "roster.csv"


@pytest.fixture
def run(tmp_path):
    run = Terminal(tmp_path)
    run("init")
    return run


def customer(run, key):
    return read_customer(Home.open(run.home).customer(key))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*.json*")}


def test_a_roster_registers_customers_in_mid_programme_once(run):
    assert "to register: 2" in run("customer", "add", ROSTER, "--dry-run").stdout
    assert Home.open(run.home).customers() == []
    assert "Registered 2 customers" in run("customer", "add", ROSTER).stdout
    before = contents(run.home)
    assert "Registered 0 customers" in run("customer", "add", ROSTER).stdout
    assert contents(run.home) == before

    authority = customer(run, "c002").authority
    [program] = authority.programs
    assert (program.starts_on, program.extended_through) == (date(2026, 10, 5), date(2026, 12, 27))
    assert [(week.week, week.energy_kcal) for week in program.weeks] == [(1, 1_800), (5, 1_700)]
    assert (program.goal.low_bp, program.goal.high_bp, program.goal.weight_g) == (-75, -50, 56_000)
    assert set(authority.consents) == {"health_data", "telegram"}


def test_a_korean_workbook_as_a_coach_fills_it_in(run):
    cells = {
        "고객 키": 7,
        "성명": "김민지",
        "성별": "여",
        "생년월일": date(1993, 5, 1),
        "키": "163cm",
        "몸무게": "61.5 kg",
        "시작일": "2026년 11월 2일",
        "칼로리": "1,800",
        "단백질": 110,
        "지방": "50g",
        "주간 변화율 하한(%)": -0.0075,  # a cell that shows -0.75%
        "주간 변화율 상한(%)": "−0.5%",
        "건강정보 동의일": date(2026, 11, 1),
        "텔레그램 동의일": "-",
        "동의서 버전": "v1",
        "질환": "없음",
        "월": "고강도",
        "전화번호": "010",
    }
    path, units = run.folder / "명단", ["-", None, None, None, "cm", "(kg)"]
    path.write_bytes(
        workbook(명단=[["11월 회원"], [], list(cells), units, list(cells.values()), ["평균", 1]])
    )
    assert "전화번호" in run("customer", "add", path).stderr
    authority = customer(run, "7").authority
    profile, goal = authority.profile, authority.programs[0].goal
    assert (profile.sex, profile.birth_year, profile.height_mm, profile.weight_g) == (
        "female",
        1993,
        1_630,
        61_500,
    )
    assert (goal.low_bp, goal.high_bp, profile.conditions) == (-75, -50, ())
    assert (list(authority.consents), authority.schedule.week[0]) == (["health_data"], "high")


def test_every_fault_is_named_by_its_row_and_nobody_is_registered(run):
    header = (
        "key,name,sex,birth_year,height,weight,start,kcal,protein,fat,chat_id,health_data,notice\n"
    )
    rows = """a,A,f,1990,163,61,2026-11-02,1800,110,50,,,
b,B,?f?x,1990,163,,2026-11-02,1800,110,50,1.00123E+12,yes,v1
c,C,f,1990,163,61,2026-11-02,600,110,50,,,
a,Another,f,1990,163,61,2026-11-02,1800,110,50,,,"""
    said = run("customer", "add", run.file("roster.csv", header + rows), status=1).stderr
    for fault in (
        "Row 3: “Sex” cannot be read",
        "Row 3: “Weight (kg)” is blank",
        "Row 3: “Telegram chat id” cannot be read",
        "Row 3: “Health data consent on” cannot be read",
        "c · kcal: Energy must be at least",
        "Row 5 has the key of row 2",
    ):
        assert fault in said
    assert Home.open(run.home).customers() == []


def test_an_unreadable_pause_is_named_beside_the_rows_other_faults(run):
    sheet = """key,name,sex,birth_year,height,weight,start,kcal,protein,fat,paused
a,A,f,1990,163,,2026-11-02,1800,110,50,perhaps"""
    said = run("customer", "add", run.file("roster.csv", sheet), status=1).stderr
    assert "Row 2: “Weight (kg)” is blank" in said
    assert "Row 2: “Paused” cannot be read" in said


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_template_is_an_empty_roster_and_overwrites_nothing(run, language):
    run.language, path = language, run.folder / "roster.xlsx"
    run("customer", "template", path)
    run("customer", "template", path, status=1)
    run.language = "en"
    assert "has no customers" in run("customer", "add", path, status=1).stderr
    assert len(read_grids(path)) == 2


def test_the_predecessors_folder_from_its_registry_to_its_holds(run):
    profile, sheet = run.folder / "profile", run.folder / "roster.csv"
    for name, content in {
        "customers/registry.json": json.dumps(REGISTRY).encode(),
        "data/customers/demo_017/wizard/events.jsonl": sample("pred*").replace(b"2027-", b"2026-"),
        "data/customers/demo_017/nutrition-plans/events.jsonl": b'{"plan": 1}\n',
    }.items():
        (profile / name).parent.mkdir(parents=True, exist_ok=True)
        (profile / name).write_bytes(content)
    source = contents(profile)

    assert "customer template" in run("import", profile, status=1).stderr
    assert "“Sex” is blank" in run("customer", "add", profile, status=1).stderr
    run("customer", "template", sheet, "--from", profile)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    rows[0] |= {"Sex": "female", "Birth year": 1991, "Height (cm)": 165, "Weight (kg)": 65}
    rows[0] |= {"Health data consent on": "2026-02-27", "Notice version": "v1"}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    run("customer", "add", sheet)

    before = contents(run.home)
    assert run.json("import", profile, "--dry-run")[0]["new"] == 6
    assert contents(run.home) == before
    assert [run.json("import", profile)[0]["new"] for _ in range(2)] == [6, 0]
    assert contents(profile) == source

    moved = customer(run, "demo_017")
    authority = moved.authority
    assert (authority.profile.name, bool(authority.paused_since)) == ("=고객 017", True)
    assert (authority.destination.chat_id, authority.consents["model"].notice) == (
        -1001234567890,
        "ai-2",
    )
    assert [week.week for week in authority.programs[0].weeks] == [1, 5]
    assert [flag.signs for flag in moved.diary.flags] == [("pain",)]


def test_an_import_with_named_columns_is_listed_undone_and_made_again_without_them(run):
    run("customer", "add", ROSTER)
    log = run.file("odd.csv", "언제,값\n2026-10-05,61.4\n")
    assert "--column" in run("import", log, "--customer", "c002", status=1).stderr
    run("analyze", log, "--column", "weight_lb=값", status=2)
    run(
        "analyze",
        log,
        "--column",
        "day=언제",
        "--column",
        "weight=값",
        "--column",
        "kcal=x",
        status=1,
    )
    said = run(
        "import", log, "--customer", "c002", "--column", "day=언제", "--column", "체중=값"
    ).stdout
    [past] = run.json("imports")
    assert f"coachbench undo-import {past['import']}" in said
    assert "Voided 1 row" in run("undo-import", past["import"]).stdout
    assert "Undone" in run("imports").stdout
    assert run.json("days", "c002") == []
    run("import", log, "--customer", "c002")
    assert (
        run.json("days", "c002")[0]["weight_g"] == run.json("analyze", log)[0]["weight_g"] == 61_400
    )
