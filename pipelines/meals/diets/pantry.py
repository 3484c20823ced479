"""The foods that one customer may be offered. Meals, swaps and fallbacks all come from here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from pipelines.meals.diets.allergens import Allergies, folded
from pipelines.meals.diets.tastes import dislikes_of, likes_of
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import COOKING_LEVELS, COSTS, Food

Objection = Literal["allergy", "exclusion", "ban", "budget", "cooking"]


@dataclass(frozen=True)
class Pantry:
    foods: dict[str, Food]  # by id
    liked: frozenset[str]
    refused: dict[str, Objection]  # every other food, with the gravest reason

    @property
    def has_meat_or_fish(self) -> bool:
        return any(food.role == "protein" for food in self.foods.values())


def pantry_for(foods: Iterable[Food], constraints: MealConstraints, bans: Sequence[str]) -> Pantry:
    listed = list(foods)
    allergies = Allergies.of(constraints.allergies)
    dislikes, likes = dislikes_of(constraints, listed), likes_of(constraints, listed)
    banned = [food for food in listed if food.id in bans]

    def objection(food: Food) -> Objection | None:
        if allergies.forbid(food):
            return "allergy"
        if any(each.excludes(food) for each in dislikes):
            return "exclusion"
        if any(is_same_food(food, each) for each in banned):
            return "ban"
        if COSTS.index(food.cost) > COSTS.index(constraints.budget):
            return "budget"
        if COOKING_LEVELS.index(food.cooking) > COOKING_LEVELS.index(constraints.cooking):
            return "cooking"
        return None

    refused = {food.id: reason for food in listed if (reason := objection(food))}
    allowed = {food.id: food for food in listed if food.id not in refused}
    liked = (food.id for food in allowed.values() if any(each.favours(food) for each in likes))
    return Pantry(allowed, frozenset(liked), refused)


def is_same_food(one: Food, other: Food) -> bool:
    """A food has a row for home and another for eating out, with its name or its figures."""

    def origin(food: Food) -> tuple[object, ...]:
        return food.source, food.family, food.energy_kcal, food.protein_mg, food.fat_mg

    return origin(one) == origin(other) or folded(one.name_ko) == folded(other.name_ko)


def unmatched_exclusions(foods: Sequence[Food], constraints: MealConstraints) -> tuple[str, ...]:
    """Those that may have been misread, and so may not have kept out all that they mean."""
    dislikes = dislikes_of(constraints, foods)
    return tuple(each.text for each in dislikes if not each.is_understood(foods))
