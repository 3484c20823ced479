"""The daily check-in, as a customer goes through it."""

from datetime import datetime, time, timedelta

import pytest
from msgspec import structs

from pipelines.records.authority import Destination
from pipelines.records.observations import Corrected, Observed
from pipelines.records.units import KST
from tests.support.builders import OPERATOR, d
from tests.support.chats import MORNING, Chats
from tests.support.desk import desk_after, registered
from workbench.chat.kept import kept_messages
from workbench.diary.entries import correct_day
from workbench.outbox.buttons import chosen
from workbench.outbox.posts import posted
from workbench.outbox.shelf import Shelf
from workbench.roster.chat import set_daily_flow

SHORT = MORNING[:3]
UNKNOWN, BACK = ["잘 모르겠어요"], ["이전 답 수정"]


@pytest.fixture
def desk(tmp_path):
    return desk_after(registered, tmp_path)


@pytest.fixture
def chats(desk):
    chats = Chats(desk)
    yield chats
    assert chats.log == []


@pytest.fixture
def kim(chats):
    return chats.person()


def asked(person):
    """The progress and the title of the latest card."""
    lines = person.card.text.splitlines()
    return [line for line in lines if line.startswith(("진행 ", "Progress ", "["))]


def events(desk):
    return [row.event for row in desk.case().customer.observations()]


def shorten(desk):
    set_daily_flow(desk.home, desk.ledgers, "short", OPERATOR)


def test_twelve_answers_bring_twelve_cards_and_then_exactly_this_confirmation(desk, kim):
    kim.say("/checkin")
    for done, answer in enumerate(MORNING, 1):
        [card] = kim.go_through(answer)
        assert card.startswith(f"답변이 저장됐어요\n진행 {done}/12\n")
        assert done == 12 or isinstance(answer, list) or answer not in card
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


def test_what_is_unknown_is_absent_and_reads_as_missing(chats, kim):
    confirmation = kim.check_in("77.9", *[UNKNOWN] * 5, "몰라요", *[UNKNOWN] * 4, "없어요")
    assert chats.saved() == {"weight_g": 77_900}
    assert "- 섭취: 기록 없음\n" in confirmation
    assert "\n\n일부 항목이 기록되지 않아 저장된 내용만 안내합니다.\n\n" in confirmation


def test_an_absent_intake_is_one_line_and_none_for_one_who_never_logs_food(desk, kim):
    set_daily_flow(desk.home, desk.ledgers, "short", OPERATOR)
    desk.log(22, 28, energy_kcal=None)
    confirmation = kim.check_in("77.9", UNKNOWN, UNKNOWN)
    assert "\n\n- 체중: 77.9kg\n\n저장된 오늘 기록을 확인했습니다.\n\n" in confirmation
    desk.log(20, 20)
    desk.go_to(d(30))
    confirmation = kim.check_in("77.8", UNKNOWN, UNKNOWN)
    assert "\n\n- 체중: 77.8kg\n- 섭취: 기록 없음\n\n일부 항목이" in confirmation


@pytest.mark.parametrize(
    ("energy_kcal", "opening"), [(2300, "- 최근 체중 변화가"), (1700, "- 코치가 기록을 확인한 뒤")]
)
def test_a_quick_loss_gets_no_targets_and_a_doctor_only_if_they_eat_too_little(
    desk, kim, energy_kcal, opening
):
    desk.log(1, 28, weight_g=85_000, g_per_day=-250, energy_kcal=energy_kcal)
    desk.handed_over(desk.own_plan())
    [only] = kim.check_in().partition("오늘 할 일\n\n")[2].splitlines()
    assert only.startswith(opening)
    assert desk.candidate().reasons[0] == "rapid_change"


