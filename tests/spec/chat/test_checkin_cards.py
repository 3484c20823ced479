"""A card takes one answer, from its own customer, however updates repeat, stray or get lost."""

from datetime import timedelta

import pytest
from msgspec import structs

from pipelines.records.authority import Destination
from tests.support.chats import MORNING, UNKNOWN, asked, progress
from workbench.posts.buttons import chosen
from workbench.posts.posting import posted
from workbench.shelf import Shelf


class TestWhatChangesNothing:
    @pytest.fixture(autouse=True)
    def at_the_calories(self, kim):
        kim.go_through("/checkin", "77.9")
        yield
        kim.say("/checkin")
        assert asked(kim) == [progress(1), "[칼로리]"]

    def test_the_same_update_again(self, chats, kim):
        chats.restart()
        assert kim.send(kim.last) == []

    def test_the_same_message_as_another_update(self, kim):
        assert kim.send(structs.replace(kim.last, id=9_000, text="78")) == []

    def test_a_message_from_before_the_last_answer(self, kim):
        assert kim.say("78", at=kim.last.at - timedelta(minutes=1)) == []

    def test_a_button_of_an_earlier_version(self, kim):
        assert kim.press("잘 모르겠어요", on=kim.received[0]) == []
        assert "/checkin" in kim.handled.toast

    def test_a_button_on_another_message(self, kim):
        assert kim.press("잘 모르겠어요", message_id=kim.received[0].id) == []

    @pytest.mark.parametrize(
        "forge",
        [
            lambda data: data[:-1] + "9",
            lambda data: "2" + data[1:],
            lambda data: data[:-4] + "zz.0",
            lambda data: "1.practice" + data[14:],
            lambda data: "unknown",
        ],
    )
    def test_forged_data(self, kim, forge):
        assert kim.press("잘 모르겠어요", data=forge(kim.card.buttons["잘 모르겠어요"])) == []

    def test_another_customer_with_the_same_data(self, desk, chats, kim):
        desk.register("c002", chat_id=1002)
        lee = chats.person(1002)
        lee.say("/checkin")
        assert lee.press("잘 모르겠어요", on=kim.card) == []

    def test_the_customer_in_another_chat(self, chats, kim):
        elsewhere = chats.person(1001, chat_id=-77)
        assert (elsewhere.say("1900"), elsewhere.press("잘 모르겠어요", on=kim.card)) == ([], [])


def test_a_button_is_tied_to_its_user_chat_topic_and_message(desk, kim):
    kim.say("/checkin")
    right = {"user_id": 1001, "at": kim.place, "message_id": kim.card.id}
    data = kim.card.buttons["잘 모르겠어요"]
    assert chosen(desk.home, data, **right).action == "unknown"
    for wrong in (
        {"user_id": 1002},
        {"at": Destination(chat_id=1002)},
        {"at": Destination(chat_id=1001, topic_id=7)},
        {"message_id": kim.card.id + 1},
    ):
        assert chosen(desk.home, data, **right | wrong) is None


def test_a_message_from_before_the_check_in_is_no_answer(kim):
    kim.say("/checkin")
    assert kim.say("78", at=kim.last.at - timedelta(hours=1)) == []


def test_in_a_shared_room_only_the_customer_answers_and_only_in_their_topic(desk, chats):
    desk.update(telegram={"user_id": 1001, "chat_id": -50, "topic_id": 7})
    kim, operator = chats.person(1001, -50, 7), chats.person(7001, -50, 7)
    kim.say("/checkin@our_bot")
    for other in (
        operator,
        chats.person(1001, -50, 8),
        chats.person(1001, -50),
        chats.person(1001),
    ):
        other.say("77.9")
        other.press("잘 모르겠어요", on=kim.card)
        other.say("/checkin")
    assert len(chats.sent) == 1
    kim.say("77.9")
    assert asked(kim) == [progress(1), "[칼로리]"]


class TestAnUncertainCard:
    @pytest.fixture(autouse=True)
    def lost(self, chats, kim):
        kim.say("/checkin")
        chats.loses_next = True
        kim.say("77.9")

    def phases(self, desk):
        return [each.phase for each in posted(Shelf(desk.home, desk.ledgers))]

    def test_only_resume_publishes_it_again(self, desk, chats, kim):
        chats.restart()
        chats.chores.tick()
        chats.deliver()
        assert len(kim.received) == 2
        kim.say("/checkin")
        assert self.phases(desk) == ["delivered", "unknown", "delivered"]

    @pytest.mark.parametrize("answer", ["1930", UNKNOWN])
    def test_an_answer_or_a_press_reconciles_it(self, desk, kim, answer):
        kim.go_through(answer)
        assert self.phases(desk) == ["delivered"] * 3


def test_the_record_of_cards_holds_no_answer_and_no_callback_data(desk, kim):
    kim.go_through("/checkin", *MORNING)
    folder = Shelf(desk.home, desk.ledgers).folder
    assert sorted(path.name for path in folder.iterdir()) == ["conversation.json", "posts.json"]
    record = (folder / "posts.json").read_text()
    for secret in ("77900", "77.9kg", "오트밀", *kim.card.buttons.values()):
        assert secret not in record
