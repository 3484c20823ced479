"""Second opinions and principles as an operator meets them: commands, screens and the chat."""

import html
import json
import re
from datetime import timedelta

import pytest

from pipelines.records.adaptive import Choices
from pipelines.records.units import LANGUAGES
from tests.support import terminal
from tests.support.builders import OPERATOR
from tests.support.chats import Chats
from tests.support.clinic import MARKUP, Clinic
from tests.support.desk import Desk, desk_after
from tests.support.model_advice import (
    CONSENT,
    EXPLANATION,
    POLISHED,
    ask,
    coach,
    codes,
    proposed,
    targets,
)
from tests.support.model_server import Drop, Stall
from tests.support.paths import SAMPLES
from tests.support.processes import eventually
from tests.support.review_topic import MINA, STAFF_ROOM, TOPIC, with_review_topic
from tests.support.screens import Page, fields_in
from workbench.care import health
from workbench.care.archive import pack
from workbench.care.recovery.restoring import restore
from workbench.model_check import trial
from workbench.models.settings import configured
from workbench.practice.principles import approve_principles, read_principles
from workbench.review.actions import deciding, opinions, revising
from workbench.review.run import proposals
from workbench.review_topic.cards import post_owed_cards
from workbench.web.apps.practice.screen import PracticeScreen
from workbench.web.apps.review.screen import ReviewScreen

pytestmark = pytest.mark.usefixtures("shared_candidates")

SAMPLE = SAMPLES / "principles.toml"
UNCHANGED = {"targets": targets(2300), "rationale": "네.", "customer_draft": "좋아요."}


def staffed(desk):
    with_review_topic(desk.home)
    proposed(desk)


@pytest.fixture
def desk(tmp_path, model_server):
    desk = desk_after(staffed, tmp_path)
    model_server.serve(desk.home.path, "second_opinion")
    return desk


def coachbench(desk, *arguments, status=0):
    result = terminal.coachbench(desk.home.path, *arguments, status=status)
    return json.loads(result.stdout) if "--json" in arguments else result.output


def test_an_opinion_is_asked_for_and_adopted_by_command(tmp_path, model_server):
    clinic = Clinic(tmp_path / "home")
    clinic.admit("c001", consent=CONSENT)
    model_server.serve(clinic.home.path, "explainer")
    model_server.serve(clinic.home.path, "second_opinion", automatic=True)
    model_server.will(EXPLANATION, coach(targets=targets(1700)), coach(), POLISHED)

    [plan] = coachbench(clinic, "run", "--json")
    assert (plan["explained_by"], plan["opinion"]["draft"]) == ("tiny", None)
    assert "bound" in plan["opinion"]["blocks"]
    assert "500 kcal" in coachbench(clinic, "adopt", plan["revision"], status=1)

    shown = coachbench(clinic, "opinion", plan["revision"])
    assert all(each in shown for each in ("Cut 200 kcal", "2,000 (−300)", "2,100 (−200)", POLISHED))
    assert coachbench(clinic, "opinion", plan["revision"], "--json")["opinion"]["adoptable"]
    assert len(model_server.requests) == 4
    opinions.request(clinic.home, plan["revision"], OPERATOR, "en", seen=2)
    model_server.will(coach(confidence="high"), POLISHED)
    assert "confidence is high" in coachbench(clinic, "opinion", plan["revision"])
    adopted = coachbench(clinic, "adopt", plan["revision"], "--json")
    assert (adopted["targets"]["energy_kcal"], adopted["reasons"]) == (2100, ["model_opinion"])
    assert "Second opinion adopted" in coachbench(clinic, "show", plan["revision"])


def on_track(desk):
    with_review_topic(desk.home)
    for number in (1, 2):
        desk.register(f"c00{number}", chat_id=1000 + number, consent=CONSENT)
        desk.log(1, 29, key=f"c00{number}", g_per_day=-68)


