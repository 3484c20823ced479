"""Where weight is heading, and when it reaches the goal."""

from datetime import timedelta

import polars as pl
import pytest

from pipelines.trends.projection import Outlook, arrival, project
from tests.builders import d
from workbench.insight.progress import Progress
from workbench.insight.reading import read_one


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
    assert days.likely == d(1) + timedelta(days=45)  # 42 days at the first pace, and adaptation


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


def test_it_is_for_the_target_even_of_somebody_who_eats_more(bench):
    bench.register()
    bench.log(1, 29, energy_kcal=2_700)
    progress = progress_of(bench)
    as_they_eat = progress.forecast_from(progress.outlook.eating(2_700))
    assert as_they_eat.after(weeks=4).projected_g == pytest.approx(78_000, abs=300)
    assert progress.forecast.after(weeks=4).projected_g < 76_700


def test_without_food_logs_it_carries_the_pace_on(bench):
    bench.register()
    bench.log(1, 29, g_per_day=50, energy_kcal=None)
    forecast = progress_of(bench).forecast
    assert forecast.outlook.basis == "pace"
    assert forecast.after(weeks=4).low_g < 78_000 + 56 * 50 < forecast.after(weeks=4).high_g


@pytest.mark.parametrize(("first", "last"), [(24, 29), (1, 14)], ids=["six weigh-ins", "a gap"])
def test_there_is_none_from_too_little_or_too_long_ago(bench, first, last):
    bench.register()
    bench.log(first, last)
    assert progress_of(bench).forecast is None
