"""The energy rule, the bounds, whole-gram macros and the carb cycle, with the sums in view."""

import polars as pl
import pytest
from msgspec import structs

from pipelines.candidates.chosen import StatedWeek, solve_baselines, solve_plan
from pipelines.candidates.policy import SHIPPED
from pipelines.frames import divide
from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from tests.support.builders import d
from tests.support.coach_logs import (
    LOAD_OF,
    Log,
    candidates,
    flat,
    macros,
    outcome,
    outcomes,
    practice,
    stalled,
)

# At 80 kg, 1% a week is 800 g × 7,700 kcal/kg ÷ 7 = 880 kcal a day.
GOAL_KCAL = -550  # the midpoint of −0.75 to −0.5%
HALF_BAND_KCAL = 110


def needing(need_kcal, *, rate_bp=0, sd_kcal=80, baseline=(2300, 150, 60), **terms):
    """Someone of 80 kg whose plan is `need_kcal` short of what their goal calls for."""
    log = Log(baseline=baseline, **terms).days(1, 29, weight_g=80_000, energy_kcal=baseline[0])
    return log.estimated(
        trend_weight_g=80_000,
        rate_bp=rate_bp,
        expenditure_kcal=baseline[0] + need_kcal - GOAL_KCAL,
        expenditure_sd_kcal=sd_kcal,
    )


def energies(*logs, under=None):
    return [each.targets.energy_kcal for each in candidates(*logs, under=under)]


def carbs(targets):
    """Of the seven days, and of the standing high, medium and low."""
    return [each.carbs_g for each in targets.days], [each.carbs_g for each in targets.standing]


def broken_bounds(candidate, **choices):
    try:
        solve_plan(candidate, Choices(**choices))
    except Refusal as refusal:
        return [finding.params["bound"] for finding in refusal.details]
    return []


@pytest.fixture(scope="module")
def eighty_kg():
    """On 2,300 kcal, and spending 2,850."""
    return candidates(needing(0))[0]


def test_division_rounds_half_to_even_on_both_sides_of_zero():
    halves = pl.DataFrame({"top": [-5, -3, -1, 1, 3, 5]})
    assert halves.select(divide(pl.col("top"), 2))["top"].to_list() == [-2, -2, 0, 0, 2, 2]


