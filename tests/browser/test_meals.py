"""From no catalog to a plan whose foods an operator has changed, without the command line."""

import pytest
from playwright.sync_api import expect

from tests.support.food_tables import standard_table
from workbench.catalog.sheet import rows_of, sheet_file, starter_catalog
from workbench.wording.phrases import Phrases

MEALS = {"count": 3, "allergies": ["새우"], "budget": "standard", "cooking": "full"}


@pytest.fixture(scope="module")
def tab(window, site):
    with window.logged_in(f"{site}/practice/?tab=catalog", "Mina") as tab:
        tab.page.goto(f"{site}/practice/?tab=catalog")
        yield tab


def upload(tab, command, path):
    with tab.answered():
        tab.root.locator(f"[data-upload={command}]").set_input_files(path)


def test_the_catalog_is_approved_added_to_and_edited(tab, tmp_path):
    tab.shows("model-labelled")
    tab.press("I have reviewed it: approve")
    tab.shows("The catalog in force")

    upload(tab, "table_uploaded", standard_table(tmp_path))
    tab.form("find_foods").fill({"query": "버거"}).press("Find")
    tab.press("Pick")
    with tab.page.expect_download() as download:
        tab.root.get_by_role("link", name="Download the spreadsheet with these").click()
    upload(tab, "catalog_uploaded", download.value.path())
    tab.shows("leaves blank: role, carbs g/100 g, fat g/100 g")

    say = Phrases("ko")
    first, *rest = rows_of(say, starter_catalog())
    edited = [first | {"name_en": "<b>Bagel</b>", "energy_kcal": "900"}, *rest]
    (path := tmp_path / "edited.xlsx").write_bytes(sheet_file(say, edited, "xlsx"))
    upload(tab, "catalog_uploaded", path)
    tab.shows("Changed: <b>Bagel</b>", "its energy is 900 kcal")
    tab.press("Approve this catalog")
    tab.shows("There are queries")
    tab.form("catalog").fill({"confirmed": True}).press("Approve this catalog")
    tab.says("0 added · 1 changed")


def test_a_food_is_swapped_and_banned_on_the_card(tab, clinic):
    clinic.cut("Hana", meals=MEALS, schedule={"mon": "high", "tue": "medium"})
    tab.go_to("Review")
    tab.shows("Meal 2 · Lunch", "Allergies: 새우")
    lunch = tab.root.locator(".meal", has_text="Lunch")
    lunch.locator("summary").nth(1).click()
    opened = tab.part(".meals details[open]")
    expect(opened.button("Grilled shrimp")).to_have_count(0)
    opened.press("Grilled cod")
    expect(tab.message).to_contain_text("대구살 구이")
    expect(lunch.locator("[data-food=grilled_cod] .badge")).to_be_in_viewport()
    with tab.on_a_phone():
        assert tab.sticking_out() == []

    opened.press("Ban for this customer")
    tab.shows("Banned: Grilled cod")
    expect(tab.message).not_to_contain_text("대구살 구이")

    lunch.locator(".alternatives summary").click()
    offered = lunch.locator("[data-offered]").last
    food = offered.get_attribute("data-offered")
    with tab.answered():
        offered.get_by_role("button", name="Ban").click()
    expect(tab.root.locator(f"[data-offered={food}]")).to_have_count(0)
