"""Trends, Cohort and What-if without a browser: odd customers, both languages, both roles."""

import pytest

from pipelines.records.observations import Observed
from pipelines.records.units import LANGUAGES
from tests.support.builders import OPERATOR, Bench, d
from tests.support.desk import desk_after
from tests.support.screens import Page, busy
from workbench.care.erasure import erase
from workbench.charts.assembly import standalone
from workbench.diary.flags import raise_flag
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one
from workbench.practice import features
from workbench.reports.customer_report import customer_report
from workbench.roster.standing import set_coach
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.cohort.screen import CohortScreen
from workbench.web.apps.review.screen import ReviewScreen
from workbench.web.apps.trends.screen import TrendsScreen
from workbench.web.apps.what_if.screen import WhatIfScreen

pytestmark = pytest.mark.usefixtures("nothing_logged")

SCREENS = (TrendsScreen, CohortScreen, WhatIfScreen)


def odd(desk):
    """The busy practice two weeks on, with one day, a long gap and a damaged ledger."""
    busy(desk)
    desk.go_to(d(43))
    desk.log(30, 43, key="told", energy_kcal=2_000, g_per_day=-55)
    desk.register("one day", name="One day", chat_id=7)
    desk.observe(Observed(flow="daily", day=d(43), energy_kcal=2_000, waist_mm=800), key="one day")
    desk.register("gap", name="Gap", chat_id=8, program={"goal_weight_kg": 70})
    desk.log(1, 10, key="gap")
    desk.log(36, 43, key="gap", weight_g=74_000)
    desk.register("damaged", chat_id=9).observations.path.with_suffix(".head").unlink()


@pytest.fixture
def desk(tmp_path):
    return desk_after(odd, tmp_path)


@pytest.mark.parametrize(("kind", "language"), [(TrendsScreen, "ko"), (WhatIfScreen, "en")])
def test_every_customer_gets_a_sensible_page(desk, kind, language):
    page = Page(desk, kind, language=language)
    for ledgers in desk.home.customers():
        assert page.send("show", ledgers.id).is_well_drawn(), ledgers.key
    assert "78" not in page.send("show", desk.home.customer("withdrawn").id).text


def test_what_if_says_what_each_column_assumes(desk):
    told = desk.home.customer("told").id
    page = Page(desk, WhatIfScreen).send("show", told)
    page.send("target", told, "target", **{"energy_kcal:number": "2450"})
    as_now, if_changed = page.text.split("As now:")[1].split("If changed:")
    assert "The projection assumes" in as_now
    assert "2,450" not in as_now
    assert "target of 2,450 kcal" in if_changed


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_cohort_names_who_is_left_out_and_its_charts_are_valid(desk, language):
    page = Page(desk, CohortScreen, language=language)
    assert all(standalone(page.screen.chart(name)).layer for name in ("scatter", "bars"))
    assert ": damaged" in page.text
    assert ": withdrawn" in page.text
    assert page.send("sort", sort="name").is_well_drawn()
    assert page.send("tab", "changes").is_well_drawn()


@pytest.mark.parametrize("kind", SCREENS)
def test_an_empty_practice_and_one_without_analytics_say_what_to_do(desk, kind, tmp_path):
    bench = Bench(tmp_path / "empty")
    bench.hire("Mina")
    assert "Register a customer" in Page(bench, kind).text
    features.disable(desk.home, "analytics", OPERATOR)
    assert "Switch it on under Practice" in Page(desk, kind).text


@pytest.mark.parametrize("kind", SCREENS)
def test_a_coach_cannot_ask_for_anothers_customer_or_keep_one_who_has_moved(desk, kind):
    theirs = desk.home.customer("told")
    page = Page(desk, kind, "Sora", customer=theirs.id).send("show", theirs.id)
    assert "Told" not in page.html
    set_coach(desk.home, desk.ledgers, None, OPERATOR)
    assert "굵게" not in page.send("poll").html


@pytest.mark.parametrize("kind", SCREENS)
def test_an_open_page_follows_a_withdrawn_consent_and_an_erasure(desk, kind):
    told = desk.home.customer("told")
    page = Page(desk, kind, customer=told.id)
    figures = "Told D+43" if kind is CohortScreen else "In 4 weeks"
    assert figures in page.send("poll").text
    withdraw_consent(desk.home, told, "health_data", OPERATOR)
    assert figures not in page.send("poll").text
    erase(desk.home, told, OPERATOR)
    assert "told" not in page.send("poll").text.lower()
    assert page.is_well_drawn()


def test_a_customer_with_an_open_flag_is_given_no_targets_and_no_projection(desk):
    def report(kind):
        progress = Progress(read_one(desk.home, desk.home.customer("told")))
        return customer_report(kind, progress, "en")

    raise_flag(desk.home, desk.home.customer("told"), "dizzy", OPERATOR)
    plan, progress = report("plan"), report("progress")
    assert all("talk to your coach" in each for each in (plan, progress))
    assert "2,000" not in plan
    assert ("Trend weight" in progress, "In 4 weeks" in progress) == (True, False)
    assert "Projected" not in progress


def test_the_next_card_says_what_the_last_change_achieved(desk):
    [plan] = [each for each in desk.run() if each.content.candidate.customer == "told"]
    text = Page(desk, ReviewScreen, item=plan.id).text
    assert "What the last change achieved Trends → It worked. From 2,300 to 2,000 kcal" in text
