"""The days that mislead, the snapshot, what the estimate promises, and the stages' contracts."""

import os
import subprocess
import sys

import polars as pl
import pytest

from pipelines.candidates import carb_cycle, decide, situations
from pipelines.contracts import ContractBroken, checked
from pipelines.days import fold as folding
from pipelines.days import targets as day_targets
from pipelines.records.authority import Goal, GoalSet
from pipelines.records.event import digest_of
from pipelines.trends import daily, snapshot
from pipelines.trends.estimate import Estimate
from tests.support.builders import d
from tests.support.coach_logs import Log, candidates, days_of, on_day, stalled
from tests.support.paths import ROOT


def estimate(day):
    return {name: day[name] for name in Estimate.__struct_fields__}


def settled(on=57):
    """Six weeks at 78 kg on 2,300 kcal, to the morning of D+43."""
    return Log(on).days(1, 42, weight_g=78_000, energy_kcal=2300).day(43, weight_g=78_000)


def varied_logs():
    logs = [Log(on=20 + 7 * n, week="HM-HM--") for n in range(9)]
    for n, log in enumerate(logs):
        for day in range(1 + n, log.on + 1):
            weight_g = 60_000 + 4_000 * n - 30 * day + day * day * 7_919 % 900
            log.day(day, weight_g=weight_g if day % 9 else None, energy_kcal=2000 + day * 131 % 600)
    return logs


def printed_by(code, **environment):
    """In a new interpreter, since Polars and pandera read their settings once."""
    return subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=True,
    ).stdout.strip()


class TestWeightOutliers:
    def test_one_is_over_5_percent_from_the_median_of_its_neighbours(self):
        logs = [
            Log().days(17, 19, weight_g=80_000).day(20, weight_g=weight_g)
            for weight_g in (75_999, 76_000, 84_000, 84_001)
        ]
        assert on_day(20, "weight_outlier", *logs) == [True, False, False, True]

    def test_it_takes_three_others_within_seven_days_either_side(self):
        def among(*others):
            log = Log().day(20, weight_g=87_000)
            for number in others:
                log.day(number, weight_g=78_000)
            return log

        logs = among(13, 19, 27), among(12, 19, 27), among(13, 19, 28)
        assert on_day(20, "weight_outlier", *logs) == [True, False, False]

    def test_six_days_on_a_wrong_scale_cannot_vouch_for_each_other(self):
        [days] = days_of(stalled().days(15, 20, weight_g=87_000))
        assert [n for n, day in days.items() if day["weight_outlier"]] == list(range(15, 21))

    def test_it_is_shown_and_left_out_until_an_operator_confirms_it(self):
        typo, confirmed = days_of(
            stalled().day(20, weight_g=87_000),
            stalled().day(20, weight_g=87_000).mark("weight_confirmed", 20),
        )
        assert (typo[20]["weight_g"], typo[20]["sample_g"]) == (87_000, None)
        assert not typo[20]["is_weighed"]
        assert confirmed[20]["sample_g"] == 87_000

    def test_a_typo_in_the_first_weigh_in_stops_counting_once_later_ones_expose_it(self):
        log = Log().day(20, weight_g=87_000).days(21, 29, weight_g=78_000)
        [early], [later] = days_of(log, through=d(22)), days_of(log, through=d(23))
        assert (early[20]["weight_outlier"], early[20]["trend_weight_g"]) == (False, 87_000)
        assert (later[20]["weight_outlier"], later[21]["trend_weight_g"]) == (True, 78_000)


