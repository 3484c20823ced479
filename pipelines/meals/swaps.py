"""Foods that can stand in for a meal's staple or its main protein."""

from typing import Final

from pipelines.meals.brief import Brief
from pipelines.meals.courses import SWAPPED, can_stand_in
from pipelines.meals.nutrients import portion_of
from pipelines.meals.sittings import Seat
from pipelines.records.foods import Food, Style
from pipelines.records.meals import Item, Portion
from pipelines.records.units import Load

SWAPS_AN_ITEM: Final = 2
_WITHIN: Final = 0.2  # of the energy, and of the nutrient that the food is there for
_WITHIN_KCAL: Final = 40
_WITHIN_G: Final = 4


def swaps_for(
    brief: Brief, seat: Seat, style: Style, item: Item, usual: Load, eaten: set[str]
) -> tuple[Portion, ...]:
    """The likeliest from each of two families. `eaten` are the foods that the day has already."""
    if item.course not in SWAPPED:
        return ()
    own = brief.pantry.foods[item.food]
    best: dict[str, Portion] = {}
    others = [
        food
        for food in brief.pantry.foods.values()
        if food.id not in eaten and can_stand_in(food, seat.time, style, item.course)
    ]
    # A swap is for variety, so one from the same family comes last.
    others.sort(
        key=lambda food: (food.family == own.family, brief.cost_of(food, seat, item.course))
    )
    for food in others:
        if food.family not in best and (portion := _equivalent(food, item, usual)):
            best[food.family] = portion
        if len(best) == SWAPS_AN_ITEM:
            break
    return tuple(best.values())


def _equivalent(food: Food, item: Item, usual: Load) -> Portion | None:
    nutrient = "carbs_g" if item.course == "staple" else "protein_g"
    own = item.portions[usual]
    own_g: int = getattr(own, nutrient)

    def distance(portion: Portion) -> float:
        """At most 1 for a portion that will do."""
        grams: float = abs(getattr(portion, nutrient) - own_g) / max(_WITHIN * own_g, _WITHIN_G)
        kcal = abs(portion.energy_kcal - own.energy_kcal)
        return max(grams, kcal / max(_WITHIN * own.energy_kcal, _WITHIN_KCAL))

    nearest = min((portion_of(food, grams) for grams in food.portions_g), key=distance)
    return nearest if distance(nearest) <= 1 else None
