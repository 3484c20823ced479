"""Week after week, a plan and its report agree, and neither repeats the other or nags."""

import pytest
from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk
from workbench.queue.items import read_queue
from workbench.review.actions import revising
from workbench.review.run import proposals
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import as_the_week_reads

KO = Phrases("ko")


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "home")
    desk.register(program={"goal_weight_kg": 74})
    return desk


def messages(desk, on=29):
    """By kind, of what the noon run proposes."""
    desk.go_to(d(on))
    proposed = proposals.run(desk.home, OPERATOR, with_reports=True).proposed
    return {each.content.kind: each.content.message for each in proposed}


def tasks(message):
    return set(message.partition("이번 주 할 일\n")[2].splitlines())


def test_a_report_does_not_say_its_plans_tasks_again_nor_last_weeks(desk):
    desk.log(1, 36, g_per_day=-68)
    first, second = messages(desk, 29), messages(desk, 36)
    assert tasks(first["report"])
    assert tasks(first["report"]).isdisjoint(tasks(first["plan"]) | tasks(second["report"]))


def test_a_plan_that_has_waited_since_saturday_is_made_again_on_the_review_weekday(desk):
    desk.log(1, 29, g_per_day=-68)
    assert messages(desk, 27)["plan"].startswith("[D+27")
    assert messages(desk, 28) == {}
    assert messages(desk, 29)["plan"].startswith("[D+29")


def test_but_not_one_that_the_operator_has_worked_on(desk):
    desk.log(1, 29, g_per_day=-68)
    messages(desk, 27)
    revising.edit(desk.home, desk.latest(), Choices(energy_kcal=2250), OPERATOR)
    assert "plan" not in messages(desk, 29)


def test_a_reason_fits_the_change_that_the_customer_reads(desk):
    desk.log(1, 29)
    candidate = desk.candidate()

    def reads(reason, change_bp):
        snapshot = structs.replace(candidate.snapshot, weekly_change_bp=change_bp)
        return as_the_week_reads(structs.replace(candidate, snapshot=snapshot), reason)

    assert [reads("on_track", bp) for bp in (-110, -60, -35, -5, 40)] == [
        *("on_track_ahead", "on_track", "on_track_behind"),
        *("on_track_despite_rate", "on_track_despite_rate"),
    ]
    assert reads("above_goal_band", 0) == "above_goal_band"
    assert reads("above_goal_band", -85) == "above_goal_band_despite_week"


def test_wordings_take_turns():
    nudges = [KO.in_turn("agenda.nudge", turn, name="하나") for turn in range(4)]
    assert (len(set(nudges)), nudges[3]) == (3, nudges[0])


def test_a_holiday_is_not_scolded_for_its_missing_records(desk):
    desk.log(1, 23)
    desk.mark("away", 24, 28)
    report = messages(desk)["report"]
    assert KO("weekly_records.settling") in report
    assert tasks(report) == {f"- {KO('weekly_action.back_to_routine')}"}


def test_one_who_only_weighs_in_is_asked_for_food_logs_only_at_first(desk):
    desk.log(1, 22, energy_kcal=None)
    assert KO("action.start_logging") in messages(desk, 15)["report"]
    report = messages(desk, 22)["report"]
    assert KO("action.start_logging") not in report
    assert "7일 중 7일 (체중 7일 · 식사 0일)" in report
    assert f"이번 주 판단: 유지\n{KO('weekly_keep.weights_alone_4')}" in report


def test_one_logged_day_is_no_trouble_with_the_targets(desk):
    desk.log(1, 21)
    desk.observe(Observed(flow="import", day=d(22), energy_kcal=3_200))
    assert KO("action.low_adherence") not in messages(desk)["report"]


def test_a_diet_break_and_a_goal_reached_are_explained(desk):
    desk.log(1, 22, g_per_day=-180)
    desk.go_to(d(15))
    assert KO("because.break_loss") in desk.message(desk.own_plan(energy_kcal=2600, until=d(21)))
    desk.log(23, 29, weight_g=73_900, g_per_day=-100)
    desk.go_to(d(29))
    reached = KO("because.goal_reached", trend_weight_g=desk.candidate().snapshot.trend_weight_g)
    assert reached in desk.message(desk.own_plan(energy_kcal=2600))


def test_one_who_renews_is_not_spoken_to_as_a_beginner(desk):
    desk.log(57, 85)
    desk.go_to(d(78))
    desk.handed_over(desk.own_plan())
    desk.update(program={"starts_on": d(85), "extended_through": None})
    sent = messages(desk, 85)
    assert KO("because.just_started") not in sent["plan"]
    assert tasks(sent["plan"]) == {f"- {KO('action.keep_weighing')}"}
    assert KO("weekly_action.carry_on") not in sent["report"]
    assert f"{KO('message.hello_again', name='김하나')}\n" in sent["plan"]
    assert KO("message.starts_today") not in sent["plan"]
    assert [item.group for item in read_queue(desk.home)] == ["new", "report"]
    plan, report = desk.requested(desk.latest()), desk.requested(desk.latest("report"))
    assert [each.revision for each in desk.outbox.waiting()] == [report, plan]


def test_only_a_first_week_is_told_that_one_more_will_show_the_trend(desk):
    desk.log(1, 15)
    assert KO("weekly_keep.first_week") in messages(desk, 8)["report"]
    desk.log(22, 29)
    report = messages(desk, 29)["report"]
    assert KO("weekly_keep.thin_week_before") in report
    assert "그 전 주 평균" not in report  # which has one weigh-in


def test_two_weigh_ins_make_no_mean_and_no_change(desk):
    desk.log(1, 21)
    desk.log(27, 28, weight_g=78_900)
    report = messages(desk)["report"]
    assert KO("weekly.too_few_for_a_mean") in report
    assert "변화" not in report
    assert "78.9" not in report + desk.message(desk.own_plan())


@pytest.mark.parametrize("table", ["because", "weekly_adjust"])
def test_a_trend_that_the_week_hides_is_worded_for_each_side_of_each_goal(table):
    wordings = {
        KO(f"{table}.{side}_goal_band_despite_week_{way}")
        for side in ("above", "below")
        for way in ("loss", "gain", "steady")
    }
    assert len(wordings) == 6