class TestIntakeThatMisleads:
    def test_intake_counts_from_half_the_target_to_three_times_it(self):
        logs = [Log().day(20, energy_kcal=kcal) for kcal in (1149, 1150, 6900, 6901)]
        assert on_day(20, "intake_kcal", *logs) == [None, 2300 // 2, 3 * 2300, None]

    def test_a_mark_outranks_the_numbers(self):
        assert on_day(
            20,
            "intake_kcal",
            Log().day(20, energy_kcal=0).mark("complete", 20),
            Log().day(20, energy_kcal=2300).mark("incomplete", 20),
            Log().day(20, energy_kcal=8000).mark("intake_confirmed", 20),
        ) == [0, None, 8000]

    def test_with_no_target_the_median_of_three_or_more_of_the_last_28_days_stands_in(self):
        def before_the_programme(first):
            log = Log(on=0).day(first, energy_kcal=1800).day(-2, energy_kcal=2000)
            return log.day(-1, energy_kcal=4000).day(0, energy_kcal=999)

        found = days_of(before_the_programme(-28), before_the_programme(-29))
        assert [(days[0]["reference_kcal"], days[0]["partial"]) for days in found] == [
            (2000, True),
            (None, False),
        ]

    def test_fasts_and_incomplete_logs_do_not_lower_that_median(self):
        log = Log(on=0).days(-15, -13, energy_kcal=2000).days(-12, -9, energy_kcal=0)
        log.days(-8, -5, energy_kcal=600).mark("incomplete", -8, -5)
        assert on_day(0, "reference_kcal", log) == [2000]

    def test_energy_disagrees_with_its_macros_past_both_20_percent_and_200_kcal(self):
        def logged(energy_kcal, carbs_g):
            return Log().day(20, energy_kcal=energy_kcal, protein_g=100, carbs_g=carbs_g, fat_g=0)

        logs = logged(2000, 300), logged(2001, 300), logged(600, 0), logged(601, 0)
        assert on_day(20, "mismatched", *logs) == [False, True, False, True]


class TestSnapshot:
    def test_the_windows_are_e_minus_7_to_1_and_14_to_8(self):
        log = Log().day(14, weight_g=81_000).day(15, weight_g=80_200).day(21, weight_g=79_800)
        log.day(22, weight_g=79_500).day(28, weight_g=79_301).day(29, weight_g=78_000)
        seen = candidates(log)[0].snapshot
        assert (seen.prior_weigh_ins, seen.current_weigh_ins) == (2, 2)
        assert (seen.prior_mean_g, seen.current_mean_g) == (80_000, 79_400)  # a half goes to even
        assert seen.weekly_change_bp == round(10_000 * (79_400.5 - 80_000) / 80_000)

    def test_intake_is_set_against_the_targets_of_the_days_that_count(self):
        log = Log(on=25, steps={4: (2000, 100, 60)})  # from D+22
        log.day(20, energy_kcal=2500, protein_g=120).day(22, energy_kcal=1900, protein_g=105)
        log.day(23, energy_kcal=500, protein_g=10).day(25, energy_kcal=3000)
        seen = candidates(log)[0].snapshot
        assert (seen.nutrition_days, seen.coverage_days, seen.partial_days) == (2, 3, 1)
        assert seen.intake_ratio_bp == round(10_000 * (2500 + 1900) / (2300 + 2000))
        assert seen.protein_ratio_bp == 10_000 * (120 + 105) / (150 + 100)

    def test_each_summary_comes_with_its_count_and_a_trainers_word_outranks_the_customers(self):
        log = Log().day(22, sleep_min=400, condition=3, bloated=False, trained=True)
        log.day(23, sleep_min=441, condition=4, trained=True).day(23, session="not_done")
        seen = candidates(log)[0].snapshot
        assert (seen.sleep_days, seen.sleep_mean_min) == (2, 420)
        assert (seen.condition_days, seen.condition_mean_tenths) == (2, 35)
        assert (seen.digestion_days, seen.digestive_trouble_days) == (1, 0)
        assert (seen.training_reports, seen.training_days) == (2, 1)

    def test_no_data_gives_counts_of_zero_and_no_figure(self):
        seen = candidates(Log())[0].snapshot
        assert {getattr(seen, name) for name in seen.__struct_fields__} == {0, None}
        assert (seen.current_mean_g, seen.intake_ratio_bp, seen.trend_weight_g) == (None,) * 3


class TestEstimate:
    def test_it_finds_the_expenditure_that_explains_the_weight(self):
        steady, losing = days_of(
            Log(on=84).days(1, 84, weight_g=78_000, energy_kcal=2300),
            Log(on=84).days(1, 84, weight_g=84_000, g_per_day=-50, energy_kcal=2300),
        )
        assert steady[84]["expenditure_kcal"] == pytest.approx(2300, abs=25)
        assert losing[84]["expenditure_kcal"] == pytest.approx(2300 + 0.05 * 7700, abs=50)
        assert losing[84]["rate_bp"] == pytest.approx(10_000 * -350 / 80_200, abs=5)

    def test_confidence_is_high_to_an_sd_of_100_and_medium_to_175(self):
        weights_g = range(45_000, 90_000, 1_000)  # enough bodies to land on each edge
        found = days_of(*(stalled().days(1, 29, weight_g=weight_g) for weight_g in weights_g))
        labels = {
            x["expenditure_sd_kcal"]: x["confidence"] for days in found for x in days.values()
        }
        assert [labels[sd] for sd in (None, 100, 101, 175, 176)] == [
            None,
            *("high", "medium", "medium", "low"),
        ]

    def test_a_day_uses_that_mornings_weight_and_earlier_intake_only(self):
        plain, feast, heavier = days_of(
            settled(),
            settled().days(43, 57, energy_kcal=4000).days(44, 57, weight_g=80_000),
            settled().day(43, weight_g=79_000),
        )
        assert [estimate(feast[n]) for n in range(1, 44)] == [
            estimate(plain[n]) for n in range(1, 44)
        ]
        assert heavier[43]["trend_weight_g"] > plain[43]["trend_weight_g"]

    def test_a_new_goal_rewrites_no_estimate(self):
        gaining = GoalSet(starts_on=d(1), goal=Goal(low_bp=25, high_bp=50))
        before, after = days_of(stalled(), stalled().amend(gaining))
        assert after == before

    def test_expenditure_is_unknown_until_the_morning_after_the_first_intake(self):
        [days] = days_of(Log().days(1, 29, weight_g=78_000).day(20, energy_kcal=2300))
        assert (days[20]["expenditure_kcal"], days[20]["confidence"]) == (None, None)
        assert days[20]["rate_bp"] is not None
        assert days[21]["confidence"] == "low"  # three weeks against a guess teach nothing of it

    def test_a_short_gap_widens_the_doubt_and_moves_little_else(self):
        [days] = days_of(settled().day(57, weight_g=78_000))
        assert days[56]["trend_sd_g"] > days[57]["trend_sd_g"] > days[43]["trend_sd_g"]
        assert days[57]["expenditure_kcal"] == pytest.approx(days[43]["expenditure_kcal"], abs=30)
        assert days[57]["rate_bp"] == pytest.approx(0, abs=20)

    def test_a_new_level_after_a_long_gap_is_believed_and_not_blamed_on_expenditure(self):
        [days] = days_of(settled(on=150).days(140, 150, weight_g=86_000, energy_kcal=2500))
        assert not any(day["weight_outlier"] for day in days.values())
        assert days[142]["trend_weight_g"] == pytest.approx(86_000, abs=400)
        assert days[150]["expenditure_kcal"] == pytest.approx(2300 + 8 * 22, abs=100)

    @pytest.mark.parametrize("days_without", [15, 18, 40])
    def test_no_rate_reaches_across_a_gap_of_over_14_days(self, days_without):
        back = 44 + days_without
        [days] = days_of(settled(on=back + 7).days(back, back + 7, weight_g=81_000))
        unknown = [n for n in range(43, back + 8) if days[n]["rate_bp"] is None]
        assert unknown == list(range(43 + 15, back + 7))

    def test_a_period_weigh_in_is_a_sample_that_the_estimate_leaves_out(self):
        marked, absent = days_of(
            settled().days(44, 48, weight_g=79_500).mark("period", 44, 48), settled()
        )
        assert marked[48]["sample_g"] == 79_500
        assert estimate(marked[48]) == estimate(absent[48])

    @pytest.mark.parametrize("mark", ["away", "ill"])
    def test_an_unlogged_feast_on_marked_days_is_no_fall_in_expenditure(self, mark):
        def feasted():
            weighed = settled().days(44, 47, weight_g=79_000)
            return weighed.days(48, 57, weight_g=79_500, energy_kcal=2300)

        marked, unmarked = days_of(feasted().mark(mark, 43, 47), feasted())
        assert marked[57]["expenditure_kcal"] == pytest.approx(2300, abs=30)
        assert unmarked[57]["expenditure_kcal"] < 2300 - 80

    def test_nor_is_one_on_unmarked_days_of_total_silence(self):
        [days] = days_of(settled().days(48, 57, weight_g=79_500, energy_kcal=2300))
        assert days[57]["expenditure_kcal"] == pytest.approx(2300, abs=50)

    def test_a_weigh_in_counts_for_less_the_more_it_surprises(self):
        plain, high, typo = days_of(
            *(settled().day(43, weight_g=g) for g in (78_000, 79_200, 81_500))
        )
        moved_g = [
            days[43]["trend_weight_g"] - plain[43]["trend_weight_g"] for days in (high, typo)
        ]
        assert 0 < moved_g[1] < moved_g[0]

    def test_logging_more_with_no_gain_is_learnt_to_be_only_logging(self):
        def after(habit_changes):
            log = Log(on=270).days(1, 270, weight_g=78_000, energy_kcal=2300)
            for first in habit_changes:
                log.days(first, min(first + 40, 270), energy_kcal=2900)
            return log

        first_time, fourth_time = days_of(after([260]), after([20, 100, 180, 260]))

        def followed_kcal(days):
            return days[270]["expenditure_kcal"] - days[260]["expenditure_kcal"]

        assert followed_kcal(fourth_time) > followed_kcal(first_time) + 50

    def test_a_log_outside_any_programme_starts_from_30_kcal_per_kg(self):
        records = pl.DataFrame(
            [("b", d(1), 70_000, 2100), (None, d(1), 90_000, None), ("b", d(2), 70_000, None)],
            schema=["customer", "day", "weight_g", "energy_kcal"],
            orient="row",
        )
        days = daily.trend_days_of_log(records)
        assert days.select("customer", "trend_weight_g", "expenditure_kcal").rows() == [
            ("b", 70_000, None),
            ("b", 70_000, 30 * 70),
            (None, 90_000, None),
        ]

    def test_it_repeats_exactly_in_any_batch_and_order(self):
        logs = varied_logs()
        together = candidates(*logs)
        assert candidates(*logs[::-1]) == together[::-1]
        assert candidates(logs[4]) == [together[4]]

    @pytest.mark.parametrize("threads", ["1", "5"])
    def test_it_repeats_exactly_on_any_number_of_threads(self, threads):
        code = f"from {__name__} import *; print(digest_of(candidates(*varied_logs())))"
        assert printed_by(code, POLARS_MAX_THREADS=threads) == digest_of(candidates(*varied_logs()))


@pytest.fixture(scope="module")
def sound_frames():
    """Each contract that a candidate passes through, by name, with the frame that it was given."""
    seen = {}

    def noting(contract, frame):
        seen[contract.name] = contract, frame
        return frame

    with pytest.MonkeyPatch.context() as patch:
        for stage in (folding, day_targets, daily, snapshot, situations, carb_cycle, decide):
            patch.setattr(stage, "checked", noting)
        candidates(stalled())
    return seen


class TestContracts:
    @pytest.mark.parametrize(
        ("name", "column", "value", "complaint"),
        [
            ("Day", "weight_g", 24_999, "in_range"),
            ("Day", "energy_kcal", 15_001, "in_range"),
            ("Day", "day", d(1), "uniqueness"),
            ("Day", "away", None, "not_nullable"),
            ("DayTargets", "target_kcal", 0, "positive"),
            ("Estimate", "weight_outlier", True, "an_outlier_is_no_sample"),
            ("Estimate", "partial", True, "a_partial_day_is_unknown"),
            ("Estimate", "trend_weight_g", None, "a_weigh_in_gives_a_trend"),
            ("Estimate", "trend_sd_g", 0, "doubt_is_positive"),
            ("Snapshot", "nutrition_days", 8, "a_week_has_seven_days"),
            ("Snapshot", "current_mean_g", None, "a_mean_needs_a_weigh_in"),
            ("Snapshot", "estimate_weigh_ins", 8, "the_estimate_uses_only_samples"),
            ("SituationRow", "has_consent", None, "not_nullable"),
            ("CarbCycle", "energy_min_kcal", 2001, "every_day_is_within_bounds"),
            ("CarbCycle", "fat_g", 61, "energy_is_exact"),
            ("CarbCycle", "day", None, "seven_days"),
            ("CarbCycle", "week_carbs_g", 1, "the_week_shares_all_of_its_carbs"),
            ("Candidate", "decision", None, "not_nullable"),
            ("Candidate", "decision", "starve", "a_known_decision"),
            ("Candidate", "decision", "observe", "only_plans_have_targets"),
            ("Candidate", "decision", "maintain", "to_maintain_changes_nothing"),
            ("Candidate", "reasons", [], "a_decision_has_a_reason"),
            ("Candidate", "protein_min_g", 151, "targets_are_within_bounds"),
            ("Candidate", "step_kcal", 250, "a_change_is_within_the_step"),
            ("Candidate", "carbs_g", 100, "energy_is_exact"),
        ],
    )
    def test_a_bad_row_is_refused(self, sound_frames, name, column, value, complaint):
        contract, frame = sound_frames[name]
        spoilt = frame.with_columns(pl.lit(value, frame.schema[column]).alias(column))
        with pytest.raises(ContractBroken, match=complaint):
            checked(contract, spoilt)

    @pytest.mark.parametrize("column", [pl.col("away").cast(pl.Int8), pl.lit(1).alias("extra")])
    def test_another_type_or_column_is_refused(self, sound_frames, column):
        contract, frame = sound_frames["Day"]
        with pytest.raises(ContractBroken, match="column_types"):
            checked(contract, frame.with_columns(column))

    def test_the_environment_cannot_switch_them_off_and_a_complaint_holds_no_value(self):
        code = """
from tests.support.coach_logs import Log, days_of
try:
    days_of(Log().day(1, weight_g=12_345))
except Exception as error:
    print(repr(error))
"""
        complaint = printed_by(code, PANDERA_VALIDATION_ENABLED="False")
        assert complaint.startswith("ContractBroken")
        assert "12345" not in complaint
