"""Trends, Cohort and What-if as a coach meets them, with nobody else's customer anywhere."""

import polars as pl
import pytest
from playwright.sync_api import expect

from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR
from tests.support.clinic import MARKUP
from workbench.roster.standing import set_coach
from workbench.roster.withdrawal import withdraw_consent


@pytest.fixture(scope="module")
def bot():
    return {}


@pytest.fixture(scope="module")
def hers(clinic):
    """Sora's customers by key. "Secret" is not among them."""
    sora = clinic.hire("Sora", "coach")
    clinic.handed_over(clinic.cut("Secret"))
    clinic.handed_over(clinic.cut("Stalled"))
    clinic.admit("Losing", g_per_day=-68, name=MARKUP)
    clinic.register(
        "New", name="New", chat_id=9, program={"starts_on": clinic.today, "extended_through": None}
    )
    clinic.observe(Observed(flow="daily", day=clinic.today, weight_g=80_000), key="New")
    customers = {key: clinic.home.customer(key) for key in ("Losing", "New", "Stalled")}
    for ledgers in customers.values():
        set_coach(clinic.home, ledgers, sora.id, OPERATOR)
    return customers


@pytest.fixture(scope="module")
def tab(window, hers, site):
    with window.logged_in(f"{site}/trends/", "Sora") as tab:
        yield tab


@pytest.fixture(autouse=True)
def _only_hers_and_nothing_written(clinic, tab):
    revisions = clinic.case("Stalled").customer.revisions.rows
    yield
    assert "Secret" not in tab.page.content()  # which holds every chart's data too
    assert clinic.case("Stalled").customer.revisions.rows == revisions
    with tab.on_a_phone():
        tab.page.wait_for_timeout(300)
        assert tab.sticking_out() == []


def open_app(tab, app):
    """Unless it is open, since loading a page is most of what a test costs."""
    if tab.page.locator(".bar [aria-current=page]").text_content() != app:
        tab.go_to(app)


def downloaded(tab, within, label):
    within.locator("summary").click()
    with tab.page.expect_download() as download:
        within.get_by_role("link", name=label).click()
    return download.value


def drag(tab, chart, start, end):
    """Between two places, each given as shares of the chart's width and height."""
    box = tab.root.locator(f"[data-chart={chart}] svg").bounding_box()
    places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    tab.page.mouse.move(*places[0])
    tab.page.mouse.down()
    tab.page.mouse.move(*places[1], steps=4)
    tab.page.mouse.up()


def test_trends_shows_a_customers_charts_changes_and_projection(tab):
    expect(tab.side.root.locator(".item")).to_have_count(3)
    tab.side.root.get_by_role("button", name="Stalled").click()
    tab.shows("Trend weight", "In 4 weeks", "2,300 → 2,000")
    weight = tab.root.locator(".charts svg").first
    for words in ("Goal range", "Projected", "−300 kcal"):
        expect(weight).to_contain_text(words)
    weight.locator(".mark-symbol.role-mark path").nth(3).hover(force=True)
    expect(tab.page.locator("#vg-tooltip-element")).to_contain_text("78.0 kg")

    file = downloaded(tab, tab.root.locator("header .more"), "Days · CSV")
    assert file.suggested_filename.startswith("Stalled-days-")
    assert pl.read_csv(file.path())["customer"].to_list() == ["Stalled"] * 29

    earlier = tab.root.locator(".charts").first.element_handle()
    tab.side.root.get_by_role("button", name="New").click()
    tab.shows("80.0 kg", "A projection needs seven weigh-ins")
    assert not earlier.evaluate("charts => charts.isConnected")  # or they linger under a new name


def test_brushing_the_cohort_filters_its_table_and_its_download(tab):
    open_app(tab, "Cohort")
    names = tab.root.locator(".people a")
    expect(names).to_have_text(["Stalled", "New", MARKUP])

    drag(tab, "scatter", (0.2, 0.12), (0.9, 0.35))  # those who are well above their goal's rate
    expect(names).to_have_text(["Stalled"])
    file = downloaded(tab, tab.root.locator(".panel .more"), "These rows · CSV")
    assert pl.read_csv(file.path())["name"].to_list() == ["Stalled"]

    tab.press("Show everyone")
    expect(names).to_have_count(3)
    drag(tab, "bars", (0.6, 0.5), (0.99, 0.5))
    expect(names).to_have_text(["Stalled", MARKUP])
    tab.root.get_by_role("button", name="On track").click()
    expect(names).to_have_text([MARKUP])


def test_the_sql_box_answers_over_her_customers_and_explains_a_slip(clinic, tab, hers):
    open_app(tab, "Cohort")
    tab.press("SQL")
    tab.fill({"query": "SELECT name FROM customers"}).press("Run")
    expect(tab.root.locator(".result td")).to_have_text([MARKUP, "New", "Stalled"])

    withdraw_consent(clinic.home, hers["New"], "health_data", OPERATOR)
    tab.press("Run")
    expect(tab.root.locator(".result td")).to_have_text([MARKUP, "Stalled"])

    tab.fill({"query": "SELECT nme FROM customers"}).press("Run")
    expect(tab.root.locator(".problem")).to_contain_text("The views are: cohort")
    tab.press("Do our changes work?")
    expect(tab.root.locator(".result td")).to_have_text(["", "1", "-300"])


def test_what_if_follows_the_slider_and_the_policy(tab, hers):
    open_app(tab, "What-if")
    tab.pick(hers["Stalled"].id)
    tab.root.get_by_role("slider").fill("1400")
    expect(tab.field("energy_kcal")).to_have_value("1400")
    expect(tab.root.locator(".callout.danger")).to_contain_text("1,500")
    tab.fill({"energy_kcal": "2,200"})
    tab.shows("2,200 kcal · C")

    tab.press("The policy")
    tab.fill({"protein_g_per_kg.0": "2.2"})
    expect(tab.root.locator("[data-differences] tbody tr")).to_have_count(1)
    tab.shows("Adjust macros")
    tab.fill({"step_kcal": "900"})
    expect(tab.error("step_kcal")).to_contain_text("Stay between")