class TestEnergy:
    def test_need_is_expenditure_plus_the_goal_less_the_active_target(self):
        [candidate] = candidates(needing(0).estimated(expenditure_kcal=2620))
        assert structs.asdict(candidate.energy_sum) == {
            "goal_kcal": GOAL_KCAL,
            "need_kcal": 2620 + GOAL_KCAL - 2300,
            "tolerance_kcal": HALF_BAND_KCAL,
            "stepped_kcal": -250,
            "offset_kcal": 0,
        }
        assert candidate.targets.energy_kcal == 2300 - 250

    def test_the_active_target_is_the_overlays(self):
        followed = needing(-300).plan(10, flat(2200)).days(10, 29, energy_kcal=2200)
        assert energies(followed) == [2200 - 200]

    def test_whoever_steadily_eats_over_target_is_given_one_that_is_as_much_lower(self):
        [candidate] = candidates(needing(0).days(1, 29, energy_kcal=2530))
        assert candidate.snapshot.offset_bp == 1_000
        assert candidate.energy_sum.need_kcal == round(2300 / 1.1) - 2300
        assert candidate.targets.energy_kcal == 2100
        assert "allows_for_offset" in candidate.warnings

    def test_whoever_steadily_eats_under_target_is_given_a_higher_one(self):
        assert energies(needing(0, rate_bp=-90).days(1, 29, energy_kcal=2070)) == [2550]

    def test_an_offset_that_scatter_explains_moves_nothing(self):
        scattered = needing(0)
        for day in range(1, 29):
            scattered.day(day, energy_kcal=2415 + (500 if day % 2 else -500))
        [candidate] = candidates(scattered)
        assert candidate.snapshot.long_intake_ratio_bp == 10_500
        assert (candidate.snapshot.offset_bp, candidate.reasons) == (0, ("on_track",))

    def test_an_offset_ends_once_they_have_kept_to_target_for_a_fortnight(self):
        reformed, not_yet = (needing(0).days(1, last, energy_kcal=2640) for last in (14, 21))
        assert [each.snapshot.offset_bp > 0 for each in candidates(reformed, not_yet)] == [
            False,
            True,
        ]

    def test_whoever_ignores_a_cut_is_not_cut_again_for_that(self):
        [candidate] = candidates(needing(-200).plan(15, flat(2100)))
        assert candidate.snapshot.long_intake_ratio_bp > 10_400
        assert candidate.snapshot.offset_bp == 0
        assert candidate.reasons == ("on_track",)

    def test_an_offset_takes_a_fortnight_leaves_out_holidays_and_stops_at_15_percent(self):
        logs = (
            Log().days(16, 29, energy_kcal=2530),
            Log().days(15, 29, energy_kcal=2530),
            needing(0).days(1, 12, energy_kcal=3000).mark("away", 1, 12),
            needing(0).days(1, 29, energy_kcal=3000),
        )
        assert [each.snapshot.offset_bp for each in candidates(*logs)] == [0, 1_000, 0, 1_500]

    def test_a_need_within_half_the_band_or_one_sd_is_on_track(self):
        assert (
            outcomes(
                needing(-HALF_BAND_KCAL),
                needing(-HALF_BAND_KCAL - 1),
                needing(-150, sd_kcal=150),
                needing(-151, sd_kcal=150),
            )
            == ["maintain: on_track", "adjust_energy: above_goal_band"] * 2
        )

    def test_a_cut_needs_a_rate_above_the_band_and_a_raise_one_below(self):
        assert outcomes(
            *(needing(-200, rate_bp=rate) for rate in (-49, -50, -90, None)),
            *(needing(+200, rate_bp=rate) for rate in (-76, -75, 0)),
        ) == [
            "adjust_energy: above_goal_band",
            *["maintain: trend_unconfirmed"] * 3,
            "adjust_energy: below_goal_band",
            *["maintain: trend_unconfirmed"] * 2,
        ]

    def test_the_estimate_must_have_used_four_of_the_current_weigh_ins(self):
        assert outcomes(
            needing(-200).mark("period", 22, 24),
            needing(-200).mark("period", 22, 25),
            needing(+200, rate_bp=-90).mark("period", 22, 25),
        ) == ["adjust_energy: above_goal_band", *["maintain: trend_unconfirmed"] * 2]

    def test_a_change_is_rounded_to_50_half_to_even(self):
        logs = [needing(need) for need in (-124, -125, -126, -175)]
        assert energies(*logs) == [2300 - 100, 2300 - 100, 2300 - 150, 2300 - 200]

    def test_a_change_is_clamped_to_the_step(self):
        assert energies(needing(-450), needing(+1500, rate_bp=-90)) == [2300 - 300, 2300 + 300]

    def test_the_result_is_clamped_to_the_floor_for_the_sex_and_to_the_ceiling(self):
        assert energies(
            needing(-300, baseline=(1600, 130, 48)),
            needing(-300, baseline=(1400, 130, 48), sex="female"),
            needing(+300, baseline=(5900, 200, 120), rate_bp=-90),
        ) == [1500, 1200, 6000]

    def test_a_cut_stops_at_the_policys_deficit(self):
        # He spends 2,300 − 300 + 550 = 2,550, and 85% of that is 2,167.5.
        gentle = practice(structs.replace(SHIPPED, deficit_max_bp=1_500))
        cut, stuck = candidates(needing(-300), needing(-120), under=gentle)
        assert cut.targets.energy_kcal == 2168
        assert outcome(stuck) == "human_review: at_energy_bound"  # 85% of 2,730 is over 2,300


