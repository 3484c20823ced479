"""Where weight is heading, and when it reaches the goal."""

from datetime import timedelta

import polars as pl
import pytest

from pipelines.trends.projection import Outlook, arrival, project
from tests.support.builders import d
from tests.support.desk import Desk
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one
from workbench.reports import progress_text
from workbench.wording.phrases import Phrases


def path_of(balance_kcal, sd_kcal=80):
    return project(Outlook(d(1), "target", 2_000, 80_000, 250, balance_kcal, sd_kcal))


def progress_of(bench):
    return Progress(read_one(bench.home, bench.home.customer("c001")))


def test_a_deficit_is_7700_kcal_a_kilogram_at_first_and_then_wears_off():
    weights = path_of(-550)["projected_g"]
    assert weights[0] == 80_000
    assert weights[0] - weights[7] == pytest.approx(1_000 * 7 * 550 / 7_700, rel=0.02)
    assert weights[358] - weights[365] < 0.4 * (weights[0] - weights[7])


def test_the_range_widens_with_time_and_with_doubt():
    def widths(sd_kcal):
        return path_of(-500, sd_kcal).select(pl.col("high_g") - pl.col("low_g")).to_series()

    assert widths(80).is_sorted()
    assert widths(80)[28] < widths(200)[28]


@pytest.mark.parametrize("way", [-1, 1])
def test_the_goal_date_is_a_range_around_the_likely_day(way):
    days = arrival(path_of(way * 550), 80_000 + way * 3_000, is_loss=way < 0)
    assert days.earliest < days.likely < days.latest
    assert days.likely == d(1) + timedelta(days=46)  # 42 days at the first pace, and adaptation


def test_a_goal_that_the_intake_leads_away_from_has_no_date():
    days = arrival(path_of(300), 75_000, is_loss=True)
    assert (days.earliest, days.likely, days.latest) == (None, None, None)


def test_a_steady_loss_is_carried_on_to_the_goal(bench):
    bench.register(program={"goal_weight_kg": 74})
    bench.log(1, 29, g_per_day=-68)
    forecast = progress_of(bench).forecast
    assert forecast.outlook.basis == "target"
    assert forecast.after(weeks=4).low_g < 78_000 - 56 * 68 < forecast.after(weeks=4).projected_g
    assert forecast.arrival.earliest < d(1) + timedelta(days=4_000 // 68) < forecast.arrival.latest


def test_it_allows_for_a_steady_offset_as_the_plan_does(bench):
    bench.register()
    bench.log(1, 29, energy_kcal=2_530)
    progress = progress_of(bench)
    on_target = progress.forecast_from(progress.outlook.eating(2_300))
    assert progress.forecast.after(weeks=4).projected_g == pytest.approx(78_000, abs=400)
    assert on_target.after(weeks=4).projected_g < 77_000
    lower = progress.outlook.aiming_at(2_100)
    assert lower.balance_kcal == progress.outlook.balance_kcal - 220
    remarks = progress_text.forecast_remarks(progress, progress.forecast, Phrases("en"))
    assert remarks == [
        "The projection assumes that they go on eating +10% against the target of 2,300 kcal."
    ]


def test_without_food_logs_it_carries_the_pace_on(bench):
    bench.register()
    bench.log(1, 29, g_per_day=50, energy_kcal=None)
    forecast = progress_of(bench).forecast
    assert forecast.outlook.basis == "pace"
    assert forecast.after(weeks=4).low_g < 78_000 + 56 * 50 < forecast.after(weeks=4).high_g


@pytest.mark.parametrize(("first", "last"), [(24, 29), (1, 21)], ids=["six weigh-ins", "silence"])
def test_there_is_none_from_too_little_or_too_long_ago(bench, first, last):
    bench.register()
    bench.log(first, last)
    assert progress_of(bench).forecast is None


def test_a_week_of_diet_break_only_puts_the_goal_off(tmp_path):
    desk = Desk(tmp_path / "home")
    desk.register(program={"goal_weight_kg": 72})
    desk.log(1, 29, g_per_day=-68)
    without = progress_of(desk).forecast.arrival.likely
    desk.activated(desk.own_plan(energy_kcal=2_750, until=d(35)))
    assert 4 <= (progress_of(desk).forecast.arrival.likely - without).days <= 10


@pytest.mark.parametrize(
    ("band", "goal_kg", "says"),
    [([-0.1, 0.1], 77.8, "Reached"), ([-0.75, -0.5], 70, "Not getting closer")],
)
def test_a_goal_that_is_only_kept_or_is_receding_has_no_date(bench, band, goal_kg, says):
    bench.register(program={"goal_pct_per_week": band, "goal_weight_kg": goal_kg})
    bench.log(1, 29, weight_g=77_400, g_per_day=25)
    progress = progress_of(bench)
    assert (
        progress_text.forecast_figures(progress, progress.forecast, Phrases("en"))[1].value == says
    )


def test_silence_is_no_progress(bench):
    bench.register()
    bench.log(1, 17)
    progress, say = progress_of(bench), Phrases("en")
    analysis = progress_text.analysis_of(progress)
    trend = progress_text.figures_of(progress, analysis, say)[0]
    assert (analysis.summary.estimated_on, trend.note[-9:]) == (d(17), "to Mar 18")
    assert progress.measures.trend_weight_g == analysis.summary.trend_weight_g
    assert progress.measures.trend_weight_g == progress.views.days["trend_weight_g"][16]
    assert "no weigh-in since Mar 18" in progress_text.cautions_on(progress, analysis, say)[0]
