"""Operators in the review topic, through the real client and the whole bridge."""

import asyncio

import pytest
from msgspec.structs import replace

from bridge import pace
from bridge.log import Log
from bridge.sandbox import Fault, Sandbox, Seat, running
from bridge.service import Bridge
from bridge.transport import Access, connected
from pipelines.records.adaptive import Choices
from tests.support.builders import OPERATOR, TOKEN, d
from tests.support.desk import desk_after
from tests.support.review_topic import (
    COACH,
    JUN,
    MINA,
    OTHER_TOPIC,
    STAFF_ROOM,
    STRANGER,
    TOPIC,
    in_topic,
    open_staff_room,
    with_review_topic,
)
from workbench.diary.flags import raise_flag
from workbench.practice import staff
from workbench.practice.access_log import latest_accesses
from workbench.practice.settings import TelegramSettings
from workbench.review.actions import revising
from workbench.review_topic import topic
from workbench.review_topic.cards import post_owed_cards
from workbench.review_topic.edits import with_targets
from workbench.roster.withdrawal import withdraw_consent
from workbench.wording.phrases import Phrases


def a_cut_waits(desk):
    with_review_topic(desk.home)
    desk.stalled()


class Room:
    """Whatever is done in it is followed by one pass of a new bridge."""

    def __init__(self, desk, served):
        self.desk, self.sandbox, self._url, self.log = desk, served.sandbox, served.url, []
        open_staff_room(self.sandbox)
        self.mina, self.customer = in_topic(self.sandbox, MINA), Seat(self.sandbox, 1001)
        self.plan = desk.latest()

    def bridge(self):
        """What that brought into the topic."""

        async def one_pass():
            log = Log(Phrases("en"), self.log.append)
            async with connected(Access(TOKEN, self._url, TelegramSettings())) as transport:
                tempo = pace.Pace(self.desk.clock, log)
                await Bridge(self.desk.home, transport, tempo, log).run_once(asyncio.Event())

        asyncio.run(one_pass())
        return self.mina.unread()

    def press(self, label, on=None):
        self.toast = self.mina.press(label, on)
        [answer] = self.bridge()
        return answer

    def reply(self, question, text):
        self.mina.say(text, reply_to=question)
        [answer] = self.bridge()
        return answer

    @property
    def state(self):
        return self.desk.revision(self.plan).state


@pytest.fixture
def desk(tmp_path):
    return desk_after(a_cut_waits, tmp_path)


@pytest.fixture
def room(desk, monkeypatch):
    monkeypatch.setattr(pace, "GROUP_GAP_S", 0)
    monkeypatch.setattr(pace, "PRIVATE_GAP_S", 0)
    with running(Sandbox(desk.clock)) as served:
        yield Room(desk, served)


@pytest.fixture
def card(room):
    [card] = room.bridge()
    return card


def test_a_card_shows_the_evidence_and_the_exact_message_once(desk, room, card):
    for shown in [
        "김하나 (c001) · D+29 · Cut 300 kcal",
        "Confidence",
        "Reasons",
        "2,300 → 2,000 (−300)",
        "Weigh-ins",
    ]:
        assert shown.lower() in card.text.lower()
    assert card.text.endswith(f"\n{desk.message(room.plan)}")
    assert card.labels == [
        "Approve",
        "Edit targets",
        "Edit wording",
        "Hold",
        "Reject",
        "Regenerate",
    ]
    desk.approved(room.plan)
    assert room.bridge() == []


def test_approve_and_then_send_reaches_the_customer(desk, room, card):
    approved = room.press("Approve")
    assert (room.state, room.customer.unread()) == ("approved", [])
    assert "(Mina)" in approved.text
    room.press("Send", approved)
    assert [each.text for each in room.customer.unread()] == [desk.message(room.plan)]
    assert "Nothing changed" in room.press("Send", approved).text
    assert room.customer.unread() == []
    assert {step.envelope.by for step in desk.revision(room.plan).steps[1:3]} == {"Mina"}
    [access] = latest_accesses(desk.home, 1)
    assert (access.who, access.origin, access.action) == ("Mina", "Telegram", "send")


def test_a_held_plan_cannot_be_approved_until_it_is_released(room, card):
    held = room.press("Hold")
    assert "cannot be approved" in room.press("Approve", card).text
    room.press("Approve", room.press("Release", held))
    assert room.state == "approved"