class TestLimits:
    def test_in_the_customers_own_units_rounded_inwards(self):
        [candidate] = candidates(stalled().estimated(trend_weight_g=77_000, expenditure_kcal=2501))
        assert structs.asdict(candidate.limits) == {
            "energy_min_kcal": 1500,
            "energy_max_kcal": 6000,
            "cut_floor_kcal": 1501,  # 60% is 1,500.6
            "protein_min_g": 93,  # 1.2 × 77 = 92.4
            "protein_max_g": 254,  # 3.3 × 77 = 254.1
            "fat_min_g": 39,  # 0.5 × 77 = 38.5
            "usual_cut_floor_kcal": 1751,  # 70% is 1,750.7
            "usual_protein_min_g": 124,  # 1.6 × 77 = 123.2
            "usual_protein_max_g": 207,  # 2.7 × 77 = 207.9
            "usual_fat_min_g": 47,  # 0.6 × 77 = 46.2
            "step_kcal": 300,
            "carb_spread_pct": 20,
        }

    def test_per_kg_is_of_trend_weight_or_else_the_registered_and_capped_at_bmi_30(self):
        found = candidates(
            Log(weight_g=70_000),
            Log(weight_g=70_000).day(29, weight_g=80_000),
            Log(height_mm=2_000).day(29, weight_g=150_000),  # 30 × 2² = 120 kg
        )
        assert [each.limits.fat_min_g for each in found] == [70 / 2, 80 / 2, 120 / 2]
        assert (found[2].limits.protein_min_g, found[2].limits.protein_max_g) == (144, 396)

    @pytest.mark.parametrize(
        ("bound", "allowed", "refused"),
        [
            ("protein_too_low", {"protein_g": 96}, {"protein_g": 95}),  # 1.2 × 80
            ("protein_too_high", {"protein_g": 264}, {"protein_g": 265}),  # 3.3 × 80
            ("fat_too_low", {"fat_g": 40}, {"fat_g": 39}),  # 0.5 × 80
            (  # 15% of 2,700 is 9 × 45
                "fat_too_low",
                {"energy_kcal": 2700, "fat_g": 45},
                {"energy_kcal": 2700, "fat_g": 44},
            ),
            ("fat_too_low", {"energy_kcal": 2697, "fat_g": 45}, {"energy_kcal": 2701, "fat_g": 45}),
            ("fat_too_high", {"fat_g": 166}, {"fat_g": 167}),  # (2,300 − 600 − 200) ÷ 9
            (  # 600 + 9 × 166 leaves exactly 50 g of carbs
                "fat_too_high",
                {"energy_kcal": 2294, "fat_g": 166},
                {"energy_kcal": 2293, "fat_g": 166},
            ),
            ("change_too_large", {"energy_kcal": 2300 - 500}, {"energy_kcal": 2300 - 501}),
            ("change_too_large", {"energy_kcal": 2850}, {"energy_kcal": 2851}),  # expenditure
        ],
    )
    def test_an_operator_cannot_pass_an_absolute_bound(self, eighty_kg, bound, allowed, refused):
        assert broken_bounds(eighty_kg, **allowed) == []
        assert broken_bounds(eighty_kg, **refused) == [bound]

    def test_nor_cut_past_40_percent_or_within_a_week_of_a_cut(self):
        active, six_days_ago, seven_days_ago = candidates(
            stalled().estimated(expenditure_kcal=3500),
            stalled().plan(23, flat(2200)),
            stalled().plan(22, flat(2200)),
        )
        assert broken_bounds(active, energy_kcal=2100) == []
        assert broken_bounds(active, energy_kcal=2099) == ["deficit_too_deep"]
        assert broken_bounds(seven_days_ago, energy_kcal=2100) == []
        assert broken_bounds(six_days_ago, energy_kcal=2100) == ["cut_too_soon"]
        assert broken_bounds(six_days_ago, energy_kcal=2199) == ["cut_too_soon"]
        assert broken_bounds(six_days_ago, energy_kcal=2200) == []
        assert broken_bounds(six_days_ago, energy_kcal=2300) == []

    @pytest.mark.parametrize(
        ("choices", "warnings"),
        [
            ({"energy_kcal": 2000, "protein_g": 128, "fat_g": 48}, ()),
            ({"energy_kcal": 2601}, ("step_past_policy",)),
            ({"energy_kcal": 1994}, ("step_past_policy", "deficit_past_policy")),  # 70% is 1,995
            ({"protein_g": 127}, ("protein_past_policy",)),
            ({"protein_g": 217}, ("protein_past_policy",)),
            ({"fat_g": 44}, ("fat_past_policy",)),
        ],
    )
    def test_an_operator_may_pass_a_default_with_a_warning(self, eighty_kg, choices, warnings):
        assert solve_plan(eighty_kg, Choices(**choices))[1] == warnings

    def test_a_cut_that_comes_too_soon_is_told_the_first_day_for_it(self):
        [candidate] = candidates(stalled().plan(23, flat(2200)))
        with pytest.raises(Refusal) as raised:
            solve_plan(candidate, Choices(energy_kcal=2100))
        assert raised.value.details[0].params["next_cut_on"] == d(23 + 7)

    def test_a_baselines_fat_is_refused_rather_than_moved_into_its_bounds(self):
        man = {"sex": "male", "height_mm": 1_760, "registered_weight_g": 80_000}
        [week] = solve_baselines(
            [StatedWeek(**man, energy_kcal=2300, protein_g=150, present_fat_g=39)]
        )
        assert [finding.params["bound"] for finding in week.broken] == ["fat_too_low"]

    @pytest.mark.parametrize("change", [{"energy_kcal": 2400}, {"protein_g": 160}, {"fat_g": 64}])
    def test_an_operator_is_warned_of_a_change_in_the_cooldown(self, change):
        found = candidates(stalled(on=14), stalled(on=15))
        warnings = [solve_plan(each, Choices(**change))[1] for each in found]
        assert warnings == [("change_in_cooldown",), ()]

    def test_and_of_a_plan_that_would_still_run_on_the_day_of_a_baseline_step(self):
        [candidate] = candidates(stalled(steps={6: (2200, 150, 60)}))  # on D+36
        plans = [Choices(protein_g=160, until=until) for until in (d(35), d(36), None)]
        warnings = [solve_plan(candidate, plan)[1] for plan in plans]
        assert warnings == [(), *[("hides_baseline_step",)] * 2]


