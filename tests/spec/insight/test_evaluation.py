"""The simulator, the closed loop and the backtest measure what they say that they do."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from pipelines.evaluation import rival_estimates
from pipelines.evaluation.backtest import backtest
from pipelines.evaluation.closed_loop import Sample, coach
from pipelines.evaluation.coaching_rules import RULES
from pipelines.evaluation.scores import Trial
from pipelines.evaluation.simulated.bodies import BODY_NAMES
from pipelines.evaluation.simulated.cohorts import COHORTS, recruit
from pipelines.evaluation.simulated.people import People, Person
from pipelines.evaluation.simulated.practice import SimulatedPractice
from pipelines.records.findings import Refusal
from pipelines.trends.daily import trend_days_of_log

RULE = {rule.name: rule for rule in RULES}
ALIKE = Person(weight_kg=80, expenditure_kcal=2_800)


def lived(person, days, body="plain", target_kcal=2_600, count=300):
    """Many of one person. Each day's weigh-ins and logs are a row."""
    people = People([person] * count, seed=1, body=body)
    told = [(people.weigh(), people.eat(np.full(count, target_kcal))) for _ in range(days)]
    return people, *np.transpose(told, (1, 0, 2))


def log_of(weights_kg, intakes_kcal, customer=None):
    days = [date(2026, 1, 5) + timedelta(n) for n in range(len(weights_kg))]
    weights_g = [round(1_000 * each) for each in weights_kg]
    records = pl.DataFrame({"day": days, "weight_g": weights_g, "energy_kcal": intakes_kcal})
    return records.with_columns(customer=pl.lit(customer, pl.String))


class TestSimulator:
    @pytest.mark.parametrize("body", BODY_NAMES)
    @pytest.mark.parametrize("weekend_extra_kcal", [0, 700])
    def test_eating_what_the_truth_says_gives_the_rate_that_it_was_for(
        self, body, weekend_extra_kcal
    ):
        people = People([replace(ALIKE, weekend_extra_kcal=weekend_extra_kcal)] * 300, 1, body)
        weights_kg = []
        for _ in range(71):
            weights_kg.append(people.true_weight_kg().mean())
            people.eat(people.log_kcal_for(np.full(300, -0.5 / 7)))
        assert weights_kg[70] - weights_kg[14] == pytest.approx(8 * -0.5, abs=0.25)

    def test_halls_body_gives_his_rule_of_thumb(self):
        """100 kJ a day is a kilogram in the end, and 95% of that within about three years."""
        person = Person(weight_kg=100, expenditure_kcal=3_000, logged_share=1)
        people, _, _ = lived(person, 3 * 365, "hall", target_kcal=3_000 - 239, count=100)
        assert people.true_weight_kg().mean() == pytest.approx(100 - 9.5, abs=1)

    def test_people_skip_and_scatter_as_described(self):
        _, weights, logs = lived(ALIKE, 28)
        assert np.isnan(weights).mean() == pytest.approx(0.15, abs=0.01)
        assert np.isnan(logs).mean() == pytest.approx(0.10, abs=0.01)
        assert np.nanstd(weights[:7]) / 80 == pytest.approx(0.008, abs=0.001)
        assert np.nanstd(logs) / np.nanmean(logs) == pytest.approx(0.16, abs=0.01)

    def test_other_targets_meet_the_same_luck(self):
        (_, _, fewer), (_, _, more) = (lived(ALIKE, 9, target_kcal=kcal) for kcal in (2e3, 3e3))
        assert np.allclose(1.5 * fewer, more, atol=2, equal_nan=True)

    @pytest.mark.parametrize("name", list(COHORTS)[1:])
    def test_each_hardship_shows_in_the_records_of_the_same_people(self, name):
        def records(cohort):
            practice = SimulatedPractice(recruit(cohort, 20, seed=1), "plain", seed=1)
            for _ in range(70):
                practice.weigh_in()
                practice.eat()
            return practice.days().select(
                "customer", "day", "weight_g"
            ), practice.target_kcal.tolist()

        (hard, their_plans), (ordinary, plans) = records(name), records("ordinary")
        assert their_plans == plans
        assert len(hard.join(ordinary, on=hard.columns, how="anti", nulls_equal=True)) >= 20


