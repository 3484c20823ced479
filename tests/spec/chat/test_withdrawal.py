"""A withdrawal of consent stops and deletes the same things, whichever way it comes."""

import pytest

from tests.support.builders import GRANTED, OPERATOR
from tests.support.chats import MORNING, Chats, files_holding
from tests.support.desk import desk_after, stalled
from workbench.chat import consents
from workbench.chat.incoming import Photo, Said
from workbench.chat.invites import assign_trainer
from workbench.chat.turns import Turn
from workbench.review_topic.cards import post_owed_cards
from workbench.roster.withdrawal import withdraw_consent

WITHDRAW = {"health_data": "건강 정보 처리 동의 철회", "telegram": "텔레그램 수신 동의 철회"}


@pytest.fixture
def desk(tmp_path):
    return desk_after(stalled, tmp_path)


def in_the_chat(desk, chats, purpose):
    chats.person().go_through("/consent", [WITHDRAW[purpose]], ["철회합니다"])


def by_an_operator(desk, chats, purpose):
    withdraw_consent(desk.home, desk.ledgers, purpose, OPERATOR)


def by_leaving_it_out_of_the_terms(desk, chats, purpose):
    desk.update(consent={each: GRANTED for each in WITHDRAW if each != purpose})


@pytest.mark.parametrize("withdraw", [in_the_chat, by_an_operator, by_leaving_it_out_of_the_terms])
def test_whatever_was_typed_and_is_in_no_ledger_is_deleted(desk, chats, withdraw):
    assign_trainer(desk.home, desk.ledgers, "박코치", "ko", 2001, OPERATOR)
    kim, park = chats.person(), chats.person(2001)
    kim.say("점심 사진", photo=Photo(file_id="f"))
    kim.handled.photo.keep("사진의 바이트".encode())
    kim.go_through("/checkin", *MORNING[:4])
    park.say("/session")
    park.go_through(list(park.card.buttons), "네", "스쿼트 5x5")
    typed = ["점심 사진", "사진의 바이트", "오트밀", "스쿼트"]
    assert all(files_holding(desk, each) for each in typed)
    withdraw(desk, chats, "health_data")
    assert [each for each in typed if files_holding(desk, each)] == []


@pytest.mark.parametrize("withdraw", [by_an_operator, by_leaving_it_out_of_the_terms])
class TestWhileATurnIsBeingTaken:
    @pytest.fixture
    def overtake_the_next_turn(self, desk, chats, withdraw, monkeypatch):
        """The withdrawal comes once the turn has read the consents and the conversation."""
        begin = Turn.__post_init__

        def begin_and_be_overtaken(turn):
            begin(turn)
            withdraw(desk, chats, "health_data")

        return lambda: monkeypatch.setattr(Turn, "__post_init__", begin_and_be_overtaken)

    def test_the_customers_draft_is_not_stored_again(self, desk, kim, overtake_the_next_turn):
        kim.go_through("/checkin", *MORNING[:4])
        overtake_the_next_turn()
        assert kim.say("2리터") == []
        assert files_holding(desk, "오트밀") == []

    def test_nor_is_the_trainers(self, desk, chats, overtake_the_next_turn):
        assign_trainer(desk.home, desk.ledgers, "박코치", "ko", 2001, OPERATOR)
        park = chats.person(2001)
        park.say("/session")
        park.go_through(list(park.card.buttons), "네")
        overtake_the_next_turn()
        assert park.say("스쿼트 5x5") == []
        assert files_holding(desk, "스쿼트") == []

    def test_a_message_is_not_kept_nor_its_photo_fetched(self, desk, kim, overtake_the_next_turn):
        overtake_the_next_turn()
        kim.say("점심 사진", photo=Photo(file_id="f"))
        assert (files_holding(desk, "점심 사진"), kim.handled.photo) == ([], None)


def test_one_that_is_cut_short_in_the_chat_is_taken_again(desk, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device", "posts.json")

    chats = Chats(desk)
    operators, kim = chats.with_review_topic(), chats.person()
    kim.go_through("/consent", [WITHDRAW["health_data"]])
    with monkeypatch.context() as patches:
        patches.setattr(consents, "alert", no_space)
        assert kim.press("철회합니다") == []
    [answer] = kim.send(kim.last)
    assert "철회" in answer
    assert "철회" in operators.card.text


@pytest.mark.parametrize("withdraw", [by_an_operator, by_leaving_it_out_of_the_terms])
@pytest.mark.parametrize("purpose", WITHDRAW)
class TestWhileTheBridgeIsBehind:
    def test_a_card_for_the_operators_does_not_leave(self, desk, chats, withdraw, purpose):
        operators = chats.with_review_topic()
        post_owed_cards(desk.home)
        withdraw(desk, chats, purpose)
        assert list(desk.home.path.rglob("unsent-*")) == []
        chats.deliver()
        assert operators.received == []

    def test_a_question_is_cancelled_and_advice_is_not(self, desk, chats, withdraw, purpose):
        kim = chats.person()
        for text in ("/checkin", "가슴이 조이고 아파요"):
            chats.routes.answer([Said(text=text, **kim.envelope())])
        withdraw(desk, chats, purpose)
        chats.deliver()
        [advice] = kim.received
        assert "119" in advice.text