def test_there_are_at_most_two_secondary_buttons(kim):
    kim.say("/checkin")
    assert list(kim.card.buttons) == UNKNOWN
    kim.say("77.9")
    assert list(kim.card.buttons) == UNKNOWN + BACK
    kim.go_through(*MORNING[1:11])
    assert list(kim.card.buttons) == ["없음", *BACK]
    assert max(len(data.encode()) for data in kim.card.buttons.values()) <= 64


def test_an_unreadable_answer_asks_again_with_an_example_and_keeps_the_draft(kim):
    kim.go_through("/checkin", "77.9")
    first = kim.card
    [again] = kim.say("많이 먹었어요")
    assert ("예: 1870" in again, "저장됐어요" in again) == (True, False)
    assert asked(kim) == ["진행 1/12", "[칼로리]"]
    kim.press("잘 모르겠어요", on=first)
    assert asked(kim) == ["진행 2/12", "[탄단지]"]


def test_an_endless_answer_is_refused_and_long_ones_still_fit_the_summary(kim):
    kim.go_through("/checkin", *SHORT)
    assert "1,000자" in kim.say("밥" * 1001)[0]
    long = "가" + "🙂" * 999
    kim.go_through(long, "2", "4", "1", long, long, long, "1", long, long, "3 2", long, long)
    assert "저장하기" in kim.card.buttons


@pytest.mark.parametrize(
    ("answers", "then"),
    [
        (("5:59", "4"), ["진행 7/14", "[못 잔 이유]"]),
        (("8", "2"), ["진행 7/14", "[못 잔 이유]"]),
        (("6", "3"), ["진행 7/12", "[소화]"]),
        (("6", "3", "4", "2"), ["진행 9/14", "[증상]"]),
        (("6", "3", "4", "3", "3 3", "계획보다 적게 뛰었어요"), ["진행 11/14", "[못 한 이유]"]),
    ],
)
def test_follow_ups_are_asked_and_counted_only_when_called_for(kim, answers, then):
    kim.go_through("/checkin", *MORNING[:5], *answers)
    assert asked(kim) == then


def test_going_back_drops_later_answers_and_their_follow_ups(chats, kim):
    kim.go_through("/checkin", *MORNING[:5], "5", ["3"], ["스트레스"], BACK, BACK, BACK)
    assert asked(kim) == ["진행 5/12", "[수면 시간]"]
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
    assert asked(kim) == ["진행 3/12", "[식사]"]
    summary = kim.go_through(*MORNING[3:])[0].partition("\n")[2]
    for question, way_out in (("체중", ["취소"]), ("체중", "이전"), ("식사", "취소")):
        assert kim.go_through(["수정하기"], [question], way_out) == [summary]


class TestASavedDay:
    @pytest.fixture(autouse=True)
    def saved(self, desk, kim):
        shorten(desk)
        kim.check_in(*SHORT)

    def test_reopening_it_duplicates_nothing(self, desk, kim):
        assert "77.9kg" in kim.say("/checkin")[0]
        assert kim.say("감사합니다") == []
        assert kim.press("저장하기") == ["바뀐 내용이 없어 그대로 두었어요."]
        assert len(events(desk)) == 1

    def test_a_correction_supersedes_it_and_can_clear_a_value(self, desk, chats, kim):
        kim.go_through(
            "/checkin", ["수정하기"], ["체중"], "77.5", ["수정하기"], ["탄단지"], UNKNOWN
        )
        assert "- 체중: 77.5kg" in kim.press("저장하기")[0]
        assert [type(each) for each in events(desk)] == [Observed, Corrected]
        assert chats.saved("short") == {"weight_g": 77_500, "energy_kcal": 1930}

    def test_a_correction_does_not_undo_an_operators(self, desk, chats, kim):
        kim.go_through("/checkin", ["수정하기"], ["체중"], "77.5")
        correct_day(desk.home, desk.ledgers, d(28), {"energy_kcal": 2000}, OPERATOR)
        assert "- 섭취: 2,000kcal" in kim.press("저장하기")[0]
        assert desk.case().customer.diary.conflicts == []


