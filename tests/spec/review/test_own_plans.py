"""An operator's own plan may pass the policy's defaults with a warning, and never a bound."""

from dataclasses import replace

import pytest
from msgspec import structs

from pipelines.records.adaptive import Choices
from tests.support.builders import OPERATOR, d
from tests.support.desk import details
from workbench.review.actions import revising
from workbench.review.blocking import overruled_reasons, require_numbers_allowed


def eats_very_little(desk):
    desk.log(22, 29, weight_g=None, energy_kcal=1000)


def loses_fast(desk):
    desk.log(8, 29, weight_g=82_000, g_per_day=-300)


def has_no_goal(desk):
    desk.update(program={"goal_pct_per_week": None})


def has_reached_the_goal(desk):
    desk.update(program={"goal_weight_kg": 79})
    desk.log(15, 29)


def has_not_started(desk):
    desk.go_to(d(-1))


def test_an_own_plan_needs_a_reason_and_replaces_the_open_one(desk, plan):
    with desk.refuses("text_missing"):
        revising.own_plan(desk.home, desk.ledgers, Choices(), "", OPERATOR)
    own = desk.own_plan(energy_kcal=2200)
    assert desk.revision(plan).replaced_by == own
    assert desk.own_plan(energy_kcal=2200) == own
    desk.handed_over(own)
    assert desk.own_plan(energy_kcal=2200) == own


@pytest.mark.parametrize(
    ("happens", "reason"),
    [
        (eats_very_little, "very_low_intake"),
        (loses_fast, "rapid_change"),
        (has_no_goal, "goal_missing"),
        (has_reached_the_goal, "goal_reached"),
        (has_not_started, "not_started"),
    ],
)
def test_five_reasons_only_warn_an_own_plan(blank, happens, reason):
    happens(blank)
    plan = blank.revision(blank.activated(blank.own_plan(energy_kcal=2400)))
    assert reason in plan.content.warnings


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"conditions": ["당뇨"]}, "medical_review"),
        ({"consent": {}}, "consent_missing"),
        ({"program": {"extended_through": None}}, "extension_required"),
    ],
)
def test_other_reasons_block_an_own_plan_too(blank, changes, reason):
    blank.update(**changes)
    with blank.refuses("plan_blocked") as raised:
        blank.own_plan(energy_kcal=2400)
    assert details(raised, "cause") == [reason]


@pytest.mark.parametrize("happens", [eats_very_little, loses_fast])
def test_no_plan_lowers_energy_for_someone_who_is_undereating(blank, happens):
    cut = blank.own_plan(energy_kcal=2250)
    happens(blank)
    with blank.refuses("revision_blocked") as raised:
        blank.approved(cut)
    assert details(raised, "cause") == ["cut_forbidden"]
    with blank.refuses("plan_blocked"):
        blank.own_plan(energy_kcal=2299)


@pytest.mark.parametrize("happens", [eats_very_little, loses_fast])
def test_a_plan_may_keep_their_energy_where_it_is(blank, happens):
    happens(blank)
    assert blank.activated(blank.own_plan(energy_kcal=2300, protein_g=160))


def test_a_rapid_gain_may_be_answered_with_a_cut(blank):
    blank.log(8, 29, weight_g=74_000, g_per_day=300)
    plan = blank.revision(blank.activated(blank.own_plan(energy_kcal=2200)))
    assert "rapid_change" in plan.content.warnings


@pytest.mark.parametrize("rate_bp", [None, 0, 150])
def test_a_crash_diet_that_the_rate_does_not_show_yet_may_not(blank, rate_bp):
    loses_fast(blank)
    case = blank.case()
    snapshot = structs.replace(case.candidate.snapshot, rate_bp=rate_bp)
    case = replace(case, decided=structs.replace(case.candidate, snapshot=snapshot))
    with blank.refuses("plan_blocked"):
        require_numbers_allowed(case, "operator", 2200)


def test_a_change_overrules_only_the_later_gates_that_warn(blank):
    blank.handed_over(blank.own_plan(energy_kcal=2400, until=d(40)))
    blank.update(program={"goal_weight_kg": 79})
    blank.log(27, 29)
    thin = ["too_few_weights", "too_few_nutrition_days"]
    assert blank.candidate().reasons == ("goal_reached", *thin, "cooldown", "temporary_plan")
    assert overruled_reasons(blank.case()) == thin


def test_only_a_change_is_warned_of_the_cooldown(blank):
    blank.handed_over(blank.own_plan(energy_kcal=2400))
    assert "change_in_cooldown" not in blank.revision(blank.own_plan()).content.warnings
    assert "change_in_cooldown" in blank.revision(blank.own_plan(protein_g=160)).content.warnings


