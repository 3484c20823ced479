"""Joining, consents, marks, free text and danger signs."""

import shutil
from datetime import time

import pytest

from pipelines.ledger.streams import Stream
from pipelines.records.authority import Address, Destination
from tests.support.builders import OPERATOR, d
from tests.support.chats import MORNING, files_holding, progress
from workbench.chat import flood, kept_messages
from workbench.chat.incoming import Photo, Said
from workbench.chat.invites import invite
from workbench.diary.flags import clear_flags
from workbench.queue.items import read_queue
from workbench.queue.notices import dismiss
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import Shelf

AGREE = ["동의합니다"]


def messages(desk):
    return [each.text for each in kept_messages.kept_messages(Shelf(desk.home, desk.ledgers))]


def signs(desk):
    return [sign for flag in desk.case().customer.open_flags(d(40)) for sign in flag.signs]


class TestJoining:
    @pytest.fixture
    def link(self, desk):
        desk.register("c002", name="이두리", telegram=None, consent=None)
        return invite(desk.home, desk.home.customer("c002"), OPERATOR, time(8)).link

    def authority(self, desk):
        return desk.case("c002").customer.authority

    def test_a_link_and_a_button_for_each_consent(self, desk, chats, link):
        lee = chats.person(2002)
        assert lee.follow(link)[0].startswith("이두리 님")
        for granted in (["telegram"], ["telegram", "health_data"]):
            lee.go_through(AGREE)
            assert list(self.authority(desk).consents) == granted
        lee.go_through(["동의하지 않습니다"], ["체크인 시작"])
        assert "[체중]" in lee.card.text
        assert "model" not in self.authority(desk).consents
        assert self.authority(desk).address == Address(
            user_id=2002, destination=Destination(chat_id=2002), prompt_at=time(8)
        )
        assert files_holding(desk, link.partition("=")[2]) == []

    def test_a_link_works_once(self, desk, chats, link):
        chats.person(2002).follow(link)
        assert chats.person(3003).follow(link) == []
        assert self.authority(desk).address.user_id == 2002

    def test_it_fails_in_silence_if_wrong_replaced_old_or_used_in_a_group(self, desk, chats, link):
        assert chats.person(2002).follow(link[:-1]) == []
        assert chats.person(2002, chat_id=-5).follow(link) == []
        newer = invite(desk.home, desk.home.customer("c002"), OPERATOR).link
        assert chats.person(2002).follow(link) == []
        chats.wait(days=7, minutes=1)
        assert chats.person(2002).follow(newer) == []
        assert self.authority(desk).address is None

    def test_one_chat_cannot_become_two_customers(self, desk, chats, kim, link):
        assert "이두리" not in "".join(kim.follow(link))
        assert self.authority(desk).address is None
        assert chats.person(2002).follow(link) != []

    def test_nothing_is_asked_or_kept_without_the_health_consent(self, desk, chats, link):
        lee = chats.person(2002)
        lee.follow(link)
        lee.go_through(AGREE, ["동의하지 않습니다"])
        assert lee.say("비밀 이야기") == []
        assert lee.say("/checkin")[0].startswith("[건강 정보 처리 동의")
        assert files_holding(desk, "비밀") == []


def test_a_stranger_learns_nothing_and_leaves_nothing(desk, chats, kim):
    kim.say("/checkin")
    stranger, before = chats.person(666), desk.ledger_bytes()
    for text in ("/start", "/checkin", "/session", "/start ../practice-x", "낯선 흉통"):
        stranger.say(text)
    stranger.press("잘 모르겠어요", on=kim.card)
    assert (len(chats.sent), stranger.handled.toast, chats.log) == (1, "", [])
    assert (desk.ledger_bytes(), files_holding(desk, "낯선")) == (before, [])


def test_a_check_in_reads_nobody_elses_ledgers(desk, chats, kim, monkeypatch):
    other = desk.register("c002", chat_id=1002)
    kim.say("/help")
    chats.restart()
    read, chain = set(), Stream.chain
    monkeypatch.setattr(Stream, "chain", lambda self: read.add(self.owner) or chain(self))
    kim.check_in()
    chats.person(666).say("hello")
    assert desk.ledgers.id in read
    assert other.id not in read


def test_a_changed_address_holds_at_once_and_the_index_can_be_deleted(desk, chats, kim):
    kim.say("/checkin")
    desk.update(chat_id=1005)
    assert kim.say("77.9") == []
    shutil.rmtree(desk.home.path / "cache")
    assert progress(1) in chats.person(1005).say("77.9")[0]


