"""A trainer records sessions in their own chat, and hears only what bears on training."""

import pytest

from pipelines.records.authority import Trainer
from tests.support.builders import GRANTED, OPERATOR, d
from tests.support.chats import MORNING
from tests.support.desk import desk_after
from workbench.chat.incoming import Said
from workbench.chat.invites import invite_trainer
from workbench.roster.chat import set_trainer
from workbench.roster.withdrawal import withdraw_consent

PARK = Trainer(name="박세찬", user_id=5001)
SESSION = (["진행했어요"], "스쿼트 5x5", ["4"], ["계획보다 많이"], ["없음"], "자세 좋음")
A_BAD_NIGHT = (*MORNING[:5], "4", ["2"], "야근", ["평소대로"], *MORNING[7:])


def two_trainees(desk):
    desk.register(schedule={"mon": "medium"})
    desk.register("c002", name="이두리", chat_id=1002)
    desk.register("c003", name="최세나", chat_id=1003)
    for key in ("c001", "c002"):
        set_trainer(desk.home, desk.home.customer(key), PARK, OPERATOR)


@pytest.fixture
def desk(tmp_path):
    return desk_after(two_trainees, tmp_path)


@pytest.fixture
def park(chats):
    return chats.person(PARK.user_id)


def todays_load(desk):
    return desk.candidate().situation.loads[0]


def test_the_actual_session_decides_the_days_load(desk, chats, park):
    park.say("/session")
    assert list(park.card.buttons) == ["김하나", "이두리"]
    park.go_through(["김하나"], *SESSION, ["저장하기"])
    assert park.card.text.startswith("김하나 님의 3월 30일 수업 기록을 저장했어요")
    assert chats.saved("trainer") == {
        "trained": True,
        "workout": "스쿼트 5x5",
        "performance": "4",
        "session": "above_plan",
        "note": "자세 좋음",
    }
    assert (todays_load(desk), chats.person(1001).received) == ("high", [])


def test_a_second_record_corrects_the_first_and_contradicts_nothing(desk, chats, park):
    park.go_through("/session", ["김하나"], *SESSION, ["저장하기"])
    park.go_through(
        "/session", ["김하나"], ["수정하기"], ["수업 진행"], ["못 했어요"], ["저장하기"]
    )
    assert chats.saved("trainer") == {"trained": False, "session": "not_done", "note": "자세 좋음"}
    assert todays_load(desk) == "low"
    assert "schedule_ambiguous" not in desk.candidate().reasons


def test_each_customer_has_a_draft_of_their_own(chats, park):
    park.go_through(
        "/yesterday", ["김하나"], ["진행했어요"], "/session", ["이두리"], ["진행했어요"]
    )
    park.go_through("데드리프트", *SESSION[2:], ["저장하기"], "/yesterday", ["김하나"])
    park.go_through(*SESSION[1:], ["저장하기"])
    assert chats.saved("trainer", key="c002")["workout"] == "데드리프트"
    assert chats.saved("trainer", d(28))["workout"] == "스쿼트 5x5"


@pytest.mark.parametrize(
    "change",
    [
        lambda desk: set_trainer(desk.home, desk.ledgers, None, OPERATOR),
        lambda desk: withdraw_consent(desk.home, desk.ledgers, "health_data", OPERATOR),
    ],
)
def test_a_trainer_who_may_no_longer_record_cannot(desk, chats, park, change):
    park.say("/session")
    names = park.card
    park.go_through(["김하나"], *SESSION)
    change(desk)
    assert park.press("저장하기") == park.press("김하나", on=names) == park.say("저장") == []
    assert chats.saved("trainer") is None


def test_a_trainers_buttons_work_for_nobody_else_and_in_no_other_chat(chats, park):
    park.go_through("/session", ["김하나"])
    for other in (chats.person(1001), chats.person(5002), chats.person(PARK.user_id, chat_id=-5)):
        other.press("진행했어요", on=park.card)
        other.press("김하나", on=park.received[0])
    assert len(chats.sent) == 2


def test_a_trainer_joins_by_a_link(desk, chats):
    ledgers = desk.home.customer("c003")
    link = invite_trainer(desk.home, ledgers, "Jo", "en", OPERATOR).link
    chats.person(1003).follow(link)  # the customer, to whom it went by mistake
    jo = chats.person(5002)
    assert jo.follow(link)[0].startswith("Hello, Jo.")
    assert list(jo.card.buttons) == ["최세나"]


