"""Every gate and every warning, on both sides of its boundary.

Unless a log says otherwise it is D+29: the current window is D+22 to D+28, the prior D+15 to D+21.
"""

from datetime import date

import polars as pl
import pytest

from pipelines.candidates.decide import decide
from pipelines.candidates.gates import CHECKS, checks_named, is_about_safety
from pipelines.candidates.warnings import WARNINGS
from pipelines.history.customer import read_customers
from pipelines.history.practice import read_practice
from pipelines.records.authority import (
    ConsentWithdrawn,
    FlagsCleared,
    MedicallyCleared,
    PauseSet,
    ProgramSet,
)
from pipelines.records.targets import BaselineWeek
from tests.support.builders import d
from tests.support.coach_logs import (
    TODAY,
    Log,
    candidates,
    flat,
    outcome,
    outcomes,
    practice,
    stalled,
)

CUT = "adjust_energy: above_goal_band"  # what a stalled customer gets when every gate passes
WITHDRAWN = ConsentWithdrawn(purpose="health_data")


def forked(log):
    log.day(20, "weigh-in", weight_g=78_000)
    return log.correct(20, "weigh-in", "a", weight_g=78_100).correct(
        20, "weigh-in", "b", weight_g=77_900
    )


def weighing(prior, current):
    """Eats on plan, and weighs in on only the first so many days of each window."""
    log = Log().days(1, 28, energy_kcal=2300).days(1, 14, weight_g=78_000)
    return log.days(15, 14 + prior, weight_g=78_000).days(22, 21 + current, weight_g=78_000)


def eating(*week_kcal):
    """Four weeks at 78 kg, of which the last begins with these days' food and has no other."""
    log = Log().days(1, 29, weight_g=78_000).days(1, 21, energy_kcal=2300)
    for number, energy_kcal in enumerate(week_kcal, 22):
        log.day(number, energy_kcal=energy_kcal)
    return log


def given(reason, *logs):
    return [reason in each.reasons for each in candidates(*logs)]


def warned(warning, *logs):
    return [warning in each.warnings for each in candidates(*logs)]


class TestIntegrity:
    @pytest.mark.parametrize("stream", ["observations", "authority"])
    def test_a_damaged_ledger_stops_that_customer_and_nobody_else(self, bench, stream):
        for key, chat_id in [("a", 1), ("b", 2), ("c", 3)]:
            bench.register(key, chat_id=chat_id)
            bench.log(1, 29, key=key)
        path = getattr(bench.home.customer("b"), stream).path
        path.write_bytes(path.read_bytes().replace(b"78000", b"79000", 1))

        a, b, c = decide(read_customers(bench.home.customers()), read_practice(bench.home), d(29))

        assert [(each.customer, outcome(each)) for each in (a, b, c)] == [
            ("a", CUT),
            ("b", "human_review: ledger_damaged"),
            ("c", CUT),
        ]
        assert (b.snapshot, b.targets) == (None, None)

    def test_a_conflict_of_corrections_blocks_until_it_is_resolved(self):
        assert outcomes(forked(stalled()), forked(stalled()).discard("a")) == [
            "human_review: correction_conflict",
            CUT,
        ]


class TestCustomer:
    def test_a_pause_holds_from_its_day_until_it_is_lifted(self):
        assert outcomes(
            stalled().amend(PauseSet(since=d(29))),
            stalled().amend(PauseSet(since=d(30))),
            stalled().amend(PauseSet(since=d(20)), PauseSet(since=None)),
        ) == ["observe: customer_inactive", CUT, CUT]

    def test_only_the_consent_to_health_data_is_needed(self):
        assert outcomes(
            stalled().amend(WITHDRAWN), stalled().amend(ConsentWithdrawn(purpose="telegram"))
        ) == ["observe: consent_missing", CUT]


