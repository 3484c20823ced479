"""The daily check-in's questions, as a customer goes through them."""

import pytest

from pipelines.records.units import LANGUAGES
from tests.support.builders import d
from tests.support.chats import BACK, MORNING, SHORT, UNKNOWN, asked, events, progress, shorten
from workbench.chat.kept_messages import kept_messages
from workbench.checkin.drafts import Draft
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases


def test_the_daily_check_in_has_the_twelve_questions_that_operators_are_told_of(desk):
    """docs/telegram.md lists them too."""
    steps = Draft.begun("daily", desk.home.today(), desk.clock()).steps
    assert [step.name for step in steps] == [
        *("weight", "calories", "macros", "meals", "water", "sleep", "sleep_quality"),
        *("digestion", "condition", "appetite_stress", "training", "note"),
    ]
    for language in LANGUAGES:
        assert str(len(steps)) in Phrases(language)("daily_flow.daily")


def test_each_answer_brings_a_card_and_saving_brings_exactly_this_confirmation(desk, kim):
    kim.say("/checkin")
    for done, answer in enumerate(MORNING, 1):
        [card] = kim.go_through(answer)
        assert card.startswith(f"답변이 저장됐어요\n{progress(done)}\n")
        assert done == len(MORNING) or isinstance(answer, list) or answer not in card
    assert events(desk) == []
    assert kim.press("저장하기") == [
        "오늘 체크인 완료\n"
        "\n"
        "- 체중: 77.9kg\n"
        "- 섭취: 1,930kcal\n"
        "- 탄수화물 231g · 단백질 122g · 지방 57g\n"
        "- 운동: 걷기 40분\n"
        "- 수면: 6.5시간 · 수면 질 3/5\n"
        "- 컨디션: 4/5\n"
        "- 소화: 정상\n"
        "\n"
        "저장된 오늘 기록을 확인했습니다.\n"
        "\n"
        "오늘 할 일\n"
        "\n"
        "- 오늘 드신 것은 간식과 음료까지 기록해 두세요."
    ]
    days = desk.case().days.select("day", "weight_g", "energy_kcal", "sleep_min", "water_ml")
    assert days.tail(2).rows() == [
        (d(28), None, 1930, None, 2000),
        (d(29), 77_900, None, 390, None),
    ]
    assert events(desk)[0].notes == {
        "meals": "Meal 1 오트밀\nMeal 2 제육덮밥",
        "appetite": "3",
        "stress": "2",
        "training": "걷기 40분",
    }


def test_there_are_at_most_two_secondary_buttons(kim):
    kim.say("/checkin")
    assert list(kim.card.buttons) == UNKNOWN
    kim.say("77.9")
    assert list(kim.card.buttons) == UNKNOWN + BACK
    kim.go_through(*MORNING[1:-1])
    assert list(kim.card.buttons) == ["없음", *BACK]
    assert max(len(data.encode()) for data in kim.card.buttons.values()) <= 64


def test_an_unreadable_answer_asks_again_with_an_example_and_keeps_the_draft(kim):
    kim.go_through("/checkin", "77.9")
    first = kim.card
    [again] = kim.say("많이 먹었어요")
    assert ("예: 1870" in again, "저장됐어요" in again) == (True, False)
    assert asked(kim) == [progress(1), "[칼로리]"]
    kim.press("잘 모르겠어요", on=first)
    assert asked(kim) == [progress(2), "[탄단지]"]


def test_an_endless_answer_is_refused_and_long_ones_still_fit_the_summary(kim):
    kim.go_through("/checkin", *SHORT)
    assert "1,000자" in kim.say("밥" * 1001)[0]
    long = "가" + "🙂" * 999
    kim.go_through(long, "2", "4", "1", long, long, long, "1", long, long, "3 2", long, long)
    assert "저장하기" in kim.card.buttons


@pytest.mark.parametrize(
    ("answers", "then"),
    [
        (("5:59", "4"), [progress(7, follow_ups=2), "[못 잔 이유]"]),
        (("8", "2"), [progress(7, follow_ups=2), "[못 잔 이유]"]),
        (("6", "3"), [progress(7), "[소화]"]),
        (("6", "3", "4", "2"), [progress(9, follow_ups=2), "[증상]"]),
        (
            ("6", "3", "4", "3", "3 3", "계획보다 적게 뛰었어요"),
            [progress(11, follow_ups=2), "[못 한 이유]"],
        ),
    ],
)
def test_follow_ups_are_asked_and_counted_only_when_called_for(kim, answers, then):
    kim.go_through("/checkin", *MORNING[:5], *answers)
    assert asked(kim) == then