def test_a_plan_that_awaits_an_opinion_or_is_advised_against_is_not_routine(tmp_path, model_server):
    desk = desk_after(on_track, tmp_path)
    model_server.serve(desk.home.path, "second_opinion", automatic=True)
    for decision in ("safety_hold", "maintain"):
        model_server.will(coach(decision=decision, **UNCHANGED), "좋아요.")
    run = proposals.run(desk.home, OPERATOR)
    page = Page(desk, ReviewScreen, language="en")
    assert page.screen.queue.routine == []
    held, sound = proposals.with_opinions(desk.home, run).proposed
    page = Page(desk, ReviewScreen, language="en")
    assert [each.id for each in page.screen.queue.routine] == [sound.id]
    assert page.screen.selected == held.id
    assert all(
        page.screen.say(f"opinion.hold_{each}") in page.text for each in ("brief", "warning")
    )


def held_by_the_model(tmp_path, model_server):
    """Two customers are on track, with a plan and a report each. The model worries about c001."""
    desk = desk_after(on_track, tmp_path)
    model_server.serve(desk.home.path, "second_opinion")
    plan, report, *others = proposals.run(desk.home, OPERATOR, with_reports=True).proposed
    advise(desk, model_server, plan, "safety_hold")
    return desk, plan, report, others


def advise(desk, model_server, plan, decision):
    model_server.will(coach(decision=decision, **UNCHANGED), "좋아요.")
    opinions.request(desk.home, plan.id, OPERATOR, "ko", seen=0)
    opinions.answer(desk.home, desk.home.owner_of(plan.id))


def routine_ids(desk):
    return {each.id for each in Page(desk, ReviewScreen).screen.queue.routine}


def is_shown_with_the_hold(desk, revision):
    pages = [Page(desk, ReviewScreen, language=each) for each in ("ko", "en")]
    for page in pages:
        page.send("show", revision.id)
        assert page.screen.selected == revision.id
    return all(page.screen.say("opinion.hold_warning") in page.text for page in pages)


def test_a_report_waits_for_the_opinion_on_the_plan_beside_it(tmp_path, model_server):
    desk = desk_after(on_track, tmp_path)
    model_server.serve(desk.home.path, "second_opinion")
    plan, report, *others = proposals.run(desk.home, OPERATOR, with_reports=True).proposed
    opinions.request(desk.home, plan.id, OPERATOR, "ko", seen=0)
    assert routine_ids(desk) == {each.id for each in others}
    advise(desk, model_server, plan, "maintain")
    assert routine_ids(desk) == {each.id for each in (plan, report, *others)}


@pytest.mark.parametrize("has_come", [False, True])
def test_an_opinion_asked_for_while_a_batch_is_being_read_takes_its_customer_out(
    tmp_path, model_server, has_come
):
    desk = desk_after(on_track, tmp_path)
    model_server.serve(desk.home.path, "second_opinion")
    made = proposals.run(desk.home, OPERATOR, with_reports=True).proposed
    page = Page(desk, ReviewScreen, language="en").send("batch")
    opinions.request(desk.home, made[0].id, OPERATOR, "ko", seen=0)
    if has_come:
        advise(desk, model_server, made[0], "safety_hold")

    page.send("approve_together", form="batch", **{each.id: "true" for each in made})
    states = [desk.revision(each.id).state for each in made]
    assert states == ["proposed", "proposed", "approved", "approved"]
    assert page.screen.say("problem.opinion_unread") in page.text


def test_a_hold_outlasts_edits_and_regeneration_until_a_new_opinion(tmp_path, model_server):
    desk, plan, report, others = held_by_the_model(tmp_path, model_server)
    edited = revising.edit(desk.home, plan.id, Choices(wording="잘하고 계세요."), OPERATOR).tracked
    assert is_shown_with_the_hold(desk, edited)
    again = revising.regenerate(desk.home, edited.id, OPERATOR).tracked
    assert is_shown_with_the_hold(desk, again)
    assert routine_ids(desk) == {each.id for each in others}
    advise(desk, model_server, again, "maintain")
    assert routine_ids(desk) == {each.id for each in (again, report, *others)}


def test_the_report_beside_a_held_plan_is_kept_from_the_batch_though_the_plan_is_rejected(
    tmp_path, model_server
):
    desk, plan, report, others = held_by_the_model(tmp_path, model_server)
    assert is_shown_with_the_hold(desk, report)
    assert routine_ids(desk) == {each.id for each in others}
    deciding.reject(desk.home, plan.id, OPERATOR, "I will call him")
    assert routine_ids(desk) == {each.id for each in others}