class TestWithdrawing:
    def test_it_asks_once_stops_at_once_and_tells_the_operators(self, desk, chats, kim):
        operators = chats.with_review_topic()
        kim.go_through("안녕하세요 코치님", "/checkin", *MORNING[:4])
        question = kim.card
        kim.go_through("/consent", ["건강 정보 처리 동의 철회"], ["철회합니다"])
        assert list(desk.case().customer.authority.consents) == ["telegram"]
        assert (kim.say("2"), kim.press("잘 모르겠어요", on=question)) == ([], [])
        assert files_holding(desk, "코치님") == files_holding(desk, "오트밀") == []
        assert "c001 고객이 건강 정보 처리 동의를 철회" in operators.card.text

    def test_an_old_button_does_not_bring_a_consent_back(self, desk, kim):
        kim.go_through("/consent", ["AI 모델 처리 동의하기"])
        notice = kim.card
        kim.go_through(AGREE, "/consent", ["AI 모델 처리 동의 철회"], ["철회합니다"])
        assert kim.press("동의합니다", on=notice) == []
        assert "model" not in desk.case().customer.authority.consents

    def test_without_the_telegram_consent_only_consents_and_advice_are_sent(self, desk, kim):
        kim.go_through("/consent", ["텔레그램 수신 동의 철회"], ["철회합니다"])
        assert kim.say("/checkin") == kim.say("/plan") == []
        assert "109" in kim.say("죽고 싶어요")[0]
        kim.go_through("/start", AGREE)
        assert "[체중]" in kim.say("/checkin")[0]

    def test_a_card_that_waits_is_cancelled(self, desk, chats, kim):
        chats.routes.answer([Said(text="/checkin", **kim.envelope())])
        withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
        chats.deliver()
        assert kim.received == []


def test_days_are_marked_and_unmarked_from_the_menu(desk, kim):
    def marked(name):
        return desk.case().days.filter(name)["day"].to_list()

    assert "생리" not in kim.say("/mark")[0] + "".join(kim.card.buttons)
    kim.go_through(["여행·명절"], ["오늘부터 3일"], "/mark", ["어제는 실제로 아주 적게 먹었어요"])
    desk.go_to(d(30))
    kim.go_through("/mark", ["오늘 이후 표시 지우기"])
    desk.go_to(d(33))
    assert (marked("away"), marked("complete"), marked("fast_confirmed")) == ([d(29)], [d(28)], [])


class TestFreeText:
    def test_it_gets_no_reply_and_is_kept_outside_the_ledgers(self, desk, kim):
        before = desk.ledger_bytes()
        assert kim.say("코치님, 회식 때는 뭘 먹죠?") == []
        assert messages(desk) == ["코치님, 회식 때는 뭘 먹죠?"]
        assert desk.ledger_bytes() == before

    def test_while_a_card_is_open_words_that_are_no_answer_are_kept(self, desk, kim):
        question = "코치님 내일 상담 시간 바꿀 수 있나요?"
        kim.go_through("/checkin", question, "779", *MORNING[:3], question)
        kim.go_through("아침 오트밀", "다음 주는 출장이라 바빠요")
        assert progress(4) in kim.card.text
        assert messages(desk) == [question, question, "다음 주는 출장이라 바빠요"]

    def test_in_a_group_the_operator_reads_it_there(self, desk, chats):
        desk.update(telegram={"user_id": 1001, "chat_id": -50})
        assert chats.person(1001, -50).say("안녕하세요") == []
        assert messages(desk) == []

    def test_it_is_gone_within_thirty_days_and_its_photo_too(self, desk, chats, kim):
        kim.say("점심 사진", photo=Photo(file_id="f", size=10_000_000))
        kim.handled.photo.keep("사진의 바이트".encode())
        for _ in range(2 * 28):
            chats.wait(hours=12)
            chats.chores.tick()
        assert len(files_holding(desk, "사진")) == 2
        for _ in range(3):
            chats.wait(hours=12)
            chats.chores.tick()
        assert files_holding(desk, "사진") == []

    def test_a_photo_over_ten_megabytes_is_not_fetched(self, desk, kim):
        kim.say("큰 사진", photo=Photo(file_id="f", size=10_000_001))
        assert (kim.handled.photo, messages(desk)) == (None, ["큰 사진"])

    def test_a_photos_caption_is_no_answer(self, kim):
        kim.say("/checkin")
        assert progress(0) in kim.say("77.9", photo=Photo(file_id="f"))[0]

    def test_the_operator_deletes_only_what_they_have_seen(self, desk, kim):
        kim.go_through("하나", "둘")
        [item] = [each for each in read_queue(desk.home) if each.group == "messages"]
        kim.say("셋")
        assert dismiss(desk.home, desk.ledgers, item.notice.name)
        assert not dismiss(desk.home, desk.ledgers, item.notice.name)
        assert messages(desk) == ["셋"]

    def test_nobody_reads_it_once_the_consent_is_withdrawn(self, desk, kim):
        kim.say("하나")
        withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
        assert "messages" not in [each.group for each in read_queue(desk.home)]

    def test_a_flood_is_dropped_until_it_ebbs(self, desk, chats, kim, monkeypatch):
        monkeypatch.setattr(flood, "MOST_UPDATES", 2)
        kim.go_through("하나", "둘", "셋")
        chats.wait(minutes=10)
        kim.say("넷")
        assert messages(desk) == ["하나", "둘", "넷"]

    def test_only_so_many_are_kept(self, desk, kim, monkeypatch):
        monkeypatch.setattr(kept_messages, "MAX_MESSAGES", 2)
        kim.go_through("하나", "둘", "셋")
        assert messages(desk) == ["둘", "셋"]