def test_going_back_drops_later_answers_and_their_follow_ups(chats, kim):
    kim.go_through("/checkin", *MORNING[:5], "5", ["3"], ["스트레스"], BACK, BACK, BACK)
    assert asked(kim) == [progress(5), "[수면 시간]"]
    kim.go_through(*MORNING[5:], ["저장하기"])
    assert "sleep_cause" not in chats.saved()


def test_an_edit_changes_one_answer_and_asks_only_the_follow_ups_that_it_brings(chats, kim):
    kim.go_through("/checkin", *MORNING, ["수정하기"], ["컨디션"])
    assert BACK[0] not in kim.card.buttons
    kim.go_through(["2"], ["피로"], ["가볍게"])
    assert "- 컨디션: 2/5\n- 증상: 피로\n- 운동 강도: 가볍게\n" in kim.card.text
    kim.go_through(["수정하기"], ["컨디션"], ["5"], ["저장하기"])
    assert (chats.saved()["condition"], "symptom" in chats.saved()) == (5, False)


@pytest.mark.parametrize(
    ("then", "weight_g"), [(["맞아요"], 87_900), ("네", 87_900), ("88.1", 88_100)]
)
def test_a_weight_far_from_the_last_asks_once(desk, chats, kim, then, weight_g):
    shorten(desk)
    desk.log(27, 27)
    assert "87.9" not in kim.go_through("/checkin", "87.9")[0]
    assert "맞아요" in kim.card.buttons
    kim.go_through(then, *SHORT[1:], ["저장하기"])
    assert chats.saved("short")["weight_g"] == weight_g


def test_a_second_weight_that_is_far_from_both_is_doubted_too(desk, kim):
    desk.log(27, 27)
    kim.go_through("/checkin", "87.9", "177.9")
    assert "맞아요" in kim.card.buttons


def test_an_edit_can_be_cancelled(chats, kim):
    kim.go_through("/checkin", *SHORT, "취소")
    assert asked(kim) == [progress(3), "[식사]"]
    summary = kim.go_through(*MORNING[3:])[0].partition("\n")[2]
    for question, way_out in (("체중", ["취소"]), ("체중", "이전"), ("식사", "취소")):
        assert kim.go_through(["수정하기"], [question], way_out) == [summary]


def test_the_morning_and_workout_flows(chats, kim):
    kim.go_through("/morning", "77.9", "7", ["4"], ["근육통"], "2100", "하체", "없음", ["저장하기"])
    kim.go_through("/workout", ["못 했어요"], ["시간 부족"], ["계획대로"], ["없음"], ["저장하기"])
    assert chats.saved("morning") == {
        "weight_g": 77_900,
        "sleep_min": 420,
        "condition": 4,
        "pain": "sore",
        "energy_kcal": 2100,
        "training_plan": "하체",
    }
    assert chats.saved("workout") == {
        "trained": False,
        "completion": "not_done",
        "shortfall_cause": "no_time",
        "next_workout": "train_as_planned",
    }


def test_it_is_all_there_in_english(desk, kim):
    desk.update(language="en")
    answers = ["171.7 lb", "1,930", "p122 c231 f57", "oats", "2 l", "5h", "2", ["Stress"], "a nap"]
    kim.go_through("/checkin", *answers, "4", "4", "don't know", "back", "none", ["Save"])
    assert kim.card.text.startswith("Today's check-in is done\n\n- Weight: 77.9 kg\n")
    assert not any("가" <= letter <= "힣" for each in kim.received for letter in each.text)


def test_meals_that_come_in_several_messages_are_one_answer(desk, chats, kim):
    kim.go_through("/checkin", *MORNING[:3], "아침 오트밀")
    for more in ("점심 비빔밥", "삼겹살 먹었어요"):
        [card] = kim.say(more)
        assert card.startswith(f"식사에 이어서 적어 두었어요\n{progress(4)}\n\n[수분]")
    for of_water in ("두 컵", "아침에 물 조금", "많이요"):
        assert kim.say(of_water)[0].startswith("답을 알아보지 못했어요")
    kim.go_through(*MORNING[4:], ["저장하기"])
    assert chats.saved()["meals"] == "아침 오트밀\n점심 비빔밥\n삼겹살 먹었어요"
    kept = [each.text for each in kept_messages(Shelf(desk.home, desk.ledgers))]
    assert "점심 비빔밥" not in kept