def test_the_report_is_routine_again_once_the_held_plan_has_gone_ahead(tmp_path, model_server):
    desk, plan, report, _ = held_by_the_model(tmp_path, model_server)
    deciding.approve(desk.home, plan.id, OPERATOR)
    assert report.id not in routine_ids(desk)
    deciding.activate(desk.home, plan.id, OPERATOR)
    assert report.id in routine_ids(desk)


def test_status_tells_of_an_opinion_that_failed_until_one_comes_or_a_week_passes(
    desk, model_server
):
    def failed():
        notes = health.status(desk.home).notes
        return [each.params["keys"] for each in notes if each.code == "care_opinion_failed"]

    def model_answers(*replies):
        model_server.will(*replies)
        seen = len(desk.revision(desk.latest()).opinions)
        opinions.request(desk.home, desk.latest(), OPERATOR, "en", seen=seen)
        opinions.answer_waiting(desk.home)

    model_answers(Drop())
    assert failed() == [("c001",)]
    model_answers(coach(), POLISHED)
    assert failed() == []
    model_answers(Drop())
    desk.clock.now += timedelta(days=6)
    assert failed() == [("c001",)]
    desk.clock.now += timedelta(days=2)
    assert failed() == []


def test_run_tells_of_a_hold_and_gives_up_on_a_server_that_is_down(tmp_path, model_server):
    clinic = Clinic(tmp_path / "home")
    for key in ("c001", "c002", "c003"):
        clinic.admit(key, consent=CONSENT)
    model_server.serve(clinic.home.path, "second_opinion", automatic=True)
    model_server.will(coach(decision="safety_hold"), Drop())
    said = " ".join(coachbench(clinic, "run").split())
    for words in ("Model advises", "could not be had: 1.", "still to be asked for: 1."):
        assert words in said
    shown = coachbench(clinic, "opinion", clinic.latest(), "--json")["opinion"]
    assert (shown["decision"], len(model_server.requests)) == ("safety_hold", 2)
    assert "advised a safety hold" in coachbench(clinic, "approve", clinic.latest())


def test_a_request_that_waited_in_a_backup_is_answered_after_a_restore(desk, tmp_path):
    opinions.request(desk.home, desk.latest(), OPERATOR, "ko", seen=0)
    anew = Desk(tmp_path / "anew", ready=False)
    restore(anew.home, pack(desk.home), OPERATOR)
    assert opinions.answer_waiting(anew.home) == []
    assert anew.revision(desk.latest()).unanswered_request is None


def test_principles_from_a_file_or_the_starters_and_what_is_refused(desk, tmp_path):
    assert "No principles" in coachbench(desk, "principles", "show")
    assert len(coachbench(desk, "principles", "approve", "--json")) == 5
    for _ in range(2):
        assert "sleep-first" in coachbench(desk, "principles", "approve", str(SAMPLE))
    assert (len(desk.case().practice.principle_versions), desk.stale(desk.latest())) == (2, [])

    row = '[[principles]]\nid = "{}"\ntext = "{}"\nsource = "ours"\n'
    for text, complaint in [
        (row.format("A b", "x"), "principles[1].id: an id is"),
        (row.format("a", "x") * 2, "another principle has the id"),
        (row.format("a", "x" * 501), "up to 500 characters"),
        (row.format("a", "x") * 31, "at most 30"),
        ('[[principles]]\nid = "a"', "principles[1].source is missing"),
    ]:
        (file := tmp_path / "ours.toml").write_text(text, encoding="utf-8")
        assert complaint in coachbench(desk, "principles", "approve", str(file), status=1)


