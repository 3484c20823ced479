"""Meal plans straight from the pipeline, for customers described in a line."""

import random
from datetime import time
from functools import cache

from msgspec import structs

from pipelines.meals.planning import plan_meals
from pipelines.records.authority import MealConstraints, Profile
from pipelines.records.meals import FoodChoices
from pipelines.records.targets import DayTarget, StandingTarget, Targets
from tests.support.builders import d
from workbench.catalog.sheet import starter_catalog

WEEK = ("high", "medium", "low", "high", "medium", "low", "low")
ALLERGIES = (
    *("알류", "우유", "메밀", "땅콩", "대두", "밀", "고등어", "게", "새우", "돼지고기", "복숭아"),
    *("토마토", "아황산류", "호두", "닭고기", "쇠고기", "오징어", "조개류", "잣"),
    *("참깨", "들깨", "아몬드", "캐슈너트", "생선"),
)


@cache
def foods():
    return {food.id: food for food in starter_catalog().foods}


def cycled(energy_kcal, protein_g, fat_g):
    """The default cycle over `WEEK`, narrowed where a low day would fall under 1,200 kcal."""

    def day(carbs_g):
        energy = 4 * protein_g + 4 * carbs_g + 9 * fat_g
        return {"energy_kcal": energy, "protein_g": protein_g, "carbs_g": carbs_g, "fat_g": fat_g}

    carbs_g = round((energy_kcal - 4 * protein_g - 9 * fat_g) / 4)
    for spread in (20, 15, 10, 5, 0):
        weights = {"high": 100 + spread, "medium": 100, "low": 100 - spread}
        share = 7 * carbs_g / sum(weights[load] for load in WEEK)
        by_load = {load: day(round(share * weight)) for load, weight in weights.items()}
        if by_load["low"]["energy_kcal"] >= 1_200:
            break
    return Targets(
        **day(carbs_g),
        days=tuple(DayTarget(day=d(n), load=e, **by_load[e]) for n, e in enumerate(WEEK, 1)),
        standing=tuple(StandingTarget(load=load, **each) for load, each in by_load.items()),
    )


def constraints(**changes):
    ordinary = {"count": 4, "allergies": (), "exclusions": (), "preferences": ()}
    return MealConstraints(**ordinary | {"budget": "standard", "cooking": "full"} | changes)


def planned(targets=None, *, key="c001", choices=None, earlier=None, catalog=None, **changes):
    """For a man on 2,300 kcal who cooks and eats four times a day, unless told otherwise."""
    profile = Profile(
        key=key, name="", language="ko", sex="male", birth_year=1993, height_mm=0, weight_g=0
    )
    return plan_meals(
        catalog or starter_catalog(),
        constraints(**changes),
        targets or cycled(2_300, 150, 60),
        choices or FoodChoices(),
        profile=profile,
        earlier=earlier,
    )


def ordinary_customer(number):
    """Targets and constraints. Budget, cooking and the number of allergies go round in turn."""
    draw = random.Random(number)
    energy_kcal = draw.randrange(1_200, 3_801, 50)
    weight_kg = min(105, max(45, energy_kcal / draw.uniform(24, 38)))
    protein_g = round(weight_kg * draw.uniform(1.6, 2.2))
    fat_g = round(max(0.6 * weight_kg, energy_kcal * draw.uniform(0.2, 0.3) / 9))
    targets = cycled(energy_kcal, protein_g, fat_g)
    high_kcal = targets.standing[0].energy_kcal
    counts = [n for n in range(2, 7) if high_kcal / n <= 1_150 and energy_kcal / n >= 250]
    return targets, constraints(
        count=draw.choice(counts),
        budget=("low", "standard", "high")[number % 3],
        cooking=("none", "microwave", "full")[number // 3 % 3],
        allergies=tuple(draw.sample(ALLERGIES, number % 4)),
        training_time=draw.choice([None, time(7), time(12), time(19), time(21)]),
    )


def ordinary_plan(number):
    targets, wanted = ordinary_customer(number)
    return targets, wanted, planned(targets, key=f"c{number}", **structs.asdict(wanted))


def eaten(plan):
    return [item.food for meal in plan.meals for item in meal.items]


def offered(plan):
    """Every food that a plan names, found without its own list of labels."""
    others = [swap for meal in plan.meals for item in meal.items for swap in item.swaps]
    others += [each for meal in plan.meals for each in (*meal.convenience_store, *meal.eating_out)]
    return [foods()[each] for each in {*eaten(plan), *(portion.food for portion in others)}]
