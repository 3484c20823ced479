"""What portions add up to, and how near to a target that must be."""

from collections.abc import Iterable
from typing import Final, Literal, get_args

from msgspec import structs

from pipelines.records.foods import Food
from pipelines.records.meals import Portion
from pipelines.records.targets import Macros

Nutrient = Literal["energy_kcal", "protein_g", "carbs_g", "fat_g"]
NUTRIENTS: Final[tuple[Nutrient, ...]] = get_args(Nutrient)

MEAL_MOST_KCAL: Final = 1_300
ENERGY_TOLERANCE_PCT: Final = 3
MACRO_TOLERANCE_PCT: Final = 5
MACRO_TOLERANCE_G: Final = 5


def portion_of(food: Food, grams: int) -> Portion:
    return Portion(food=food.id, grams=grams, **structs.asdict(food.macros_in(grams)))


def tolerance(target: Macros, nutrient: Nutrient) -> int:
    amount: int = getattr(target, nutrient)
    if nutrient == "energy_kcal":
        return amount * ENERGY_TOLERANCE_PCT // 100
    return max(MACRO_TOLERANCE_G, amount * MACRO_TOLERANCE_PCT // 100)


def total(portions: Iterable[Macros]) -> Macros:
    listed = list(portions)
    return Macros(**{each: sum(getattr(one, each) for one in listed) for each in NUTRIENTS})


def is_within_tolerance(day: Macros, target: Macros) -> bool:
    return all(
        abs(getattr(day, each) - getattr(target, each)) <= tolerance(target, each)
        for each in NUTRIENTS
    )
