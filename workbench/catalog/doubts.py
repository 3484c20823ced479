"""What looks wrong in a food but might be right, and so is put to whoever approves it."""

from collections.abc import Iterator
from typing import Final

from pipelines.meals.diets.allergens import allergens_in_name
from pipelines.records.findings import Finding, finding
from pipelines.records.foods import DIETS, Allergen, Diet, Food
from pipelines.records.targets import energy_of

# Fibre makes honest figures differ a little, so only a miss of both sizes counts.
_FAR_KCAL: Final = 20
_FAR_PCT: Final = 20
_NEEDS_DIET: Final[dict[Diet, tuple[Allergen, ...]]] = {
    "vegetarian": ("egg", "milk"),
    "pescatarian": ("fish", "mackerel", "crab", "shrimp", "squid", "molluscs"),
    "meat": ("pork", "chicken", "beef"),
}


def doubts_about(food: Food, before: Food | None = None) -> Iterator[Finding]:
    """`before` is its row in the catalog that is in force."""
    from_macros = round(energy_of(food.protein_mg, food.carbs_mg, food.fat_mg) / 1_000)
    miss = abs(food.energy_kcal - from_macros)
    if miss > _FAR_KCAL and 100 * miss > _FAR_PCT * food.energy_kcal:
        yield finding("food_energy_far", food=food.id, stated=food.energy_kcal, summed=from_macros)
    if food.allergens is None:
        return
    named = allergens_in_name(food.name_ko)
    if missing := tuple(each for each in named if each not in food.allergens):
        yield finding("food_allergen_unlisted", food=food.id, allergens=missing)
    had = before.allergens if before and before.allergens else ()
    if removed := tuple(each for each in had if each not in (*food.allergens, *missing)):
        yield finding("food_allergen_removed", food=food.id, allergens=removed)
    laxer = DIETS[DIETS.index(food.diet) + 1 :]
    forbidden = [each for diet in laxer for each in _NEEDS_DIET[diet]]
    if present := tuple(each for each in food.allergens if each in forbidden):
        yield finding("food_diet_contradicted", food=food.id, diet=food.diet, allergens=present)