def test_a_principle_can_be_cited_but_vouches_for_no_personal_number(desk, model_server):
    approve_principles(desk.home, read_principles(SAMPLE), OPERATOR)
    cites = {"evidence_ids": ["sleep-first"], "customer_draft": "잠은 6시간 넘게 주무세요."}
    credits = {"customer_draft": "Our coaching notes에 따르면 회원님은 하루 2,100kcal가 맞아요."}
    model_server.will(coach(**cites), POLISHED, coach(**cites | {"evidence_ids": ["weigh_ins"]}))
    model_server.will(coach(**credits))
    blocks = [codes(ask(desk).blocks) for _ in range(3)]
    assert blocks == [[], ["prose_ungrounded"], ["prose_attributed"]]


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_opinion_is_asked_for_and_adopted_on_the_review_card(desk, model_server, language):
    plan, page = desk.latest(), Page(desk, ReviewScreen, language=language)
    say = page.screen.say
    reply = coach(rationale=MARKUP.replace("<img src=/x.png>", ""), confidence="low")
    model_server.will(lambda request: Stall(then=reply(request)), POLISHED)
    assert say("offer.opinion") in page.text
    assert say("opinion.waiting") in page.send("opinion", plan, seen="0").text
    model_server.released.set()
    eventually(lambda: say("offer.adopt") in page.send("poll").text)
    assert "<b>" not in page.html
    for words in (say("opinion.label"), say("problem.opinion_low_confidence"), POLISHED):
        assert words in page.text
    assert page.send("adopt", plan, seen="0").screen.notice.tone == "problem"

    assert page.send("adopt", plan, seen="1").is_well_drawn()
    assert page.screen.selected == desk.latest() != plan
    assert say("opinion.worded_by", model="tiny") in page.text
    assert say("opinion.adopted_from", confidence="low") in page.text
    assert POLISHED in page.send("open_edit", desk.latest()).screen.preview.revision.message
    page.submit("edit", **{"energy_kcal:number": "2200"})
    assert POLISHED not in desk.message(desk.latest())


@pytest.mark.parametrize("language", LANGUAGES)
def test_principles_in_the_practice_app(desk, language):
    page, other = (Page(desk, PracticeScreen, language=language, tab="principles") for _ in "ab")

    def approve(page, **changes):
        form = page.html.split('data-form="principles"')[1]
        texts = re.findall(r'<textarea name="([^"]*)"[^>]*>([^<]*)', form)
        fields = fields_in(form) | {name: html.unescape(text) for name, text in texts}
        version = str(len(page.screen.practice.principle_versions))
        return page.send("approve_principles", version, "principles", **fields | changes)

    assert approve(page).is_well_drawn()
    emptied = {f"principles.0.{name}": "" for name in ("id", "text", "source")}
    added = {"principles.5.id": "Ours", "principles.5.text": MARKUP, "principles.5.source": "Mina"}
    assert page.screen.say("on_screen.principle_id_invalid") in approve(page, **added).text
    assert approve(page, **emptied | added | {"principles.5.id": "ours"}).is_well_drawn()
    principles = desk.case().practice.principles
    assert (len(principles), principles[0].id, principles[-1].text) == (
        5,
        "adherence-first",
        MARKUP,
    )
    assert "<del>" in page.html
    assert page.screen.say("problem.changed_meanwhile") in approve(other).text


def test_an_opinion_is_asked_for_and_adopted_in_the_review_topic(desk, model_server):
    chats = Chats(desk)
    mina = chats.person(MINA, STAFF_ROOM, TOPIC)
    mina.say("/card c001")
    first = mina.card
    assert mina.press("Ask for a second opinion") == model_server.requests == []

    model_server.will(coach(), POLISHED)
    opinions.answer_waiting(desk.home)
    post_owed_cards(desk.home)
    chats.deliver()
    second = mina.card
    for words in ("second opinion (tiny)", "2,100 (−200) · computed 2,000 (−300)", POLISHED):
        assert words in second.text
    mina.press("Ask for a second opinion", on=first)
    assert desk.revision(desk.latest()).unanswered_request is None

    [adopted] = mina.press("Adopt the model's plan", on=second)
    assert "2,300kcal에서 2,100kcal로" in adopted
    assert desk.revision(desk.latest()).made.by == "Mina"


def test_a_trial_needs_no_customer(desk, model_server):
    model_server.serve(desk.home.path, "explainer")
    model_server.will("Eat half.", coach(), POLISHED)
    failed = trial(configured(desk.home.path, "explainer"), "en")
    assert (failed.text, [each.code for each in failed.faults]) == (None, ["prose_number"])
    assert trial(configured(desk.home.path, "second_opinion"), "ko").text == POLISHED
