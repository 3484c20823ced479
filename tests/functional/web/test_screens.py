"""Every screen is drawn without a browser: each tab and panel, in both languages."""

import html
import re

import pytest

from pipelines.records.units import LANGUAGES
from tests.support.builders import Bench
from tests.support.screens import Page
from workbench.web.apps.customers import screen as customers
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.practice import screen as practice
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.panels import PANELS
from workbench.web.apps.review.screen import ReviewScreen

pytestmark = pytest.mark.usefixtures("nothing_logged")
in_both_languages = pytest.mark.parametrize("language", LANGUAGES)


@in_both_languages
@pytest.mark.parametrize(
    ("kind", "phrase"),
    [
        (ReviewScreen, "queue.go_to_setup"),
        (CustomersScreen, "customers.register_first"),
        (DeliveriesScreen, "deliveries.none_text"),
        (PracticeScreen, "setup.approve_shipped"),
    ],
)
def test_an_empty_home_says_what_to_do_next(tmp_path, language, kind, phrase):
    bench = Bench(tmp_path / "home", ready=False)
    bench.hire("Mina")
    page = Page(bench, kind, language=language)
    assert page.screen.say(phrase) in page.text
    for tab in (*practice.TABS, "history"):
        assert page.send("tab", tab).is_well_drawn()


@in_both_languages
def test_every_card_and_every_panel_that_it_offers_is_drawn(desk, language):
    page = Page(desk, ReviewScreen, language=language)
    opened = set()
    for item in list(page.screen.queue.items):
        assert page.send("show", item.id).is_well_drawn()
        assert item.name in page.text
        for panel in re.findall(r'data-look="open_(\w+)"', page.html):
            assert page.send(f"open_{panel}", item.id).is_well_drawn()
            assert page.screen.say(f"confirm.{panel}") in page.text
            opened.add(panel)
    assert opened == set(PANELS) - {"hand_over"}


@in_both_languages
@pytest.mark.parametrize("tab", customers.TABS)
def test_every_tab_of_every_customer_is_drawn(desk, language, tab):
    page = Page(desk, CustomersScreen, language=language, tab=tab)
    for listed in list(page.screen.roster):
        assert page.send("show", listed.ledgers.id).is_well_drawn()
        assert f"<h1>{html.escape(listed.name)}</h1>" in page.html


@in_both_languages
def test_deliveries_histories_and_the_practice_are_drawn(desk, language):
    page = Page(desk, DeliveriesScreen, language=language)
    assert page.is_well_drawn()
    assert page.screen.say("deliveries.it_did_not") in page.text
    page.send("tab", "history")
    for key in ("c001", "lost", "told", "flagged", "new"):
        assert page.submit("history", customer=desk.home.customer(key).id).is_well_drawn()
        assert "data-past" in page.html

    page = Page(desk, PracticeScreen, language=language)
    for tab in practice.TABS:
        assert page.send("tab", tab).is_well_drawn()


def test_history_leaves_out_what_happened_later(desk):
    desk.clock.now = desk.clock.now.replace(hour=15)
    desk.approved(desk.latest())
    page = Page(desk, DeliveriesScreen, customer=desk.ledgers.id)
    assert "Approved" in page.text
    assert "Approved" not in page.submit("history", known_at="2026-03-30T14:00").text
    assert "Proposed" in page.text


@in_both_languages
def test_a_damaged_ledger_stops_that_customer_alone(desk, language):
    damaged = desk.home.customer("told")
    desk.damage("told")

    for kind, tab in ((ReviewScreen, ""), *((CustomersScreen, tab) for tab in customers.TABS)):
        page = Page(desk, kind, language=language, item=damaged.id, customer=damaged.id, tab=tab)
        assert page.screen.damage
        assert page.screen.say("reason.ledger_damaged") in page.text
        assert "Lost" in page.text
    assert "Lost" in Page(desk, DeliveriesScreen, language=language).text
    assert "Lost" in Page(desk, PracticeScreen, language=language, tab="staff").text
