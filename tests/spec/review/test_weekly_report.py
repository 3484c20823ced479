"""The week's report is a revision like any other, and its judgment agrees with the candidate."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest
from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import Desk, desk_after
from workbench.charts.images import week_chart_png
from workbench.queue.items import read_queue
from workbench.review.actions import deciding, revising
from workbench.review.compiler import reports
from workbench.review.run import proposals
from workbench.wording.messages.report import comment


def run(desk):
    """The reports that a run proposes."""
    proposed = proposals.run(desk.home, OPERATOR, with_reports=True).proposed
    return [each for each in proposed if each.content.kind == "report"]


def reported(desk):
    """c001 has stalled, and both the cut and the week's report are proposed."""
    desk.stalled()
    run(desk)


@pytest.fixture
def desk(tmp_path):
    return desk_after(reported, tmp_path)


@pytest.fixture
def fresh(tmp_path):
    return Desk(tmp_path / "fresh")


def edit(desk, **choices):
    return revising.edit(desk.home, desk.latest("report"), Choices(**choices), OPERATOR).tracked


def test_it_gives_both_means_the_change_the_check_ins_the_goal_and_a_judgment(fresh):
    fresh.register()
    fresh.log(1, 29, g_per_day=-68)
    [report] = run(fresh)
    assert report.content.message == (
        "[D+29 주간 리포트]\n\n"
        "김하나 님의 지난 한 주(3월 23일~3월 29일)예요.\n"
        "- 평균 체중: 76.4kg\n"
        "- 그 전 주 평균: 76.8kg\n"
        "- 변화: −0.4kg (−0.62%)\n"
        "- 기록한 날: 7일 중 7일\n"
        "- 목표: 주당 0.5~0.75% 감량\n\n"
        "이번 주 판단: 유지\n"
        "계획한 속도로 차근차근 줄고 있어요. 지금처럼만 해 주세요.\n\n"
        "이번 주 할 일\n"
        "- 자는 시간과 일어나는 시간을 주말에도 비슷하게 지켜 보세요."
    )
    chart = report.content.chart
    assert (chart.first_day, chart.weights_g[-1]) == (d(1), 78_000 - 28 * 68)
    assert chart.trend_g[-1] == report.content.candidate.snapshot.trend_weight_g


def test_it_is_worded_for_the_customers_own_goal_and_language(fresh):
    fresh.register(language="en", program={"goal_pct_per_week": [0.25, 0.5]})
    fresh.log(1, 29)
    message = run(fresh)[0].content.message
    assert "Goal: gain 0.25–0.5% a week" in message
    assert "review the plan\nLately your weight isn't going up as we planned." in message


def test_too_few_records_ask_for_more_and_an_outlier_stays_off_the_chart(fresh):
    fresh.register()
    fresh.log(1, 27, energy_kcal=None)
    fresh.observe(Observed(flow="import", day=d(28), weight_g=87_000))
    fresh.observe(Observed(flow="import", day=d(20), energy_kcal=2300))
    [report] = run(fresh)
    assert "이번 주 판단: 기록 보완" in report.content.message
    assert set(report.content.chart.weights_g) == {78_000}


def test_there_is_one_for_each_review_week_and_a_plain_run_makes_none(desk):
    deciding.reject(desk.home, desk.latest("report"), OPERATOR, "we spoke today")
    desk.go_to(d(35))
    assert run(desk) == []
    desk.go_to(d(36))
    assert {each.content.kind for each in desk.run()} <= {"plan"}
    assert len(run(desk)) == 1
    assert run(desk) == []


def test_none_comes_in_the_first_week_in_silence_or_past_the_extension(fresh):
    fresh.register(program={"extended_through": None})
    fresh.register("silent", chat_id=2)
    fresh.go_to(d(43))
    fresh.log(1, 43)
    fresh.go_to(d(7))
    assert run(fresh) == []
    fresh.go_to(d(36))
    assert run(fresh) == []


def test_the_last_one_sums_up_the_programme_to_the_last_weigh_in_and_then_lapses(fresh):
    fresh.register(review_weekday="thu")
    fresh.go_to(d(85))
    fresh.log(1, 76, g_per_day=-60)
    [report] = run(fresh)
    assert report.content.message.startswith(
        "[프로그램 마무리 리포트]\n\n"
        "김하나 님과 함께한 기간(3월 2일~5월 24일)을 정리했어요.\n"
        "- 시작 체중: 78.0kg\n"
        "- 마지막 체중: 73.6kg (5월 16일 추세 기준)\n"
        "- 전체 변화: −4.4kg\n"
        "- 기록한 날: 84일 중 76일 (90%)\n\n"
        "약속한 기간이 끝났어요."
    )
    assert len(report.content.chart.weights_g) == 76
    fresh.go_to(d(92))
    assert (run(fresh), fresh.revision(report.id).state) == ([], "closed")


def test_a_renewal_has_a_final_report_too(fresh):
    fresh.register()
    fresh.go_to(d(85))
    fresh.log(78, 84)
    fresh.update(program={"starts_on": d(85), "extended_through": None})
    [report] = run(fresh)
    assert "84일 중 7일 (8%)\n\n그동안 정말 수고하셨어요. 다음 프로그램" in report.content.message


def test_without_an_extension_the_fourth_week_is_the_last_until_one_is_recorded(fresh):
    fresh.register(program={"extended_through": None})
    fresh.log(1, 29, g_per_day=-68)
    assert "28일 중 28일 (100%)\n\n약속한 기간이 끝났어요." in run(fresh)[0].content.message
    fresh.update()
    assert run(fresh)[0].content.message.startswith("[D+29 주간 리포트]")