class TestMacros:
    @pytest.mark.parametrize(
        ("active", "energy_kcal", "fat_g", "carbs_g"),
        [
            ((2400, 150, 60), 2300, 60, 290),
            ((2200, 150, 60), 2300, 60, 290),
            ((2300, 150, 60), 2150, 58, 257),  # a tie goes down on a cut
            ((2300, 150, 60), 2450, 62, 323),  # and otherwise up
            ((2050, 120, 50), 1875, 51, 234),
            ((1750, 120, 50), 1875, 51, 234),
            ((2300, 150, 48), 2150, 50, 275),  # 46 would be under the policy's 0.6 × 80
            ((2300, 150, 40), 2700, 48, 417),  # 44 would be under 15% of energy
            ((1800, 200, 80), 1600, 64, 56),  # 68 would leave 47 g of carbs
            ((1800, 230, 60), 1500, 40, 55),  # carbs' bound outranks the policy's fat
        ],
    )
    def test_protein_stays_and_fat_moves_least(
        self, eighty_kg, active, energy_kcal, fat_g, carbs_g
    ):
        candidate = structs.replace(
            eighty_kg,
            situation=structs.replace(eighty_kg.situation, active=macros(*active)),
            limits=structs.replace(eighty_kg.limits, cut_floor_kcal=None),
        )
        targets, _ = solve_plan(candidate, Choices(energy_kcal=energy_kcal))
        assert (targets.protein_g, targets.fat_g, targets.carbs_g) == (active[1], fat_g, carbs_g)
        assert 4 * active[1] + 4 * carbs_g + 9 * fat_g == energy_kcal

    def test_computed_plans_use_the_same_arithmetic(self):
        cut, raised = candidates(needing(-150), needing(+150, rate_bp=-90))
        assert cut.targets.average == macros(2150, 150, 58)
        assert raised.targets.average == macros(2450, 150, 62)

    def test_protein_outside_the_policy_is_brought_to_its_edge(self):
        # 1.6 × 80 = 128, and 2.7 × 80 = 216.
        found = candidates(*(needing(0, baseline=(2300, g, 60)) for g in (127, 128, 216, 217)))
        assert [(outcome(each), each.targets.average) for each in found] == [
            ("adjust_macros: on_track, protein_out_of_range", macros(2300, 128, 60)),
            ("maintain: on_track", macros(2300, 128, 60)),
            ("maintain: on_track", macros(2300, 216, 60)),
            ("adjust_macros: on_track, protein_out_of_range", macros(2300, 216, 60)),
        ]

    def test_fat_under_the_policy_comes_to_the_first_exact_value_inside_it(self):
        at_edge, under = candidates(
            needing(0, baseline=(2300, 150, 48)), needing(0, baseline=(2299, 150, 47))
        )
        assert outcome(at_edge) == "maintain: on_track"
        assert outcome(under) == "adjust_macros: on_track, fat_too_low"
        assert under.targets.average == macros(2299, 150, 51)

    def test_fat_that_carbs_leave_no_room_for_is_infeasible(self):
        # 1,500 − 4 × 216 − 4 × 50 leaves room for 48 g, and his override asks for 80.
        log = needing(0, baseline=(1500, 216, 48), overrides={"fat_min_mg_per_kg": 1_000})
        assert outcomes(log) == ["human_review: infeasible_targets"]

    def test_a_tie_goes_up_when_energy_stays(self, eighty_kg):
        assert solve_plan(eighty_kg, Choices(fat_g=62))[0].average == macros(2300, 150, 64)

    def test_a_tie_goes_down_on_a_cut_however_small(self, eighty_kg):
        assert solve_plan(eighty_kg, Choices(energy_kcal=2299, fat_g=61))[0].fat_g == 59

    def test_macros_move_only_when_energy_is_kept(self):
        low_protein = (2300, 110, 60)
        found = candidates(
            needing(-200, baseline=low_protein), needing(-200, baseline=low_protein, rate_bp=-60)
        )
        assert [(each.decision, each.targets.average) for each in found] == [
            ("adjust_energy", macros(2100, 110, 60)),
            ("adjust_macros", macros(2300, 128, 60)),
        ]