def test_an_edit_is_a_reply_and_makes_a_new_card(desk, room, card):
    again = room.reply(room.press("Edit targets"), "2100kcal 탄수화물 200")
    assert "could not be read" in again.text
    again = room.reply(again, "900kcal")
    assert (desk.latest(), "Reply to this message" in again.text) == (room.plan, True)
    edited = room.reply(again, "2,100 단백질 155")
    assert "2,300 → 2,100" in edited.text
    assert desk.revision(desk.latest()).content.targets.protein_g == 155

    worded = room.reply(room.press("Edit wording", edited), "이번 주에 9.9kg 빠졌어요.")
    assert "match no fact" in worded.text
    assert worded.text.endswith(desk.message(desk.latest()))
    assert "2,100" in desk.message(desk.latest())


@pytest.mark.parametrize(
    "reply",
    [
        "2100kcal 단백질 150 지방 60",
        "2100 kcal, protein 150, fat 60",
        "칼로리 2,100 단백질 150g 지방 60g",
        "2100 단150 지60",
        "protein 150 g, fat 60 g, energy 2100",
    ],
)
def test_targets_are_read_as_operators_type_them(reply):
    assert with_targets(Choices(), reply) == Choices(energy_kcal=2100, protein_g=150, fat_g=60)


def test_rejecting_asks_for_the_reason_and_a_remark_does_nothing(desk, room, card):
    room.mina.say("2100", reply_to=card)
    assert room.bridge() == []
    question = room.press("Reject")
    in_topic(room.sandbox, JUN).say("not mine to answer", reply_to=question)
    assert (room.bridge(), room.state) == ([], "proposed")
    room.reply(question, "on holiday")
    assert desk.revision(room.plan).steps[-1].event.reason == "on holiday"


def test_a_long_message_follows_its_evidence_whole(desk, room, card):
    note = desk.note("가" * 4096)
    evidence, message = room.bridge()
    assert (evidence.labels, message.text) == ([], desk.message(note))
    assert "Approve" in message.labels


# Refusals


def test_a_card_that_was_replaced_says_by_what(desk, room, card):
    newer = revising.edit(desk.home, room.plan, Choices(energy_kcal=2150), "Jun").tracked.id
    room.bridge()
    before = desk.ledger_bytes()
    told = room.press("Approve", card)
    assert "replaced by “Cut 150 kcal” (Jun" in told.text
    assert (told.labels, desk.ledger_bytes()) == ([], before)
    assert desk.revision(newer).state == "proposed"


def test_a_stale_card_offers_to_be_made_again(desk, room, card):
    desk.log(30, 32)
    desk.go_to(d(32), hour=9)
    room.bridge()  # which tells of its own absence
    refused = room.press("Approve", card)
    assert (room.state, refused.labels[0]) == ("proposed", "Regenerate")
    assert "D+32" in room.press("Regenerate", refused).text


def test_only_an_operator_may_act(desk, room, card):
    jun = staff.staff_named(desk.case().practice, "Jun")
    staff.remove_staff(desk.home, jun.id, OPERATOR)
    before = desk.ledger_bytes()
    seats = [in_topic(room.sandbox, each) for each in (STRANGER, COACH, JUN, 1001)]
    presses = [seat.press("Approve", card) for seat in seats]
    for seat in [*seats, in_topic(room.sandbox, MINA, anonymous=True)]:
        seat.say("/queue")
    assert (room.bridge(), desk.ledger_bytes()) == ([], before)
    assert all("Only the practice's operators" in each.answer(0) for each in presses)


def test_a_button_counts_only_in_its_own_chat_topic_and_message(desk, room, card):
    data, before = card.buttons[0].callback_data, desk.ledger_bytes()
    room.sandbox.add_chat(-5, "Another forum", forum=True, topics=[TOPIC])
    same_id_elsewhere = Seat(room.sandbox, MINA, -5, TOPIC).say("hello")
    assert same_id_elsewhere.message_id == card.message_id
    for wrong in [
        same_id_elsewhere,
        Seat(room.sandbox, MINA).say("in private"),
        replace(card, topic_id=OTHER_TOPIC),
        replace(card, topic_id=None),
        room.mina.say("another message"),
    ]:
        room.mina.press_data(data, wrong)
    room.mina.press_data(data, card, inaccessible=True)
    room.mina.press_data("2" + data[1:], card)
    room.mina.press_data("approve", card)
    room.bridge()
    assert [each for each in room.sandbox.messages() if each.from_bot] == [card]
    assert desk.ledger_bytes() == before
    room.press("Approve", card)
    assert room.state == "approved"


def test_a_card_dies_with_its_topic(desk, room, card):
    form = topic.TopicForm(review_chat_id=STAFF_ROOM, review_topic_id=OTHER_TOPIC, language="ko")
    topic.set_review_topic(desk.home, form, OPERATOR)
    room.mina.press("Approve", card)
    assert (room.bridge(), room.state) == ([], "proposed")
    assert in_topic(room.sandbox, MINA, OTHER_TOPIC).next_message(0).labels[0] == "승인"


