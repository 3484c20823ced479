"""A suggested baseline is expenditure plus the goal, and is always fit to register."""

from itertools import product

import pytest
from msgspec import structs

from pipelines.candidates.baseline import BodyData, suggest_baseline
from pipelines.candidates.chosen import StatedWeek, solve_baselines
from pipelines.candidates.policy import SHIPPED

MAN = BodyData(
    sex="male",
    age=33,
    height_mm=1760,
    registered_weight_g=78_000,
    activity="moderate",
    goal_low_bp=-75,
    goal_high_bp=-50,
)


def test_it_starts_from_mifflin_st_jeor():
    suggestion = suggest_baseline(MAN, SHIPPED)
    assert suggestion.expenditure_kcal == round((10 * 78 + 6.25 * 176 - 5 * 33 + 5) * 1.6) == 2752
    assert suggestion.energy_kcal == 2200  # 2,752 − 0.625% × 78 kg × 7,700 / 7, to the nearest 50
    assert suggestion.protein_g == 140  # 1.8 g/kg, to the nearest 5


@pytest.mark.parametrize(
    ("activity", "factor"),
    [("sedentary", 1.3), ("light", 1.45), ("moderate", 1.6), ("high", 1.75)],
)
def test_activity_multiplies_the_resting_rate_which_is_lower_for_a_woman(activity, factor):
    woman = structs.replace(MAN, sex="female", activity=activity)
    resting_kcal = 10 * 78 + 6.25 * 176 - 5 * 33 - 161
    assert suggest_baseline(woman, SHIPPED).expenditure_kcal == round(resting_kcal * factor)


def test_fat_is_a_quarter_of_energy_or_else_the_policys_least():
    def fat_g(energy_kcal):
        holding = structs.replace(MAN, estimated_kcal=energy_kcal, goal_low_bp=0, goal_high_bp=0)
        return suggest_baseline(holding, SHIPPED).fat_g

    assert fat_g(3600) == 3600 / 4 / 9
    assert fat_g(5400) == 152  # 150 is a tie, which goes up
    assert fat_g(4500) == 124  # the exact amount next to 125
    assert fat_g(1500) == 48  # not 42: 0.6 × 78 is 46.8, and 48 makes the sum exact


def test_protein_goes_to_the_nearest_five_grams():
    bodies = [structs.replace(MAN, registered_weight_g=g) for g in (79_160, 79_170)]
    # 1.8 g/kg is 142.49 and 142.51.
    assert [suggest_baseline(each, SHIPPED).protein_g for each in bodies] == [140, 145]


def test_their_own_history_replaces_the_formula_and_the_deficit_stays_in_policy():
    suggestion = suggest_baseline(
        structs.replace(MAN, estimated_kcal=2300, goal_low_bp=-100, goal_high_bp=-100), SHIPPED
    )
    assert suggestion.energy_kcal == 1650  # not 2,300 − 858: 70% is 1,610, and then up to 50


def test_it_is_within_the_absolute_bounds_for_small_and_large_bodies():
    bodies = [
        structs.replace(
            MAN,
            sex=sex,
            height_mm=height_mm,
            registered_weight_g=weight_g,
            age=70,
            activity="sedentary",
        )
        for sex, height_mm, weight_g in product(("female", "male"), (1450, 2000), (42_000, 180_000))
    ]
    weeks = []
    for body in bodies:
        each = suggest_baseline(body, SHIPPED)
        size = {
            "sex": body.sex,
            "height_mm": body.height_mm,
            "registered_weight_g": body.registered_weight_g,
        }
        weeks.append(
            StatedWeek(
                energy_kcal=each.energy_kcal,
                protein_g=each.protein_g,
                present_fat_g=each.fat_g,
                **size,
            )
        )
    assert [solved.broken for solved in solve_baselines(weeks)] == [[]] * 8