def test_a_corrected_note_replaces_the_old_one(chats, kim):
    kim.check_in()
    kim.go_through("/checkin", ["수정하기"], ["식사"], "라면", ["저장하기"])
    assert (chats.saved()["meals"], chats.saved()["training"]) == ("라면", "걷기 40분")


def test_an_expired_card_takes_nothing_and_checkin_resumes_at_the_exact_step(desk, chats, kim):
    desk.go_to(d(29), hour=7)
    kim.go_through("/checkin", *SHORT)
    chats.wait(hours=12, minutes=1)
    chats.restart()
    assert (kim.press("잘 모르겠어요"), kim.say("김밥")) == ([], [])
    kim.say("/checkin")
    assert asked(kim) == ["진행 3/12", "[식사]"]


def test_a_draft_keeps_the_day_on_which_it_began(desk, chats, kim):
    shorten(desk)
    desk.go_to(d(29), hour=23)
    kim.go_through("/checkin", "77.9")
    desk.go_to(d(30), hour=13)
    assert "3월 29일 하루 동안" in kim.say("/checkin")[0]
    assert kim.go_through(*SHORT[1:], ["저장하기"])[0].startswith("3월 30일 체크인 완료")
    assert (bool(chats.saved("short", d(29))), chats.saved("short", d(30))) == (True, None)


@pytest.mark.parametrize(
    ("opening", "day"), [(["/checkin"], 30), (["/past", ["3월 28일(토)"]], 27)]
)
def test_todays_draft_moves_to_the_new_day_if_it_has_no_answers(desk, chats, kim, opening, day):
    shorten(desk)
    desk.go_to(d(29), hour=23)
    kim.go_through(*opening)
    desk.go_to(d(30), hour=7)
    kim.go_through(*SHORT, ["저장하기"])
    assert [each.day for each in events(desk)] == [d(day)]


def test_moving_on_to_today_saves_what_was_answered_before(desk, chats, kim):
    kim.go_through("/checkin", "77.9")
    desk.go_to(d(31))
    kim.go_through("/checkin", ["오늘 체크인 하기"])
    assert asked(kim) == ["진행 0/12", "[체중]"]
    assert chats.saved(day=d(29)) == {"weight_g": 77_900}


def test_an_answer_is_dated_by_telegram_and_not_by_when_it_was_read(desk, kim):
    shorten(desk)
    desk.go_to(d(30), hour=1)
    sent_at = datetime.combine(d(29), time(23, 50), KST)
    for minutes, text in enumerate(["/checkin", *SHORT, "저장"]):
        kim.say(text, at=sent_at + timedelta(minutes=minutes))
    assert (events(desk)[0].day, events(desk)[0].weighed_at) == (d(29), time(23, 51))


def test_a_past_day_is_filled_in_beside_todays_draft(desk, chats, kim):
    shorten(desk)
    kim.go_through("/checkin", "77.0", "/past")
    assert list(kim.card.buttons) == ["3월 29일(일)", "3월 28일(토)", "3월 27일(금)"]
    kim.go_through(["3월 28일(토)"], *SHORT, ["저장하기"], "/checkin")
    assert chats.saved("short", d(27))["weight_g"] == 77_900
    assert asked(kim) == ["진행 1/3", "[칼로리]"]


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


class TestWhatChangesNothing:
    @pytest.fixture(autouse=True)
    def at_the_calories(self, kim):
        kim.go_through("/checkin", "77.9")
        yield
        kim.say("/checkin")
        assert asked(kim) == ["진행 1/12", "[칼로리]"]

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
    assert asked(kim) == ["진행 1/12", "[칼로리]"]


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
        chats.routes.tick()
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