def test_no_card_goes_to_a_group_that_has_stopped_being_a_forum(room):
    room.sandbox.end_forum(STAFF_ROOM)
    room.bridge()
    assert room.sandbox.count("sendMessage") == 0
    open_staff_room(room.sandbox)
    assert len(room.bridge()) == 1


def test_a_plan_for_a_former_forum_waits_and_the_operators_are_told(desk, room, card):
    room.sandbox.add_chat(-77, "하나님 방", forum=True, topics=[5])
    desk.update(telegram={"user_id": 1001, "chat_id": -77, "topic_id": 5})
    approved = room.press("Approve", room.press("Regenerate"))
    room.sandbox.end_forum(-77)
    room.mina.press("Send", approved)
    assert any("forum" in each.text for each in room.bridge())
    assert room.sandbox.messages(-77) == []


def test_the_greeting_shows_whether_the_bot_can_write_in_the_topic(desk, room, card):
    def greeted():
        topic.greet(desk.home)
        room.bridge()
        return topic.standing_lines(desk.home, Phrases("en"))[0]

    assert "has arrived" in greeted()
    room.sandbox.add_chat(STAFF_ROOM, "Staff room", forum=True, closed_topics=[TOPIC])
    assert "not known to have arrived" in greeted()
    room.sandbox.end_forum(STAFF_ROOM)
    assert "has yet to go out" in greeted()


def test_a_danger_sign_is_an_alert_in_the_topic(room, card):
    room.customer.say("가슴이 아파요")
    [alert] = room.bridge()
    assert "김하나" in alert.text


def test_with_no_topic_no_card_goes_anywhere(desk, room):
    topic.clear_review_topic(desk.home, OPERATOR)
    room.bridge()
    assert room.sandbox.messages() == []


def test_without_the_customers_consent_a_card_holds_nothing_of_them(desk, room):
    withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
    [pointer] = room.bridge()
    assert pointer.text.startswith("Something for c001 waits in the Review app")
    assert pointer.labels == []


def test_the_review_chat_is_never_a_customers(desk):
    with desk.refuses("chat_is_for_review"):
        desk.update(telegram={"user_id": 1001, "chat_id": STAFF_ROOM, "topic_id": OTHER_TOPIC})
    desk.update(telegram={"user_id": 1001, "chat_id": -77, "topic_id": 5})
    form = topic.TopicForm(review_chat_id=-77, review_topic_id=6, language="en")
    with desk.refuses("review_chat_is_a_customers"):
        topic.set_review_topic(desk.home, form, OPERATOR)


# When a send goes wrong


def test_an_unknown_delivery_comes_to_the_topic_and_can_be_reissued(desk, room, card):
    desk.requested(room.plan)
    room.sandbox.fail_next(Fault.DELIVER_THEN_DROP)
    [unknown] = room.bridge()
    assert unknown.labels[:2] == ["Reissue", "Abandon"]
    assert "“It arrived” is in the Review app" in unknown.text
    assert room.bridge() == []
    assert "Approve" in room.press("Reissue", unknown).labels
    assert len(room.customer.unread()) == 1


def test_a_lost_card_is_not_sent_again_until_it_is_asked_for(room):
    room.sandbox.fail_next(Fault.SERVER_ERROR)
    assert (room.bridge(), room.bridge()) == ([], [])
    assert "Changes 1: c001" in room.reply(None, "/queue").text
    assert "c009" in room.reply(None, "/card c009").text
    room.press("Approve", room.reply(None, "/card c001"))
    assert room.state == "approved"


def test_once_its_cards_are_out_the_topic_reads_no_customer(desk, room, card):
    desk.ledgers.adaptive.path.write_text("any reading of this would be refused")
    assert post_owed_cards(desk.home) == []


def test_a_flag_is_cleared_with_a_reason_but_not_one_raised_meanwhile(desk, room):
    def signs():
        case = desk.case()
        return [flag.signs for flag in case.customer.open_flags(case.today)]

    raise_flag(desk.home, desk.ledgers, "dizzy", OPERATOR)
    desk.run()
    [card] = room.bridge()
    question = room.press("Clear the flag", card)
    assert ("dizzy" in question.text, signs()) == (True, [("dizzy",)])

    raise_flag(desk.home, desk.ledgers, "fell over", OPERATOR)
    again = room.reply(question, "Spoke to them")
    assert ("fell over" in again.text, signs()) == (True, [("fell over",)])
    news = room.reply(again, "Seen by a doctor")
    assert ("cleared. (Mina)" in news.text, news.labels[0], signs()) == (True, "Regenerate", [])
    assert "No flag is open" in room.press("Clear the flag", card).text
