"""A customer's forms point out mistakes, and never overwrite what somebody else saved."""

import re

import pytest

from tests.support.builders import OPERATOR
from tests.support.clinic import MARKUP
from tests.support.screens import Page, fields_in
from workbench.diary.flags import raise_flag
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.apps.customers.sections import SECTIONS

pytestmark = pytest.mark.usefixtures("nothing_logged")


@pytest.mark.parametrize("section", sorted(set(SECTIONS) - {"program"}))
def test_saving_a_section_as_it_is_shown_writes_nothing(desk, section):
    desk.update(
        name=MARKUP,
        conditions=["천식", "빈혈"],
        schedule={"mon": "high", "exceptions": {"2026-04-01": "low"}},
        meals={"count": 4, "allergies": [], "budget": "low", "cooking": "none"},
        policy={"protein_g_per_kg": [1.8, 2.2]},
    )
    before = desk.ledger_bytes()
    page = Page(desk, CustomersScreen, customer=desk.ledgers.id, tab="terms").submit(section)
    assert page.screen.notice.tone == "info"
    assert desk.ledger_bytes() == before


def test_a_section_that_somebody_else_changed_is_not_overwritten(desk):
    page = Page(desk, CustomersScreen, customer=desk.ledgers.id, tab="terms")
    desk.update(name="Renamed")
    assert "Somebody changed this" in page.submit("profile", **{"height_cm:number": "180"}).text
    page.submit("goal", **{"program.goal_weight_kg:number": "72"})
    authority = desk.case().customer.authority
    assert (authority.profile.name, authority.profile.height_mm) == ("Renamed", 1_760)
    assert authority.programs[0].goal.weight_g == 72_000


def test_a_flag_raised_after_the_page_was_drawn_is_not_cleared_with_the_others(desk):
    ledgers = desk.home.customer("flagged")
    page = Page(desk, CustomersScreen, customer=ledgers.id)
    raise_flag(desk.home, ledgers, "fainted", OPERATOR)
    page.submit("clear_flags", reason="checked")
    case = desk.case("flagged")
    assert [flag.signs for flag in case.customer.open_flags(case.today)] == [("fainted",)]


def test_saving_another_section_does_not_let_a_stale_one_through(desk):
    query = {"customer": desk.ledgers.id, "tab": "terms"}
    mina, joon = (Page(desk, CustomersScreen, name, **query) for name in ("Mina", "Joon"))
    joon.submit("profile", **{"conditions:list": "diabetes"})
    mina.submit("profile", **{"conditions:list": "asthma"}).submit("goal").submit("profile")
    assert "Somebody changed this" in mina.text
    assert desk.case().customer.authority.profile.conditions == ("diabetes",)


def test_a_wrong_weight_is_pointed_out_by_its_visible_field(desk):
    page = Page(desk, CustomersScreen, customer=desk.ledgers.id, tab="days")
    assert (
        "Weight, kg Weight must be between"
        in page.submit("day", **{"weight_kg:number": "783"}).text
    )


def test_an_error_stays_until_its_own_field_is_typed_in(desk):
    page = Page(desk, CustomersScreen, new="1").submit("register")
    errors = page.text.count("Fill this in.")
    fields = fields_in(re.search(r'data-form="register"(.*?)</form>', page.html, re.DOTALL)[1])
    page.send("preview", form="register", **fields | {"name": "K"})
    assert page.text.count("Fill this in.") == errors - 1 > 0


def test_meal_constraints_can_be_given_at_registration(desk):
    fields = {"key": "c900", "name": "K", "sex": "male", "birth_year:number": "1990"}
    fields |= {"height_cm:number": "176", "weight_kg:number": "78"}
    for name, value in {"energy_kcal": "2300", "protein_g": "150", "fat_g": "60"}.items():
        fields[f"program.weeks.0.{name}:number"] = value
    page = Page(desk, CustomersScreen, new="1")
    [switch] = re.findall(r'name="(meals.on[^"]*)"', page.html)
    page.submit("register", **fields, **{switch: "on", "meals.allergies:list": "새우"})
    assert page.screen.shown.case.customer.authority.meal_constraints.allergies == ("새우",)
