"""From the starter catalog to a printed plan, on the command line."""

import csv
import json
from datetime import timedelta

import pytest

from pipelines.ledger.home import Home
from pipelines.records.units import kst_day, system_clock
from tests.support.builders import OPERATOR, Bench, customer_form
from tests.support.food_tables import standard_table
from tests.support.terminal import coachbench
from workbench.roster import enrolment

MEALS = {"count": 3, "allergies": ["우유"], "budget": "standard", "cooking": "full"}
SCHEDULE = {"mon": "high", "wed": "medium"}
AMOUNTS = {"energy_kcal", "protein_g", "carbs_g", "fat_g"}


def program():
    return {"starts_on": kst_day(system_clock()) - timedelta(days=1), "extended_through": None}


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """For a practice whose one customer started yesterday, and has meal constraints."""
    monkeypatch.chdir(tmp_path)
    bench = Bench(tmp_path / "home")
    bench.go_to(program()["starts_on"])
    bench.register(meals=MEALS, schedule=SCHEDULE, program=program())

    def run(*arguments, status=0):
        result = coachbench("home", *arguments, status=status)
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return run


def own_plan(cli):
    return cli("plan", "c001", "--reason", "to start", "--json")


def test_a_plan_has_meals_in_its_json_once_there_is_a_catalog(cli):
    plan = own_plan(cli)
    assert (plan["meals"], plan["no_meals_cause"]) == (None, "catalog_missing")
    assert "no_meal_plan" in plan["warnings"]
    assert "model-labelled" in cli("catalog", "approve")
    assert "in force already" in cli("catalog", "approve")

    plan = own_plan(cli)
    assert {load: len(meals) for load, meals in plan["meals"].items()} == dict.fromkeys(
        ("high", "medium", "low"), 3
    )
    for item in (item for meal in plan["meals"]["high"] for item in meal["items"]):
        assert item.keys() >= {"food", "name", "grams", *AMOUNTS}
        assert item["name"] in plan["message"]
        assert item["amount"] in plan["message"]


def test_foods_are_changed_and_the_approved_ones_reach_the_report(cli, tmp_path):
    cli("catalog", "approve")
    plan = own_plan(cli)
    rice = plan["meals"]["low"][1]["items"][0]["name"]
    revision = cli("meals", "swap", plan["revision"], rice, "쌀밥", "--json")["revision"]
    revision = cli("meals", "ban", revision, "Tofu", "--json")["revision"]
    assert "does not suit" in cli("meals", "pin", revision, "우유", status=1)
    shown = cli("meals", "show", revision)
    assert all(each in shown for each in ("white_rice", "Pinned: White rice", "Banned: Tofu"))

    def report():
        (tmp_path / "plan.html").unlink(missing_ok=True)
        cli("report", "--customer", "c001", "--kind", "plan", "--out", "plan.html")
        return (tmp_path / "plan.html").read_text(encoding="utf-8")

    assert "Meal 2" not in report()
    cli("approve", revision)
    cli("activate", revision)
    assert "White rice" in report().partition("Shopping list")[2]

    home = Home.open(tmp_path / "home")
    form = customer_form(
        meals=MEALS | {"allergies": ["대두"]}, schedule=SCHEDULE, program=program()
    )
    enrolment.update(home, "c001", form, OPERATOR)
    assert "Meal 2" not in report()
    cli("catalog", "export", "foods.csv")
    sheet = tmp_path / "foods.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"Korean pear", b"Asian pear"))
    assert "allergies: c001" in cli("catalog", "approve", "foods.csv")


def test_a_food_goes_from_a_government_table_through_the_sheet_into_a_version(cli, tmp_path):
    table = standard_table(tmp_path)
    cli("catalog", "approve")
    cli("catalog", "export", "foods.csv")
    assert "may hold your edits" in cli("catalog", "export", "foods.csv", status=1)
    assert "Found 2" in cli("catalog", "find", table, "볶음")
    assert "2 foods match" in cli("catalog", "add", table, "볶음", "--to", "foods.csv", status=1)
    assert "left blank" in cli("catalog", "add", table, "가상버거", "--to", "foods.csv")
    assert "carbs g/100 g, fat g/100 g" in cli("catalog", "approve", "foods.csv", status=1)

    with (tmp_path / "foods.csv").open(encoding="utf-8-sig") as file:
        *rows, added = csv.reader(file)
    finished = [mine or theirs for mine, theirs in zip(added, rows[-1], strict=True)]
    with (tmp_path / "foods.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*rows, finished])
    assert "1 added · 0 changed · 0 removed" in cli("catalog", "diff", "foods.csv")
    assert "its energy is 250 kcal" in cli("catalog", "approve", "foods.csv", status=1)
    cli("catalog", "approve", "foods.csv", "--confirm", "--by", "park")
    assert "park · 1 added" in cli("catalog", "history")
    assert "D1-2" in cli("catalog", "show")