def test_all_that_a_customer_wrote_lies_in_their_own_folder(desk, chats, kim):
    chats.with_review_topic()
    kim.go_through("표식 하나", "/checkin", *MORNING[:3], "표식 둘")
    chats.routes.answer([Said(text="표식 셋, 흉통", **kim.envelope())])  # its posts still wait
    assert len(files_holding(desk, "표식")) == 3
    shutil.rmtree(desk.ledgers.folder)
    chats.deliver()
    assert (kim.say("표식 넷"), files_holding(desk, "표식"), desk.home.customers()) == ([], [], [])


class TestADangerSign:
    def test_in_a_draft_it_is_recorded_at_once_with_advice_and_an_alert(self, desk, chats, kim):
        operators = chats.with_review_topic()
        advice, card = kim.go_through("/checkin", *MORNING[:3], "김밥. 먹다가 가슴이 조여서 멈춤")
        assert ("119" in advice, progress(4) in card) == (True, True)
        assert (signs(desk), chats.saved()) == (["chest_pain"], None)
        assert "safety_hold" in desk.candidate().reasons
        [alert] = operators.received
        assert all(each in alert.text for each in ("김하나", "흉통", "가슴이 조여서"))

    def test_going_back_does_not_take_it_back(self, desk, kim):
        kim.go_through("/checkin", *MORNING[:3], "폭식하고 토했어요", ["이전 답 수정"])
        assert "코치가 기록을 확인한 뒤" in kim.go_through(*MORNING[3:], ["저장하기"])[0]
        assert signs(desk) == ["purging"]

    def test_at_a_question_for_a_number_it_gets_advice_and_no_scolding(self, kim):
        [advice] = kim.go_through("/checkin", "숨을 못 쉬겠어요")
        assert "119" in advice

    def test_outside_a_check_in_self_harm_gets_109(self, desk, kim):
        [advice] = kim.say("그냥 죽고 싶어요")
        assert ("109" in advice, signs(desk), len(messages(desk))) == (True, ["self_harm"], 1)

    def test_a_repeated_update_flags_and_alerts_once(self, desk, chats, kim):
        operators = chats.with_review_topic()
        kim.say("아침에 기절했어요")
        clear_flags(desk.home, desk.ledgers, "통화함", OPERATOR)
        assert (kim.send(kim.last), signs(desk), len(operators.received)) == ([], [], 1)

    def test_a_button_can_report_it(self, desk, kim):
        kim.go_through("/workout", ["계획대로"], "스쿼트", ["3"], ["심한 통증"])
        assert signs(desk) == ["severe_pain"]

    def test_without_the_health_consent_there_is_advice_and_no_record(self, desk, chats, kim):
        operators = chats.with_review_topic()
        withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR)
        assert "119" in kim.say("피를 토했어요")[0]
        assert (signs(desk), "토했" in operators.card.text) == ([], False)


def test_a_damaged_diary_loses_no_answer_and_still_gives_advice(desk, chats, kim):
    desk.log(28, 28)
    path = desk.ledgers.observations.path
    intact = path.read_bytes()
    path.write_bytes(intact.replace(b"78000", b"78001"))
    assert "지금은 저장할 수 없어요" in kim.check_in()
    assert "119" in kim.say("흉통이 있어요")[0]
    path.write_bytes(intact)
    assert kim.press("저장하기", on=kim.received[-2])[0].startswith("오늘 체크인 완료")


def test_with_damaged_authority_an_answer_waits_for_the_repair(desk, chats, kim):
    kim.say("/checkin")
    path = desk.ledgers.authority.path
    intact = path.read_bytes()
    path.write_bytes(intact.replace(b"1993", b"1994"))
    chats.routes.answer([answer := Said(text="77.9", **kim.envelope())])
    assert chats.routes.answer([answer]) == {}
    path.write_bytes(intact)
    assert progress(1) in kim.send(answer)[0]
    assert "77.9" not in "".join(chats.log)
    chats.log.clear()  # the bridge was right to complain