def test_a_perfect_first_week_is_not_asked_for_more_records(fresh):
    fresh.register()
    fresh.go_to(d(8))
    fresh.log(1, 8, g_per_day=-60)
    assert "이번 주 판단: 유지\n꾸준히 기록해 주셔서 고마워요." in run(fresh)[0].content.message


def test_the_comment_never_contradicts_the_change_above_it(desk):
    story = reports._story_of(desk.case())

    def comment_on(weekly_change_bp):
        snapshot = structs.replace(story.candidate.snapshot, weekly_change_bp=weekly_change_bp)
        return comment(
            replace(story, candidate=structs.replace(story.candidate, snapshot=snapshot))
        )

    assert comment_on(+25).startswith("최근에는 목표만큼 체중이 줄지 않고 있어요.")
    assert comment_on(-60).startswith("지난주에는 잘 줄었지만")


def test_one_that_says_carry_on_cannot_go_out_once_the_operator_changes_the_plan(fresh):
    fresh.register()
    fresh.log(1, 29, g_per_day=-68)
    report = fresh.requested(run(fresh)[0].id)
    plan = fresh.own_plan(energy_kcal=2_100)
    assert fresh.stale(report) == ["judgment"]
    fresh.handed_over(plan)
    assert fresh.reserve() is None
    assert fresh.revision(report).delivery.cause == "stale_judgment"


def test_an_unsent_one_is_refreshed_within_its_week_and_lapses_after_it(desk):
    desk.go_to(d(32))
    [report] = run(desk)
    desk.go_to(d(43))
    assert (run(desk), desk.revision(report.id).state) == ([], "closed")


def test_a_held_one_outlasts_the_next_weeks_run(desk):
    held = deciding.hold(desk.home, desk.latest("report"), OPERATOR).tracked
    desk.go_to(d(36))
    assert (run(desk), desk.revision(held.id).state) == ([], "held")


def test_moving_the_review_weekday_brings_no_second_report(desk):
    desk.handed_over(desk.latest("report"))
    desk.update(review_weekday="tue")
    desk.go_to(d(30))
    assert run(desk) == []


def test_a_safety_flag_stops_it_from_being_made_or_approved(desk):
    report = desk.latest("report")
    desk.observe(Observed(flow="daily", day=d(29), flags=("chest_pain",)))
    with desk.refuses("revision_blocked"):
        desk.approved(report)
    with desk.refuses("report_blocked"):
        edit(desk, wording="괜찮으세요?")
    desk.go_to(d(36))
    assert run(desk) == []


def test_it_still_goes_out_after_the_plan_beside_it_and_never_turns_into_keep(desk):
    desk.handed_over(desk.latest("plan"))
    assert desk.stale(desk.latest("report")) == []
    again = revising.regenerate(desk.home, desk.latest("report"), OPERATOR).tracked
    assert (desk.candidate().decision, again.content.report.judgment) == ("maintain", "adjust")
    desk.handed_over(again.id)
    assert read_queue(desk.home) == []


def test_wording_that_quotes_a_target_is_stale_once_the_target_moves(desk):
    report = edit(desk, wording="2,300kcal를 잘 지켜 주셨어요.")
    desk.handed_over(desk.latest("plan"))
    assert desk.stale(report.id) == ["targets"]


def test_its_words_may_not_state_other_targets_or_outgrow_a_caption(desk):
    with desk.refuses("note_states_other_targets"):
        edit(desk, wording="내일부터 1,700kcal만 드세요.")
    with desk.refuses("message_too_long") as raised:
        edit(desk, wording="가" * 900)
    assert raised.value.finding.params["limit"] == 1_024


def test_a_run_replaces_one_that_no_longer_agrees_with_the_candidate(desk):
    earlier = edit(desk, wording="정체라서 식단을 조정할게요.").id
    desk.mark("away", 27)
    [report] = run(desk)
    assert "정체" not in report.content.message
    assert (desk.revision(earlier).state, report.content.report.judgment) == ("replaced", "keep")


def test_a_lost_one_is_reissued_with_its_chart(desk):
    lost = desk.revision(desk.lost(desk.latest("report"))).content
    again = desk.revision(desk.reissued(desk.latest("report"))).content
    assert (again.kind, again.chart, again.message) == ("report", lost.chart, lost.message)


def test_the_picture_is_drawn_from_the_revision_alone(desk):
    chart = desk.revision(desk.latest("report")).content.chart
    draw = week_chart_png.__wrapped__
    assert draw(chart).startswith(b"\x89PNG")
    assert draw(chart) == draw(chart)
    assert draw(chart) != draw(structs.replace(chart, weights_g=(77_000, *chart.weights_g[1:])))


DRAW = """
import datetime, pathlib, sys
from pipelines.records.adaptive import WeekChart
from workbench.charts import font, images

day, weights = datetime.date(2026, 3, 2), (78_000,)
chart = WeekChart(language="ko", first_day=day, weights_g=weights, trend_g=weights)
for path, font.load_font in zip(sys.argv[1:], (lambda: None, font.load_font)):
    pathlib.Path(path).write_bytes(images.week_chart_png.__wrapped__(chart))
"""


def test_its_hangul_is_drawn_on_a_machine_with_no_korean_font(tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    no_fonts = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    without, ours = tmp_path / "without.png", tmp_path / "ours.png"
    subprocess.run([sys.executable, "-c", DRAW, without, ours], env=no_fonts, check=True)
    # Only the font differs, and letters are most of what so bare a chart has to compress.
    assert len(ours.read_bytes()) > 1.2 * len(without.read_bytes())


def test_a_reissued_report_is_as_urgent_as_the_one_that_was_lost(desk):
    again = desk.reissued(desk.lost(desk.latest("report")))
    assert [item.group for item in read_queue(desk.home) if item.id == again] == ["not_told"]
