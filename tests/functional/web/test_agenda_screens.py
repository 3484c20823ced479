"""The agenda's items and the review topic, on the screens and in the terminal."""

import pytest

from pipelines.history.practice import read_practice
from pipelines.records.authority import Destination
from pipelines.records.units import LANGUAGES
from tests.support.builders import OPERATOR, d
from tests.support.chats import Chats
from tests.support.clinic import MARKUP, Clinic
from tests.support.desk import desk_after
from tests.support.screens import Page
from tests.support.terminal import coachbench
from workbench.agenda import outages
from workbench.agenda.timetable import Agenda
from workbench.queue.items import read_queue
from workbench.roster.standing import set_coach
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.screen import ReviewScreen


def one_of_each(desk):
    """On D+23, after an outage: c001 is silent and not extended, and another is on D+75."""
    desk.hire("Mina")
    coach = desk.hire("Sora", "coach")
    prompted = {"user_id": 1001, "chat_id": 1001, "prompt_at": "08:00"}
    ledgers = desk.register(name=MARKUP, telegram=prompted, program={"extended_through": None})
    set_coach(desk.home, ledgers, coach.id, OPERATOR)
    desk.register("ending", chat_id=2, program={"starts_on": d(-51), "extended_through": d(32)})
    for number in (22, 23):
        desk.go_to(d(number), hour=9)
        Agenda(desk.home).tick()


@pytest.fixture
def desk(tmp_path):
    return desk_after(one_of_each, tmp_path)


def notices(desk):
    return {item.notice.kind: item.id for item in read_queue(desk.home) if item.notice}


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_item_has_a_card_and_can_be_dismissed(desk, language):
    page = Page(desk, ReviewScreen, language=language)
    assert notices(desk).keys() == {"silent", "extension", "renewal"}
    for identity in notices(desk).values():
        assert page.send("show", identity).is_well_drawn()
        assert f'data-do="dismiss" data-id="{identity}"' in page.html
        assert page.send("dismiss", identity).is_well_drawn()
        assert identity not in page.html
        assert Page(desk, ReviewScreen, item=identity).is_well_drawn()
    assert "dismiss_outage" in page.html
    assert "dismiss_outage" not in page.send("dismiss_outage").html
    assert (notices(desk), outages.undismissed(desk.home)) == ({}, None)


def test_an_extension_is_recorded_from_its_card(desk):
    assert Page(desk, ReviewScreen).send("extend", notices(desk)["extension"]).is_well_drawn()
    assert desk.case().customer.authority.programs[0].extended_through == d(84)
    assert "extension" not in notices(desk)


def test_a_coach_sees_their_own_items_and_dismisses_none(desk):
    before = notices(desk)
    page = Page(desk, ReviewScreen, "Sora", item=before["silent"])
    assert "no answer" in page.text
    assert before["renewal"] not in page.html
    page.send("dismiss", before["silent"]).send("dismiss_outage")
    assert notices(desk) == before
    assert outages.undismissed(desk.home)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_review_topic_is_set_beside_the_staff(desk, language):
    page = Page(desk, PracticeScreen, language=language, tab="staff")
    page.submit("set_review_topic", **{"review_chat_id:number": "7", "review_topic_id:number": "1"})
    form = page.screen.form("set_review_topic")
    assert form.error("review_chat_id")
    assert form.error("review_topic_id")
    ids = {"review_chat_id:number": "-1001234567890", "review_topic_id:number": "2"}
    assert page.submit("set_review_topic", **ids).is_well_drawn()
    practice = read_practice(desk.home)
    assert practice.review_topic == Destination(chat_id=-1001234567890, topic_id=2)
    assert practice.review_language == language
    assert page.send("clear_review_topic").is_well_drawn()
    assert read_practice(desk.home).review_topic is None


def test_the_terminal_does_the_same(tmp_path):
    clinic = Clinic(tmp_path / "home")
    clinic.hire("Mina")
    clinic.register(program={"starts_on": clinic.days_ago(22), "extended_through": None})

    def run(line, status=0):
        return coachbench(clinic.home.path, *line.split(), status=status).output

    assert "2 or more" in run("review-topic set --chat -100 --topic 1", status=1)
    assert "Nobody may act" in run("review-topic set --chat -100 --topic 2")
    run("staff telegram Mina 7001")
    shown = run("review-topic show")
    assert "May act there: Mina" in shown
    assert "has yet to go out" in shown  # the greeting
    run("review-topic clear")
    assert "No review topic" in run("review-topic show")

    assert "Agreed only to" in run("queue")
    run("dismiss c001")
    assert "Agreed only to" not in run("queue")
    assert "nothing to change" in run("dismiss")


def test_the_card_that_clears_a_flag_shows_the_words_that_raised_it(bench):
    bench.hire("Mina")
    ledgers = bench.register()
    Chats(bench).person().say(f"가슴이 조이듯 아파요 {MARKUP}")
    page = Page(bench, ReviewScreen, item=ledgers.id)
    assert "가슴이 조이듯 아파요" in page.screen.card_html()
    assert page.is_well_drawn()