def test_a_customer_who_also_trains_does_both_in_one_chat(desk, chats):
    set_trainer(desk.home, desk.ledgers, Trainer(name="최세나", user_id=1003), OPERATOR)
    choi = chats.person(1003)
    choi.go_through("/checkin", "55.0", "/session", ["김하나"], *SESSION, ["저장하기"], "/checkin")
    choi.go_through(*MORNING[1:], ["저장하기"])
    assert chats.saved("trainer")["workout"] == "스쿼트 5x5"
    assert chats.saved(key="c003")["weight_g"] == 55_000


def test_a_danger_sign_in_a_session_holds_that_customer(desk, chats, park):
    operators = chats.with_review_topic()
    advice, _ = park.go_through("/session", ["이두리"], ["진행했어요"], "런지 중에 실신하셨어요")
    assert ("119" in advice, "이두리" in operators.card.text) == (True, True)
    assert "safety_hold" in desk.candidate("c002").reasons
    assert desk.case().customer.open_flags(d(29)) == []


def test_a_danger_sign_about_nobody_in_particular_still_alerts(chats, park):
    operators = chats.with_review_topic()
    assert "119" in park.say("회원님이 쓰러지셨어요")[0]
    assert "박세찬" in operators.card.text


@pytest.mark.parametrize(
    ("answers", "text", "held"),
    [
        ((*SESSION, ["저장하기"]), "이두리 회원님 방금 실신하셨어요", ["c002"]),
        ((*SESSION, ["저장하기"]), "회원님 방금 실신하셨어요", []),
        (SESSION[:1], "두리 회원님 방금 실신하셨어요", ["c002"]),
    ],
)
def test_a_danger_sign_about_another_spares_the_picked(desk, chats, park, answers, text, held):
    park.go_through("/session", ["김하나"], *answers)
    [advice] = park.say(text)
    flagged = [key for key in ("c001", "c002") if desk.case(key).customer.open_flags(d(29))]
    assert ("119" in advice, flagged) == (True, held)


def test_leaving_a_session_unsaved_is_pointed_out(park):
    [card] = park.go_through("/session", ["김하나"], "아니요", "/session", ["이두리"])
    assert card.startswith("김하나 님의 3월 30일 수업 기록은 아직 저장 전이에요.")


def test_a_reopened_record_does_not_call_no_pain_unknown(park):
    park.go_through("/session", ["김하나"], *SESSION, ["저장하기"], "/session", ["김하나"])
    assert "- 통증: 기록 없음" in park.card.text


def test_withdrawing_from_telegram_hides_a_customer_but_never_joining_does_not(desk, chats, park):
    consent = {"health_data": GRANTED}
    unjoined = desk.register("c004", name="정네오", telegram=None, consent=consent)
    set_trainer(desk.home, unjoined, PARK, OPERATOR)
    park.go_through("/session", ["김하나"], SESSION[0])
    chats.routes.answer([Said(text="스쿼트", **park.envelope())])  # its card still waits
    withdraw_consent(desk.home, desk.ledgers, "telegram", OPERATOR)
    assert park.say("4") == []
    park.say("/session")
    assert list(park.card.buttons) == ["이두리", "정네오"]
    assert "119" in park.say("김하나 회원님 실신하셨어요")[0]
    assert desk.case().customer.open_flags(d(29)) != []


class TestTheHandoff:
    def test_an_ordinary_morning_sends_none(self, chats, park):
        chats.person(1001).check_in()
        assert park.received == []

    def test_poor_recovery_is_told_once_and_with_nothing_about_food_or_weight(self, chats, park):
        kim = chats.person(1001)
        kim.check_in(*A_BAD_NIGHT)
        kim.go_through("/checkin", ["수정하기"], ["체중"], "77.0", ["저장하기"])
        assert [each.text for each in park.received] == [
            "[김하나 님 · 3월 30일 수업 참고]\n"
            "- 잠이 부족했어요. 회복 상태를 보고 강도를 조절해 주세요."
        ]

    def test_a_week_of_eating_too_little(self, desk, chats, park):
        desk.log(15, 28, energy_kcal=1800)
        chats.person(1001).check_in()
        assert "계획보다 적게 드셨어요" in park.card.text

    def test_a_hold_is_told_at_once_and_without_its_cause(self, chats, park):
        chats.person(1001).say("임신했어요")
        assert ("코치와 먼저 상의" in park.card.text, "임신" in park.card.text) == (True, False)