def test_an_own_change_is_warned_of_thin_data_once_the_programme_has_begun(blank):
    thin = {"too_few_weights", "too_few_nutrition_days"}
    assert thin <= set(blank.revision(blank.own_plan(energy_kcal=2400)).content.warnings)
    has_not_started(blank)
    assert thin.isdisjoint(blank.revision(blank.own_plan(energy_kcal=2450)).content.warnings)


def test_a_cut_is_a_cut_even_from_a_raise_that_the_customer_never_heard_of(blank):
    blank.activated(blank.own_plan(energy_kcal=2600))
    cut = blank.own_plan(energy_kcal=2400)
    eats_very_little(blank)
    with blank.refuses("revision_blocked") as raised:
        blank.approved(cut)
    assert details(raised, "cause") == ["cut_forbidden"]


@pytest.mark.parametrize(
    ("choices", "bound"),
    [
        ({"energy_kcal": 1499}, "energy_too_low"),
        ({"energy_kcal": 6001}, "energy_too_high"),
        ({"energy_kcal": 1799}, "change_too_large"),
        ({"energy_kcal": 2801}, "change_too_large"),
        ({"protein_g": 93}, "protein_too_low"),  # 1.2 × 78 = 93.6
        ({"protein_g": 258}, "protein_too_high"),  # 3.3 × 78 = 257.4
        ({"fat_g": 38}, "fat_too_low"),  # 0.5 × 78 = 39
        ({"energy_kcal": 2700, "fat_g": 44}, "fat_too_low"),  # 15% of 2,700 is 45 g
        ({"fat_g": 167}, "fat_too_high"),  # leaves 49 g of carbs
        ({"energy_kcal": 1500, "protein_g": 257}, "carbs_too_low"),
    ],
)
def test_no_plan_passes_an_absolute_bound(blank, choices, bound):
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(**choices)
    assert bound in details(raised, "bound")


def test_amounts_that_nobody_could_mean_are_refused_by_name(blank):
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=10**30, fat_g=-1)
    assert details(raised, "field") == ["energy_kcal", "fat_g"]


def test_an_edit_is_held_to_the_same_bounds(desk, plan):
    with desk.refuses("plan_out_of_bounds"):
        revising.edit(desk.home, plan, Choices(energy_kcal=1799), OPERATOR)


def test_a_deficit_warns_past_30_percent_and_is_refused_past_40(blank):
    blank.log(1, 29, energy_kcal=3200)
    limits = blank.candidate().limits
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=limits.cut_floor_kcal - 1)
    assert "deficit_too_deep" in details(raised, "bound")
    deep = blank.own_plan(energy_kcal=limits.usual_cut_floor_kcal - 1)
    assert "deficit_past_policy" in blank.revision(deep).content.warnings
    usual = blank.own_plan(energy_kcal=limits.usual_cut_floor_kcal)
    assert "deficit_past_policy" not in blank.revision(usual).content.warnings


def test_a_raise_may_pass_500_kcal_up_to_expenditure(blank):
    blank.log(1, 29, energy_kcal=3200)
    expenditure = blank.candidate().snapshot.expenditure_kcal
    assert expenditure > 2800
    assert blank.own_plan(energy_kcal=expenditure)
    with blank.refuses("plan_out_of_bounds"):
        blank.own_plan(energy_kcal=expenditure + 1)


def test_cuts_are_seven_days_apart_and_warn_inside_the_cooldown(blank):
    blank.handed_over(blank.own_plan(energy_kcal=2200))
    blank.go_to(d(35))
    with blank.refuses("plan_out_of_bounds") as raised:
        blank.own_plan(energy_kcal=2100)
    assert details(raised, "bound") == ["cut_too_soon"]
    blank.go_to(d(36))
    assert "change_in_cooldown" in blank.revision(blank.own_plan(energy_kcal=2100)).content.warnings


@pytest.mark.parametrize(
    ("choices", "warnings"),
    [
        ({"energy_kcal": 2000}, []),
        ({"energy_kcal": 1800}, ["step_past_policy"]),
        ({"protein_g": 94}, ["protein_past_policy"]),
        ({"protein_g": 257}, ["protein_past_policy"]),
        ({"fat_g": 40}, ["fat_past_policy"]),
    ],
)
def test_a_plan_may_pass_a_default_with_a_warning(blank, choices, warnings):
    plan = blank.revision(blank.own_plan(**choices)).content
    assert [each for each in plan.warnings if each.endswith("_past_policy")] == warnings


@pytest.mark.parametrize("choices", [{"until": d(28)}, {"until": d(85)}, {"loads": {d(36): "low"}}])
def test_a_plan_names_only_days_that_it_can_cover(blank, choices):
    with blank.refuses("day_out_of_range"):
        blank.own_plan(**choices)
