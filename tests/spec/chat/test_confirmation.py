"""What a customer reads once a check-in is saved: their own figures, and the things to do."""

import pytest

from tests.support.builders import OPERATOR, d
from tests.support.chats import SHORT, UNKNOWN, shorten
from tests.support.desk import desk_after
from workbench.roster.chat import set_daily_flow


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


def cycled_plan(desk):
    desk.stalled(schedule={"mon": "high", "thu": "medium"})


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