class TestCarbCycle:
    def test_seven_days_share_the_weeks_carbs_and_a_tie_goes_to_the_earliest(self):
        [candidate] = candidates(needing(0, week="HMLHMLL"))
        targets = candidate.targets
        assert carbs(targets) == ([358, 299, 239, 358, 298, 239, 239], [358, 299, 239])
        assert [each.day for each in targets.days] == [d(number) for number in range(29, 36)]
        assert sum(each.energy_kcal for each in targets.days) == 7 * 2300
        assert {(each.protein_g, each.fat_g) for each in targets.days} == {(150, 60)}

    def test_a_load_has_a_standing_target_even_if_the_week_lacks_it(self):
        unscheduled, all_high = candidates(needing(0), needing(0, week="HHHHHHH"))
        assert carbs(unscheduled.targets) == ([290] * 7, [290 * 1.2, 290, 290 * 0.8])
        assert carbs(all_high.targets) == ([290] * 7, [290, round(290 / 1.2), round(290 / 1.5)])

    def test_the_spread_narrows_by_five_points_until_every_target_is_within_bounds(self):
        found = candidates(
            needing(0, baseline=(1660, 130, 60)),  # 150 g: a low day at 20% has 1,540 kcal
            needing(0, baseline=(1600, 130, 60)),  # 135 g: at 20%, 1,492; at 15%, 1,520
            needing(0, baseline=(1500, 130, 60)),  # on the floor
            needing(0, baseline=(1940, 200, 100)),  # 60 g: at 20%, 48 g
            needing(0, baseline=(5800, 200, 200)),  # 800 g: at 10%, 6,120 kcal
        )
        assert [carbs(each.targets)[1] for each in found] == [
            [180, 150, 120],
            [155, 135, 115],
            [110, 110, 110],
            [69, 60, 51],
            [840, 800, 760],
        ]

    def test_a_spread_that_is_no_multiple_of_five_narrows_to_nothing_too(self):
        on_the_floor = needing(0, baseline=(1500, 130, 60))
        [found] = candidates(
            on_the_floor, under=practice(structs.replace(SHIPPED, carb_spread_pct=21))
        )
        assert carbs(found.targets) == ([110] * 7, [110] * 3)

    def test_the_week_follows_the_schedule_from_today_with_its_exceptions(self):
        [candidate] = candidates(needing(0, week="H-M-H--", exceptions={30: "high", 33: "low"}))
        assert [each.load for each in candidate.targets.days] == [LOAD_OF[x] for x in "HHMLLLL"]

    @pytest.mark.parametrize(
        ("session", "loads"),
        [
            (None, "HMLLM"),
            ("as_planned", "HMLMM"),
            ("above_plan", "HHMHH"),
            ("below_plan", "MLLLL"),
            ("not_done", "LLLLL"),
        ],
    )
    def test_a_session_outranks_the_schedule(self, session, loads):
        """Today was planned as high, medium, low, a rest day, and under no schedule at all."""
        weeks = ["H------", "M------", "L------", "-------", None]
        found = candidates(*(Log(week=week).day(29, session=session) for week in weeks))
        assert [each.situation.loads[0] for each in found] == [LOAD_OF[x] for x in loads]

    def test_an_operator_may_choose_a_days_load(self, eighty_kg):
        targets, _ = solve_plan(eighty_kg, Choices(loads={d(30): "high", d(31): "low"}))
        assert carbs(targets)[0] == [290, 348, 232, 290, 290, 290, 290]


class TestOverrides:
    def test_each_applies_to_its_own_customer_alone(self):
        step, protein, fat, cooldown, plain = candidates(
            needing(-450, overrides={"step_kcal": 100}),
            needing(0, overrides={"protein_min_mg_per_kg": 2_000}),
            needing(0, overrides={"fat_min_mg_per_kg": 1_000}),
            stalled(on=8, overrides={"cooldown_days": 7}),
            stalled(on=8),
        )
        assert step.targets.average == macros(2200, 150, 60)
        assert protein.targets.average == macros(2300, 2 * 80, 60)
        assert fat.targets.average == macros(2300, 150, 1 * 80)
        assert (cooldown.decision, outcome(plain)) == ("adjust_energy", "maintain: cooldown")