class TestTheThingsToDo:
    @pytest.fixture
    def desk(self, tmp_path):
        return desk_after(cycled_plan, tmp_path)

    def bullets(self, kim, *answers):
        return kim.check_in(*answers).partition("오늘 할 일\n\n")[2].splitlines()

    def test_they_use_the_delivered_targets_and_todays_load(self, desk, kim):
        desk.handed_over(desk.latest())
        desk.activated(desk.own_plan(energy_kcal=2100))
        [monday, *_] = desk.case().customer.revisions.of_kind("plan")[0].content.targets.days
        target, load = self.bullets(kim)
        assert monday.energy_kcal > 2000
        assert target.startswith(f"- 오늘 목표는 {monday.energy_kcal:,}kcal예요.")
        assert load.startswith("- 고강도 운동일")

    def test_targets_that_were_never_delivered_are_not_given_away(self, desk, kim):
        desk.activated(desk.latest())
        assert self.bullets(kim) == ["- 오늘 드신 것은 간식과 음료까지 기록해 두세요."]
        assert kim.say("/plan") == [
            "아직 받으신 식단이 없어요. 코치가 준비하는 대로 보내 드릴게요."
        ]

    def test_under_the_safety_gate_there_are_no_targets_and_no_training_advice(self, desk, kim):
        desk.handed_over(desk.latest())
        desk.update(conditions=["당뇨"])
        [only] = self.bullets(kim)
        assert only.startswith("- 코치가 기록을 확인한 뒤")

    def test_the_plan_is_shown_as_it_was_delivered(self, desk, kim):
        plan = desk.handed_over(desk.latest())
        assert kim.say("/plan") == [desk.message(plan)]


def cycled_plan(desk):
    desk.stalled(schedule={"mon": "high", "thu": "medium"})


def test_meals_that_come_in_several_messages_are_one_answer(desk, chats, kim):
    kim.go_through("/checkin", *MORNING[:3], "아침 오트밀")
    for more in ("점심 비빔밥", "삼겹살 먹었어요"):
        [card] = kim.say(more)
        assert card.startswith("식사에 이어서 적어 두었어요\n진행 4/12\n\n[수분]")
    for of_water in ("두 컵", "아침에 물 조금", "많이요"):
        assert kim.say(of_water)[0].startswith("답을 알아보지 못했어요")
    kim.go_through(*MORNING[4:], ["저장하기"])
    assert chats.saved()["meals"] == "아침 오트밀\n점심 비빔밥\n삼겹살 먹었어요"
    kept = [each.text for each in kept_messages(Shelf(desk.home, desk.ledgers))]
    assert "점심 비빔밥" not in kept


def test_the_short_check_in_misses_nothing_that_it_never_asked(desk, kim):
    shorten(desk)
    confirmation = kim.check_in(*SHORT)
    assert "기록 없음" not in confirmation
    assert "지방 57g\n\n저장된 오늘 기록을 확인했습니다." in confirmation


def test_filling_in_a_day_does_not_ask_for_a_check_in_that_is_done(desk, kim):
    shorten(desk)
    kim.check_in(*SHORT)
    [confirmation] = kim.go_through("/past", ["3월 29일(일)"], *SHORT, ["저장하기"])
    assert "/checkin" not in confirmation


def test_after_a_diet_break_the_plan_from_before_it_is_theirs_again(desk, kim):
    shorten(desk)
    usual = desk.handed_over(desk.own_plan())
    desk.handed_over(desk.own_plan(energy_kcal=2600, until=d(31)))
    desk.go_to(d(30))
    desk.handed_over(desk.own_plan())  # "keep going", which ends with the break
    desk.go_to(d(32))
    assert "오늘 목표는 2,300kcal" in kim.check_in(*SHORT)
    assert kim.say("/plan") == [desk.message(usual)]


def test_a_renewals_first_morning_states_no_target_of_the_old_programme(desk, kim):
    shorten(desk)
    desk.go_to(d(78))
    desk.update(program={"starts_on": d(85), "extended_through": None})
    desk.handed_over(desk.own_plan(energy_kcal=2100))
    desk.go_to(d(85))
    assert "오늘 목표" not in kim.check_in(*SHORT)