class TestClosedLoop:
    def test_a_figure_that_a_check_in_would_refuse_is_not_recorded(self):
        [enrolled] = recruit("ordinary", 1, seed=1)
        glutton = replace(enrolled.person, eats_share=20, skips_logs=0)
        practice = SimulatedPractice([replace(enrolled, person=glutton)], "plain", seed=1)
        practice.weigh_in()
        practice.eat()
        practice.weigh_in()
        assert practice.days()["energy_kcal"].count() == 0

    def test_the_estimate_comes_between_never_adjusting_and_the_oracle(self):
        rules = tuple(RULE[name] for name in ("never", "regression", "coachbench", "oracle"))
        never, regression, ours, oracle = Trial(80, 1, ("ordinary",), ("hall",), rules).run()
        assert never.miss_kcal > regression.miss_kcal > ours.miss_kcal > oracle.miss_kcal
        assert regression.behind_kcal > regression.behind_margin_kcal > 0
        assert (never.changes, never.worse_bp, oracle.worse_bp) == (0, None, 0)
        assert ours.weekly_miss_kcal[:2] == never.weekly_miss_kcal[:2]  # no review before D+15
        assert 7_000 < ours.expenditure_held_bp < 9_000
        assert 6_500 < ours.weight_held_4_weeks_bp < 9_000
        assert regression.expenditure_held_bp is regression.weight_held_4_weeks_bp is None

    def test_the_gates_stop_even_the_oracle(self, monkeypatch):
        monkeypatch.setitem(COHORTS, "unweighed", lambda each, _: replace(each, skips_weigh_ins=1))
        outcomes = coach(Sample(("ordinary", "unweighed"), "plain", 10, seed=1), RULE["oracle"])
        assert outcomes["changes"][:10].sum() > 5
        assert outcomes["changes"][10:].sum() == 0


class TestRivals:
    @pytest.mark.parametrize("rival", [rival_estimates.by_regression, rival_estimates.by_smoothing])
    def test_on_a_straight_line_they_find_the_expenditure(self, rival):
        days = trend_days_of_log(log_of([90 - 0.05 * n for n in range(90)], [2_000] * 90))
        assert rival(days)["expenditure_kcal"][-1] == pytest.approx(2_000 + 0.05 * 7_700, abs=1)

    def test_regression_is_least_squares_on_the_days_that_have_a_weight(self):
        weights_kg = np.random.default_rng(1).normal(80, 0.5, 40).round(1)
        records = log_of(weights_kg, [2_000] * 40).filter(pl.col("day").dt.weekday() != 3)
        days = trend_days_of_log(records)
        weighed = days.with_row_index().tail(28).drop_nulls("weight_g")
        slope_g, _ = np.polyfit(weighed["index"], weighed["weight_g"], 1)
        assert rival_estimates.by_regression(days)["expenditure_kcal"][-1] == round(
            2_000 - 7.7 * slope_g
        )


class TestBacktest:
    def test_each_forecast_is_the_logged_balance_over_28_days_against_the_weight_that_came(self):
        days = trend_days_of_log(log_of([90 - 0.05 * n for n in range(70)], [2_000] * 70))
        tested = backtest(days)
        first = tested.forecasts.row(0, named=True)
        assert (first["day"], first["change_g"]) == (days["day"][27], 28 * -50)
        assert (first["no_change"], first["regression"]) == (0, 28 * -50)
        assert first["coachbench"] == round(28 * (2_000 - days["expenditure_kcal"][27]) / 7.7)
        errors_g = {each.method: each.error_g for each in tested.accuracy}
        assert (errors_g["no_change"], errors_g["regression"]) == (1_400, 0)
        assert {(each.error_low_g, each.ratio_bp) for each in tested.accuracy} == {(None, None)}

    def test_a_forecast_knows_no_weight_that_came_after_its_day(self):
        steady = [80.0] * 100
        forecasts = [
            backtest(trend_days_of_log(log_of(weights_kg, [2_400] * 100))).forecasts
            for weights_kg in (steady, steady[:50] + [82.0] * 50)
        ]
        until_then = [each.head(50 - 27).drop("change_g") for each in forecasts]
        assert until_then[0].equals(until_then[1])
        assert forecasts[0]["coachbench"][50 - 27] != forecasts[1]["coachbench"][50 - 27]

    def test_several_people_get_a_row_each_and_intervals_that_repeat(self):
        _, weights, logs = lived(replace(ALIKE, skips_weigh_ins=0, skips_logs=0), 90, count=6)
        everyone = [log_of(weights[:, n], logs[:, n].astype(int), f"c{n}") for n in range(6)]
        days = trend_days_of_log(pl.concat(everyone))
        tested = backtest(days)
        assert tested.by_customer()["customer"].to_list() == [f"c{n}" for n in range(6)]
        assert all(x.error_low_g < x.error_g < x.error_high_g for x in tested.accuracy)
        assert tested.accuracy == backtest(days).accuracy
        assert tested.ranges == 6 * 5

    @pytest.mark.parametrize(("days", "kcal"), [(60, 2_400), (100, None)], ids=["short", "unfed"])
    def test_too_little_is_refused(self, days, kcal):
        records = log_of([80.0] * days, pl.Series([kcal] * days, dtype=pl.Int64))
        with pytest.raises(
            Refusal, match="backtest_too_short" if kcal else "backtest_needs_intake"
        ):
            backtest(trend_days_of_log(records))