class TestSafety:
    def test_a_flag_holds_however_old_until_that_flag_is_cleared(self):
        cleared = FlagsCleared(events=("first",), reason="saw a doctor")
        assert outcomes(
            stalled().day(-100, "first", flags=("fainting",)),
            stalled().day(2, "first", flags=("fainting",)).amend(cleared),
            stalled().day(2, "first", flags=("fainting",)).day(29, flags=("pain",)).amend(cleared),
        ) == ["human_review: safety_hold", CUT, "human_review: safety_hold"]

    def test_age_counts_from_the_year_of_the_nineteenth_birthday(self):
        assert outcomes(stalled(birth_year=2026 - 18), stalled(birth_year=2026 - 19)) == [
            "human_review: medical_review",
            CUT,
        ]

    def test_each_concern_needs_its_own_clearance(self):
        cleared = MedicallyCleared(concerns=("pregnancy", "condition:gout"), reason="a letter")
        assert given(
            "medical_review",
            stalled(sex="female", pregnant=True),
            stalled(conditions=("gout",)),
            stalled(sex="female", pregnant=True, conditions=("gout",)).amend(cleared),
            stalled(conditions=("gout", "diabetes")).amend(cleared),
        ) == [True, True, False, True]

    def test_a_loss_goal_needs_a_trend_bmi_of_eighteen_and_a_half(self):
        # 18.5 × 1.76² = 57.3056 kg, and 18.5 × 2² = 74 kg.
        assert given(
            "medical_review",
            stalled().estimated(trend_weight_g=57_305),
            stalled().estimated(trend_weight_g=57_306),
            stalled(height_mm=2_000).estimated(trend_weight_g=74_000),
            stalled(goal_bp=(-25, 25)).estimated(trend_weight_g=50_000),
            Log(weight_g=50_000),  # before any weigh-in, the registered weight
        ) == [True, False, False, False, True]

    def test_three_days_under_half_the_target_are_very_low(self):
        assert given(
            "very_low_intake",
            stalled().days(22, 24, energy_kcal=2300 // 2 - 1),
            stalled().days(21, 23, energy_kcal=2300 // 2 - 1),
            stalled().days(27, 29, energy_kcal=2300 // 2 - 1),
            stalled().days(22, 24, energy_kcal=2300 // 2),
        ) == [True, False, False, False]

    def test_an_incomplete_log_or_a_fast_that_an_operator_confirmed_is_not_very_low(self):
        def hungry():
            return stalled().days(22, 24, energy_kcal=1000)

        assert given(
            "very_low_intake",
            hungry().mark("incomplete", 22, by_customer=True),
            hungry().mark("complete", 22),
            hungry().mark("complete", 22, by_customer=True),
        ) == [False, False, True]

    def test_three_nutrition_days_that_average_under_65_percent_are_very_low(self):
        edge = 2300 * 65 // 100
        assert given(
            "very_low_intake",
            eating(edge, edge, edge - 1),
            eating(edge, edge, edge),
            eating(1200, 1200),
        ) == [True, False, False]

    def test_a_rate_beyond_one_and_a_half_percent_either_way_is_rapid(self):
        logs = [stalled().estimated(rate_bp=rate) for rate in (-151, -150, 150, 151)]
        assert given("rapid_change", *logs) == [True, False, False, True]

    def test_a_rapid_change_takes_three_weigh_ins_in_each_window_and_is_else_a_warning(self):
        logs = [weighing(*counts).estimated(rate_bp=-200) for counts in [(3, 3), (2, 7), (7, 2)]]
        assert given("rapid_change", *logs) == [True, False, False]
        assert warned("fast_change_few_weigh_ins", *logs) == [False, True, True]

    def test_a_loss_that_the_food_log_does_not_explain_is_seen(self):
        wasting = stalled().days(15, 29, weight_g=78_000, g_per_day=-400)
        assert outcomes(wasting) == ["human_review: rapid_change"]


class TestPolicy:
    def test_candidates_must_be_enabled(self):
        assert outcomes(stalled(), under=practice(features=())) == ["observe: candidates_disabled"]

    def test_no_number_appears_without_an_approved_policy(self):
        [candidate] = candidates(stalled(), under=practice(policy=None))
        assert outcome(candidate) == "observe: policy_missing"
        assert (candidate.targets, candidate.limits, candidate.energy_sum) == (None, None, None)

    def test_a_goal_is_needed(self):
        assert outcomes(stalled(goal_bp=None)) == ["observe: goal_missing"]


class TestProgramme:
    def test_it_starts_on_d1(self):
        assert outcomes(stalled(on=0), stalled(on=1)) == [
            "observe: not_started",
            "maintain: cooldown",
        ]

    def test_from_d29_it_needs_an_extension_that_covers_the_day(self):
        assert outcomes(
            stalled(on=28, extended_through=None),
            stalled(on=29, extended_through=None),
            stalled(on=56, extended_through=56),
            stalled(on=57, extended_through=56),
            stalled(on=84, extended_through=None),
        ) == [CUT, "observe: extension_required", CUT, *["observe: extension_required"] * 2]

    def test_it_ends_after_d84_whatever_the_extension(self):
        assert outcomes(
            stalled(on=84),
            stalled(on=85, extended_through=200),
            stalled(on=85, extended_through=None),
        ) == [CUT, "human_review: program_ended", "human_review: program_ended"]

    def test_a_renewal_counts_its_days_afresh_and_keeps_the_history(self):
        week = BaselineWeek(week=1, energy_kcal=2300, protein_g=150, carbs_g=290, fat_g=60)
        [candidate] = candidates(stalled(on=85).amend(ProgramSet(starts_on=TODAY, weeks=(week,))))
        assert (candidate.program_day, candidate.snapshot.nutrition_days) == (1, 7)
        assert outcome(candidate) == "observe: goal_missing, cooldown"

    def test_a_goal_weight_is_reached_in_the_direction_of_the_bands_midpoint(self):
        def at(trend_weight_g, goal_bp):
            log = stalled(goal_bp=goal_bp, goal_weight_g=75_000)
            return log.estimated(trend_weight_g=trend_weight_g)

        losing, gaining, holding = (-75, 10), (-10, 25), (-25, 25)
        assert outcomes(at(75_000, losing)) == ["human_review: goal_reached"]
        assert given(
            "goal_reached",
            *(at(74_999, losing), at(75_001, losing)),
            *(at(75_001, gaining), at(74_999, gaining)),
            at(75_000, holding),
        ) == [True, False, True, False, False]

    def test_a_goal_weight_is_reached_only_on_a_weigh_in_of_the_current_window(self):
        def last_weighed(day):
            log = Log(goal_weight_g=75_000).days(1, day, weight_g=75_200)
            return log.estimated(trend_weight_g=74_900)

        assert given("goal_reached", last_weighed(21), last_weighed(22)) == [False, True]


class TestSamples:
    def test_each_window_needs_four_weigh_ins(self):
        assert outcomes(weighing(3, 7), weighing(7, 3), weighing(4, 7), weighing(7, 4)) == [
            *["observe: too_few_weights"] * 2,
            *[CUT] * 2,
        ]

    def test_the_windows_need_ten_weigh_ins_together(self):
        assert outcomes(weighing(4, 5), weighing(5, 5)) == ["observe: too_few_weights", CUT]

    def test_an_outlier_is_no_weigh_in_and_a_period_day_is_one(self):
        assert given(
            "too_few_weights",
            weighing(5, 5).day(15, weight_g=87_000),
            weighing(5, 5).mark("period", 15),
        ) == [True, False]

    def test_the_week_needs_five_nutrition_days(self):
        assert outcomes(
            eating(2300, 2300, 2300, 2300),
            eating(2300, 2300, 2300, 2300, 2300),
            eating(2300, 2300, 2300, 2300, 900),  # partial
            eating(2300, 2300, 2300, 2300, 9000),  # an outlier
        ) == ["observe: too_few_nutrition_days", CUT, *["observe: too_few_nutrition_days"] * 2]


class TestAdherenceAndCooldown:
    def test_the_weeks_intake_must_be_within_15_percent_of_target(self):
        low, high = 2300 * 85 // 100, 2300 * 115 // 100
        logs = [eating(*[kcal] * 7) for kcal in (low - 1, low, high, high + 1)]
        assert given("low_adherence", *logs) == [True, False, False, True]

    def test_days_may_scatter_if_the_week_adds_up(self):
        assert outcomes(eating(1500, 3100, 1500, 3100, 1500, 3100, 2300)) == [CUT]

    def test_a_start_on_d1_allows_a_change_on_d15(self):
        assert outcomes(stalled(on=14), stalled(on=15)) == ["maintain: cooldown", CUT]

    def test_a_change_on_day_a_allows_the_next_on_a_plus_14(self):
        assert outcomes(
            stalled().plan(16, flat(2200)),
            stalled().plan(15, flat(2200)),
            stalled().plan(16, flat(2300, protein_g=160)),
        ) == ["maintain: cooldown", CUT, "maintain: cooldown"]

    def test_a_baseline_step_is_a_change(self):
        steps = {3: (2200, 150, 60)}  # on D+15
        assert outcomes(stalled(on=28, steps=steps), stalled(on=29, steps=steps)) == [
            "maintain: cooldown",
            CUT,
        ]

    def test_a_plan_that_changed_nothing_or_was_rolled_back_starts_no_cooldown(self):
        assert outcomes(
            stalled().plan(25, flat(2300)),
            stalled().plan(25, flat(2200), is_told=False, rolled_back=27),
        ) == [CUT, CUT]

    def test_a_temporary_plan_holds_through_its_last_day_and_its_end_is_a_change(self):
        assert outcomes(
            stalled().plan(10, flat(2200), until=29), stalled().plan(10, flat(2200), until=28)
        ) == ["maintain: temporary_plan", "maintain: cooldown"]

    def test_a_day_away_or_ill_in_the_current_window_needs_to_settle(self):
        assert outcomes(
            stalled().mark("away", 21),
            stalled().mark("away", 22),
            stalled().mark("ill", 28),
            stalled().mark("ill", 29),
        ) == [CUT, "maintain: settling", "maintain: settling", CUT]

    def test_no_further_change_while_the_customer_has_not_heard_of_the_last(self):
        assert outcomes(stalled().plan(10, flat(2200), is_told=False)) == ["maintain: not_told"]

    def test_these_gates_keep_the_active_targets(self):
        [candidate] = candidates(eating(*[2800] * 7).plan(1, flat(2200, protein_g=100)))
        assert outcome(candidate) == "maintain: low_adherence"
        assert candidate.targets.average == flat(2200, protein_g=100).average

    def test_they_cannot_keep_targets_that_break_an_absolute_bound(self):
        # 78 kg needs 1.2 × 78 = 93.6 g of protein, and 0.5 × 78 = 39 g of fat.
        assert (
            outcomes(
                stalled().plan(25, flat(2300, protein_g=94)),
                stalled().plan(25, flat(2300, protein_g=93)),
                stalled().plan(25, flat(2299, fat_g=39)),
                stalled().plan(25, flat(2298, fat_g=38)),
            )
            == ["maintain: cooldown", "human_review: cooldown, infeasible_targets"] * 2
        )


def test_a_crash_diet_is_rapid_before_the_trend_shows_all_of_it():
    def losing(kcal):
        log = stalled().days(22, 29, energy_kcal=kcal)
        return log.estimated(rate_bp=-120, rate_with_glycogen_bp=-151)

    assert outcomes(losing(1_950))[0] == "human_review: rapid_change, low_adherence"
    assert "rapid_change" not in outcomes(losing(1_960))[0]


class TestFeasibility:
    def test_a_cut_needs_room_of_25_kcal_above_the_floor(self):
        def on(energy_kcal, fat_g):
            log = stalled(baseline=(energy_kcal, 130, fat_g)).days(1, 29, energy_kcal=energy_kcal)
            return log.estimated(expenditure_kcal=1600)

        assert outcomes(on(1500, 48), on(1524, 48), on(1525, 49)) == [
            *["human_review: at_energy_bound"] * 2,
            CUT,
        ]

    def test_a_cut_that_leaves_too_few_carbs_is_infeasible(self):
        def with_protein(protein_g):
            log = stalled(baseline=(1800, protein_g, 60)).days(1, 29, energy_kcal=1800)
            return log.estimated(expenditure_kcal=1800)

        # At 1,500 kcal the least fat is 40 g: 1,500 − 9 × 40 − 4 × 50 = 4 × 235.
        assert outcomes(with_protein(235), with_protein(236)) == [
            CUT,
            "human_review: infeasible_targets",
        ]

    def test_a_plan_on_track_that_has_too_few_carbs_cannot_be_kept(self):
        log = stalled(baseline=(1500, 180, 72)).days(1, 29, energy_kcal=1500)
        assert outcomes(log.estimated(expenditure_kcal=2050)) == [
            "human_review: infeasible_targets"
        ]

    def test_trainer_records_that_contradict_each_other_block_for_a_week(self):
        def sessions(day, *verdicts):
            log = stalled()
            for verdict in verdicts:
                log.day(day, flow="trainer", session=verdict)
            return log

        assert outcomes(
            sessions(29, "as_planned", "not_done"),
            sessions(22, "as_planned", "not_done"),
            sessions(21, "as_planned", "not_done"),
            sessions(29, "not_done", "not_done"),
        ) == [*["human_review: schedule_ambiguous"] * 2, CUT, CUT]


class TestTogether:
    def test_the_first_gate_decides_and_every_reason_is_listed_in_order(self):
        starving = Log(on=30, extended_through=None, goal_bp=None, birth_year=2010)
        starving.days(27, 29, energy_kcal=1300).day(3, flags=("fainting",)).mark("ill", 25)
        starving.plan(20, flat(2200), until=40, is_told=False)
        assert outcomes(starving, under=practice(features=())) == [
            "human_review: safety_hold, medical_review, very_low_intake, candidates_disabled, "
            "goal_missing, extension_required, too_few_weights, too_few_nutrition_days, "
            "low_adherence, cooldown, temporary_plan, settling, not_told"
        ]

    def test_an_earlier_gate_decides_even_if_a_later_one_is_graver(self):
        paused = PauseSet(since=date(2026, 1, 1))
        assert outcomes(
            stalled().day(3, flags=("pain",)).amend(paused, WITHDRAWN),
            forked(stalled()).amend(paused),
            stalled(on=85, goal_bp=None),
            stalled(extended_through=None, goal_weight_g=80_000),
        ) == [
            "observe: customer_inactive, consent_missing, safety_hold",
            "human_review: correction_conflict, customer_inactive",
            "observe: goal_missing, program_ended",
            "observe: extension_required, goal_reached",
        ]

    def test_the_snapshot_is_hidden_only_by_gates_1_and_2_and_targets_only_go_with_plans(self):
        by_gate = candidates(
            forked(stalled()),
            stalled().amend(WITHDRAWN),
            stalled(birth_year=2010),
            stalled(goal_bp=None),
            stalled(on=85),
            Log(),
            stalled(on=14),
            stalled().day(29, session="not_done").day(29, session="as_planned"),
        )
        assert [each.snapshot is not None for each in by_gate] == [False] * 2 + [True] * 6
        assert [each.targets is not None for each in by_gate] == [False] * 6 + [True, False]

    def test_hidden_days_give_no_reason_and_no_warning(self):
        [candidate] = candidates(stalled().days(22, 28, energy_kcal=500).amend(WITHDRAWN))
        assert (candidate.reasons, candidate.warnings) == (("consent_missing",), ())

    def test_nobody_is_a_batch_too(self):
        assert decide([], practice(), TODAY) == []


class TestWarnings:
    def test_an_ordinary_log_draws_none_and_a_warning_never_blocks(self):
        troubled = stalled().days(22, 28, sleep_min=200, condition=1, bloated=True)
        ordinary, unwell = candidates(stalled(), troubled)
        assert ordinary.warnings == ()
        assert unwell.warnings == ("poor_sleep", "poor_condition", "digestive_trouble")
        assert (outcome(unwell), unwell.targets) == (CUT, ordinary.targets)

    def test_low_confidence(self):
        one_week = Log().days(22, 29, weight_g=78_000, energy_kcal=2300)
        assert warned("low_confidence", one_week, stalled()) == [True, False]

    def test_a_weight_outlier_from_the_prior_window_to_this_morning(self):
        logs = [stalled().day(number, weight_g=87_000) for number in (14, 15, 29)]
        assert warned("weight_outlier", *logs) == [False, True, True]

    @pytest.mark.parametrize(
        ("warning", "day"),
        [
            ("intake_outlier", {"energy_kcal": 9000}),
            ("partial_days", {"energy_kcal": 900}),
            ("macros_mismatch", {"energy_kcal": 2300, "protein_g": 150, "carbs_g": 0, "fat_g": 0}),
        ],
    )
    def test_a_misleading_food_log_in_the_current_window(self, warning, day):
        assert warned(warning, stalled().day(21, **day), stalled().day(22, **day)) == [False, True]

    def test_a_fast_change_of_the_weekly_means_on_few_weigh_ins(self):
        def fell_to(weight_g):
            return Log().day(20, weight_g=80_000).day(27, weight_g=weight_g).estimated(rate_bp=0)

        logs = fell_to(80_000 - 1_208), fell_to(80_000 - 1_200)  # 1.51% and 1.5%
        assert warned("fast_change_few_weigh_ins", *logs) == [True, False]

    def test_weekly_means_that_point_the_other_way_by_half_a_percent(self):
        def rate(rate_bp):  # beside means that rose by 0.2%
            return stalled().days(22, 29, weight_g=78_156).estimated(rate_bp=rate_bp)

        assert warned("means_disagree", rate(-30), rate(-29), rate(90)) == [True, False, False]

    def test_protein_under_85_percent_of_target(self):
        def ate(protein_g):
            return stalled(baseline=(2300, 160, 60)).day(25, energy_kcal=2300, protein_g=protein_g)

        assert warned("low_protein", ate(135), ate(136), stalled()) == [True, False, False]

    def test_an_offset_of_over_8_percent_for_a_fortnight(self):
        def ate(energy_kcal, days=14):
            return Log().days(29 - days, 28, energy_kcal=energy_kcal)

        low, high = 2300 * 92 // 100, 2300 * 108 // 100
        assert warned(
            "steady_offset", ate(low - 1), ate(low), ate(high), ate(high + 1), ate(2000, days=13)
        ) == [True, False, False, True, False]

    @pytest.mark.parametrize(
        ("warning", "bad", "fair"),
        [
            ("poor_sleep", {"sleep_min": 359}, {"sleep_min": 360}),
            ("poor_sleep", {"sleep_quality": 2}, {"sleep_quality": 3}),
            ("poor_condition", {"condition": 2}, {"condition": 3}),
            ("digestive_trouble", {"bristol_type": 2}, {"bristol_type": 3}),
            ("digestive_trouble", {"bristol_type": 6}, {"bristol_type": 5}),
            ("digestive_trouble", {"bloated": True}, {"bloated": False}),
        ],
    )
    def test_three_bad_days_in_the_week(self, warning, bad, fair):
        assert warned(
            warning,
            Log().days(22, 24, **bad),
            Log().days(21, 23, **bad),
            Log().days(22, 28, **fair),
        ) == [True, False, False]

    def test_a_loss_faster_than_one_percent(self):
        logs = [stalled().estimated(rate_bp=rate) for rate in (-101, -100, 101)]
        assert warned("fast_loss", *logs) == [True, False, False]

    def test_a_change_that_would_hide_a_later_baseline_step(self):
        assert warned(
            "hides_baseline_step",
            stalled(steps={6: (2200, 150, 60)}),
            stalled(steps={2: (2200, 150, 60)}),
            stalled(steps={6: (2200, 150, 60)}).mark("ill", 25),  # no change
        ) == [True, False, False]


def test_the_checks_stand_in_the_order_of_their_gates_and_each_has_its_own_reason():
    gates = [check.gate for check in CHECKS]
    assert gates == sorted(gates)
    assert len({check.reason for check in CHECKS}) == len(CHECKS)


class TestToTheLastBasisPoint:
    """Edges that no log of whole kcal and grams lands on, so the figures are given directly."""

    def holds(self, code, **figures):
        checks = checks_named([code])
        condition = checks[0].fails if checks else WARNINGS[code]
        return pl.select(**figures).select(condition).item()

    @pytest.mark.parametrize(
        ("code", "figure", "just_inside", "just_outside"),
        [
            ("low_adherence", "intake_ratio_bp", 8_500, 8_499),
            ("low_adherence", "intake_ratio_bp", 11_500, 11_501),
            ("very_low_intake", "intake_ratio_bp", 6_500, 6_499),
            ("low_protein", "protein_ratio_bp", 8_500, 8_499),
            ("steady_offset", "long_intake_ratio_bp", 9_200, 9_199),
            ("steady_offset", "long_intake_ratio_bp", 10_800, 10_801),
            ("fast_change_few_weigh_ins", "rate_bp", -150, -151),
        ],
    )
    def test_each_edge(self, code, figure, just_inside, just_outside):
        rest = {"nutrition_days": 7, "long_nutrition_days": 14, "very_low_days": 0}
        rest |= {"weekly_change_bp": 0, "current_weigh_ins": 2, "prior_weigh_ins": 2}
        assert not self.holds(code, **rest, **{figure: just_inside})
        assert self.holds(code, **rest, **{figure: just_outside})

    def test_a_crash_diet_is_both_a_rapid_loss_with_its_water_and_under_85_percent(self):
        def is_rapid(rate_bp, intake_bp):
            weighed = {"current_weigh_ins": 7, "prior_weigh_ins": 7, "rate_bp": -100}
            return self.holds(
                "rapid_change", rate_with_glycogen_bp=rate_bp, intake_ratio_bp=intake_bp, **weighed
            )

        assert is_rapid(-151, 8_499)
        assert not is_rapid(-150, 8_499)
        assert not is_rapid(-151, 8_500)

    @pytest.mark.parametrize(
        ("rate_bp", "means_bp", "disagree"),
        [(-1, 49, True), (49, -1, True), (0, 60, False), (-60, 0, False), (-10, -90, False)],
    )
    def test_the_means_disagree_only_if_they_point_the_other_way(self, rate_bp, means_bp, disagree):
        assert self.holds("means_disagree", rate_bp=rate_bp, weekly_change_bp=means_bp) == disagree


def test_the_reasons_about_safety_are_the_third_gates():
    reasons = [check.reason for check in CHECKS if is_about_safety(["on_track", check.reason])]
    assert reasons == ["safety_hold", "medical_review", "very_low_intake", "rapid_change"]
    assert is_about_safety(["cooldown", "safety_hold"])
