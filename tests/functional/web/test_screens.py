"""Every screen without a browser: each tab and panel, in both languages, for both roles."""

import asyncio
import html
import re
from datetime import timedelta

import pytest

from pipelines.records.units import LANGUAGES
from tests.support.builders import OPERATOR, Bench, d
from tests.support.clinic import MARKUP, PASSWORD
from tests.support.desk import desk_after
from tests.support.processes import eventually
from tests.support.screens import Page, busy, fields_in
from workbench.diary.corrections import correct_day
from workbench.diary.flags import raise_flag
from workbench.practice.access_log import latest_accesses
from workbench.practice.staff import add_staff, change_staff
from workbench.roster.standing import set_coach
from workbench.web.apps.customers import screen as customers
from workbench.web.apps.customers.screen import CustomersScreen
from workbench.web.apps.customers.sections import SECTIONS
from workbench.web.apps.deliveries.screen import DeliveriesScreen
from workbench.web.apps.practice import screen as practice
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.panels import PANELS
from workbench.web.apps.review.screen import ReviewScreen
from workbench.web.page.screen import Command, Notice
from workbench.web.server.head_start import HeadStart
from workbench.web.site import LOGIN_LASTS

SCREENS = (ReviewScreen, CustomersScreen, DeliveriesScreen, PracticeScreen)
in_both_languages = pytest.mark.parametrize("language", LANGUAGES)
on_every_screen = pytest.mark.parametrize("kind", SCREENS)


@pytest.fixture
def desk(tmp_path):
    return desk_after(busy, tmp_path)


@pytest.fixture(autouse=True)
def _nothing_unexpected(caplog):
    """A screen turns an exception into an apology, and logs it."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call")] == []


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
    add_staff(bench.home, "Mina", "operator", PASSWORD, OPERATOR)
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


@pytest.mark.parametrize("action", ["reconcile", "reissue", "abandon"])
def test_an_unknown_delivery_is_settled_from_its_card(desk, action):
    page = Page(desk, ReviewScreen)
    [lost] = (item.id for item in page.screen.queue.items if item.group == "unknown")
    page.send(action, lost, chat_id="2", message_id="5", reason="Looked in the chat")
    assert page.screen.notice.text == f"Lost · {page.screen.say(f'did.{action}')}"
    assert "unknown" not in [item.group for item in page.screen.queue.items]


def test_a_plan_that_changed_is_left_out_of_its_batch(desk):
    for chat_id, key in enumerate(("steady", "corrected"), 7):
        desk.register(key, name=key, chat_id=chat_id)
        desk.log(1, 29, g_per_day=-68, key=key)
    desk.run()
    page = Page(desk, ReviewScreen).send("batch")
    plans = {item.name: item.id for item in page.screen.batch.items}
    correct_day(desk.home, desk.home.customer("corrected"), d(27), {"weight_g": 76_000}, OPERATOR)

    page.send("approve_together", form="batch", **dict.fromkeys(plans.values(), "true"))
    assert "Approved: 1. corrected · This cannot be approved now." in page.text
    assert desk.revision(plans["steady"]).state == "approved"
    assert desk.revision(plans["corrected"]).state == "proposed"


def test_history_leaves_out_what_happened_later(desk):
    desk.clock.now = desk.clock.now.replace(hour=15)
    desk.approved(desk.latest())
    page = Page(desk, DeliveriesScreen, customer=desk.ledgers.id)
    assert "Approved" in page.text
    assert "Approved" not in page.submit("history", known_at="2026-03-30T14:00").text
    assert "Proposed" in page.text


def test_no_screen_shows_days_after_the_consent_is_withdrawn(desk):
    identity = desk.home.customer("withdrawn").id
    for tab in ("overview", "days"):
        drawn = Page(desk, CustomersScreen, customer=identity, tab=tab).html
        assert not re.findall("data-day|marimo-", drawn)
    assert "data-past" not in Page(desk, DeliveriesScreen, customer=identity).html


@in_both_languages
def test_a_damaged_ledger_stops_that_customer_alone(desk, language):
    damaged = desk.home.customer("told")
    path = damaged.observations.path
    path.write_bytes(path.read_bytes().replace(b"78000", b"79000", 1))

    for kind, tab in ((ReviewScreen, ""), *((CustomersScreen, tab) for tab in customers.TABS)):
        page = Page(desk, kind, language=language, item=damaged.id, customer=damaged.id, tab=tab)
        assert page.screen.damage
        assert page.screen.say("reason.ledger_damaged") in page.text
        assert "Lost" in page.text
    assert "Lost" in Page(desk, DeliveriesScreen, language=language).text
    assert "Lost" in Page(desk, PracticeScreen, language=language, tab="staff").text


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


def test_an_approval_is_of_the_card_that_it_names_and_not_the_one_now_open(desk):
    page = Page(desk, ReviewScreen)
    assert page.screen.selected != desk.latest()
    page.send("approve", desk.latest())
    assert desk.revision(desk.latest()).state == "approved"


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


def test_a_draft_survives_a_look_at_another_card_but_not_a_cancel(desk):
    plan, other = desk.latest(), desk.home.customer("new").id
    page = Page(desk, ReviewScreen, item=plan).send("open_edit", plan)
    page.send("preview", plan, "edit", wording="Half a thought").send("show", other)
    assert "Half a thought" in page.send("open_edit", plan).text
    assert "Half a thought" not in page.send("close_panel", plan).send("open_edit", plan).text


def test_an_own_plan_is_not_saved_over_a_send_that_its_author_has_not_seen(desk):
    plan = desk.latest()
    page = Page(desk, ReviewScreen, item=plan).send("open_own_plan", plan)
    desk.handed_over(plan)
    page.submit("own_plan", reason="as agreed")
    assert (desk.latest(), "Somebody acted on" in page.text) == (plan, True)
    page.submit("own_plan")
    assert desk.latest() != plan


def test_a_plan_left_out_of_a_batch_stays_out_after_a_look_at_its_card(desk):
    for key, chat_id in (("steady", 7), ("steadier", 8)):
        desk.register(key, chat_id=chat_id)
        desk.log(1, 29, g_per_day=-70, key=key)
    desk.run()
    page = Page(desk, ReviewScreen).send("batch")
    first, second = (item.id for item in page.screen.batch.items)
    page.send("preview", form="batch", **{first: "", second: "true"}).send("show", first)
    assert fields_in(page.send("batch").html) == {first: "", second: "true"}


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
