"""What a week of a plan's meals comes to."""

from collections import Counter
from collections.abc import Iterable
from math import ceil

from pipelines.records.foods import FOOD_ROLES
from pipelines.records.meals import MealPlan
from pipelines.records.units import Load


def shopping_list(plan: MealPlan, week: Iterable[Load]) -> dict[str, int]:
    """Grams of each food for these days, up to whole units, with like foods together."""
    grams: Counter[str] = Counter()
    for load in week:
        for meal in plan.meals:
            for portion in meal.portions(load):
                grams[portion.food] += portion.grams
    ordered = sorted(grams, key=lambda food: FOOD_ROLES.index(plan.labels[food].role))
    units = {food: plan.labels[food].unit_g for food in ordered}
    return {food: unit_g * ceil(grams[food] / unit_g) for food, unit_g in units.items()}
