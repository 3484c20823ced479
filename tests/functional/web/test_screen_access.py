"""Who may see and do what on a screen, from the moment that it changes, and the log of visits."""

import asyncio
import re
from datetime import timedelta

import pytest

from tests.support.builders import OPERATOR
from tests.support.clinic import MARKUP
from tests.support.processes import eventually
from tests.support.screens import Page
from workbench.practice.access_log import latest_accesses
from workbench.practice.staff import change_staff
from workbench.roster.standing import set_coach
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.screen import ReviewScreen
from workbench.web.page.screen import Command, Notice
from workbench.web.server.head_start import HeadStart
from workbench.web.site import LOGIN_LASTS

pytestmark = pytest.mark.usefixtures("nothing_logged")
SCREENS = (ReviewScreen, CustomersScreen, DeliveriesScreen, PracticeScreen)
on_every_screen = pytest.mark.parametrize("kind", SCREENS)


def test_no_screen_shows_days_after_the_consent_is_withdrawn(desk):
    identity = desk.home.customer("withdrawn").id
    for tab in ("overview", "days"):
        drawn = Page(desk, CustomersScreen, customer=identity, tab=tab).html
        assert not re.findall("data-day|marimo-", drawn)
    assert "data-past" not in Page(desk, DeliveriesScreen, customer=identity).html


@pytest.mark.parametrize(
    ("kind", "tab", "their_data"),
    [
        (CustomersScreen, "overview", "marimo-"),
        (CustomersScreen, "days", "data-day"),
        (DeliveriesScreen, "history", "data-past"),
    ],
)
def test_an_open_page_drops_their_data_when_they_withdraw(desk, kind, tab, their_data):
    page = Page(desk, kind, customer=desk.ledgers.id, tab=tab)
    assert their_data in page.send("poll").html
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert their_data not in page.send("poll").html
    assert page.screen.tab == tab


def test_a_withdrawal_leaves_a_page_alone_that_has_moved_on(desk):
    page = Page(desk, CustomersScreen, customer=desk.ledgers.id).send("new")
    page.send("preview", form="register", name="Half typed")
    withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
    assert "Half typed" in page.send("poll").html


def test_a_link_stays_in_view_for_somebody_who_has_yet_to_consent(desk):
    identity = desk.home.customer("withdrawn").id
    page = Page(desk, CustomersScreen, customer=identity, tab="chat")
    page.send("invite", identity, daily_flow="short")
    assert "?start=" in page.send("poll").html


@on_every_screen
def test_a_coach_sees_only_their_own_customers_and_nothing_to_press(desk, kind):
    other = desk.home.customer("lost")
    lost_plan = desk.case("lost").customer.revisions.of_kind("plan")[-1].id
    for query in ({}, {"item": lost_plan, "customer": other.id}, {"tab": "staff", "new": "1"}):
        page = Page(desk, kind, "Sora", **query)
        for look in page.screen.looks():
            page.send(look, other.id, customer=other.id)
            assert not re.findall("Lost|Told|Flagged|Joon|data-do=", page.html), look


@on_every_screen
def test_no_command_of_a_coach_changes_anything(desk, kind):
    page, before = Page(desk, kind, "Sora"), desk.ledger_bytes()
    for act in page.screen.acts():
        for identity in (desk.latest(), desk.ledgers.id):
            notice = page.send(act, identity, act).screen.notice
            assert notice == Notice("problem", page.screen.say("problem.operators_only")), act
    assert desk.ledger_bytes() == before


@on_every_screen
@pytest.mark.parametrize("name", ["Mina", "Sora"])
def test_the_cross_on_a_notice_closes_it(desk, kind, name):
    page = Page(desk, kind, name)
    page.screen.notice = Notice("problem", "Something is wrong.")
    [cross] = re.findall(r'data-look="(\w+)"', page.screen.notice_html())
    assert page.send(cross).screen.notice is None


@on_every_screen
@pytest.mark.parametrize("first_command", ["poll", "close_notice"])
def test_a_demoted_operator_loses_sight_of_customers_at_once(desk, kind, first_command):
    page = Page(desk, kind, "Joon", tab="staff")
    assert "Lost" in page.text
    change_staff(desk.home, page.screen.staff.id, OPERATOR, role="coach", telegram_id=None)
    assert "Lost" not in page.send(first_command).text


@pytest.mark.parametrize("kind", [ReviewScreen, CustomersScreen])
def test_a_coach_loses_sight_of_a_customer_who_is_no_longer_theirs(desk, kind):
    page = Page(desk, kind, "Sora", tab="days")
    assert MARKUP in page.text
    set_coach(desk.home, desk.ledgers, None, OPERATOR)
    assert MARKUP not in page.send("page", "earlier").text


@pytest.mark.parametrize("ending", ["logout", "expiry"])
def test_an_ended_login_cannot_act_on_its_open_page(desk, ending):
    page = Page(desk, ReviewScreen, item=desk.latest())
    if ending == "logout":
        page.visit.site.log_out(page.visit.token)
    else:
        desk.clock.now += LOGIN_LASTS
    assert "You are logged out." in page.send("approve", desk.latest()).text
    assert desk.revision(desk.latest()).state == "proposed"


def test_a_page_obeys_only_the_login_that_opened_it(desk):
    page, other = Page(desk, ReviewScreen), Page(desk, ReviewScreen, "Joon")
    assert not page.screen.handle(other.visit, Command(do="approve", id=desk.latest()))
    assert desk.revision(desk.latest()).state == "proposed"


@on_every_screen
def test_a_command_with_nothing_usable_in_it_is_refused_in_words(desk, kind):
    page = Page(desk, kind)
    for command in (*page.screen.looks(), *page.screen.acts()):
        for identity in ("", "../nobody", desk.ledgers.id):
            assert "went wrong" not in page.send(command, identity).text, command


def test_the_access_log_names_customers_by_id_and_holds_no_values(desk):
    page = Page(desk, CustomersScreen, customer=desk.ledgers.id, tab="days")
    page.submit("day", **{"weight_kg:number": "77.7"})

    assert [(each.who, each.action, each.customer) for each in latest_accesses(desk.home, 4)] == [
        ("Mina", "view_days", desk.ledgers.id),
        ("Mina", "day", desk.ledgers.id),
        ("Mina", "view_days", desk.ledgers.id),
        ("Mina", "view_customers", None),
    ]
    [log] = (desk.home.path / "access").iterdir()
    assert not re.findall(r"77\.7|\b77700\b|굵게", log.read_text())


@pytest.mark.parametrize(
    ("waited_s", "query", "is_used"), [(1, {}, True), (30, {}, False), (1, {"new": "1"}, False)]
)
def test_a_head_start_serves_only_the_request_that_began_it(desk, waited_s, query, is_used):
    async def nothing_more(*_):
        pass

    visit = Page(desk, CustomersScreen).visit
    head_start = HeadStart(nothing_more, [CustomersScreen])
    request = {
        "method": "GET",
        "path": "/customers/",
        "query_string": b"",
        "meta": {"visit": visit},
    }
    asyncio.run(head_start(request, None, None))
    eventually(
        lambda: sum(each.action == "view_overview" for each in latest_accesses(desk.home, 9)) == 2
    )
    desk.register("late", name="Late", chat_id=9)
    desk.clock.now += timedelta(seconds=waited_s)

    roster = head_start.opened(CustomersScreen, visit, query).roster
    assert ("Late" not in [each.name for each in roster]) == is_used
