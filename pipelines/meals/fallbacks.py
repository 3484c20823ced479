"""What to buy in place of a meal, at a convenience store or eating out.

A fallback is a base, and perhaps a protein and something small from a convenience store. There are
few enough of those to try them all.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from pipelines.frames import Bools, Floats
from pipelines.meals import costs
from pipelines.meals.brief import Brief
from pipelines.meals.nutrients import MEAL_MOST_KCAL, NUTRIENTS, portion_of, total
from pipelines.meals.sittings import Seat
from pipelines.records.foods import Food, FoodRole, Place, Style
from pipelines.records.meals import Portion
from pipelines.records.targets import Macros

# How far each of energy, protein, carbs and fat may be from the meal's: a share, or at least this.
_SHARE: Final = np.array([0.15, 0.25, 0.35, 0.6])
_AT_LEAST: Final = np.array([50, 7, 15, 10])


@dataclass(frozen=True)
class _Part:
    """One of a fallback's three purchases. The default is to buy nothing."""

    portions: tuple[Portion, ...] = ()
    family: str = ""
    cost: float = 0
    styles: tuple[Style, ...] = ("rice", "snack")  # taking nothing more goes with anything


def fallback(
    brief: Brief, seat: Seat, place: Place, meal: Macros, bought: set[str]
) -> tuple[Portion, ...]:
    """Empty if nothing is near enough. `bought` are the foods of the day's other fallbacks."""
    bases = _bases(brief, seat, place, bought)
    if not bases:
        return ()
    proteins = _sold(brief, seat, "convenience_store", "protein", "light_protein")
    small = _sold(brief, seat, "convenience_store", "drink", "fruit", "light_protein")
    if place == "eating_out" and not seat.is_snack:
        small = []  # one thing from a shop after a restaurant is advice enough
    extra = costs.EXTRA_PURCHASE[place]
    second = [_Part(), *_parts(brief, seat, proteins, extra, bought)]
    third = [_Part(), *_parts(brief, seat, small, extra, bought)]
    return _best_of(bases, second, third, meal)


def _best_of(
    bases: list[_Part], second: list[_Part], third: list[_Part], meal: Macros
) -> tuple[Portion, ...]:
    """Scores every way of taking one from each list, as an array with an axis for each."""
    aim = np.array([getattr(meal, each) for each in NUTRIENTS])
    amounts = _crossed(*(_amounts(parts) for parts in (bases, second, third)))
    distance = np.abs(amounts - aim) / np.maximum(_SHARE * aim, _AT_LEAST)
    own_costs = _crossed(*(np.array([e.cost for e in parts]) for parts in (bases, second, third)))
    fits = (distance.max(axis=-1) <= 1) & (amounts[..., 0] <= MEAL_MOST_KCAL)
    fits &= _go_with(bases, second)[:, :, None] & _go_with(bases, third)[:, None, :]
    fits &= _differ(second, third)
    fits[:, 0, 0] &= ~_is_rice(bases)  # nobody eats it with nothing
    if not fits.any():
        return ()
    scores = np.where(fits, own_costs + (distance**2).sum(axis=-1), np.inf)
    base, protein, other = np.unravel_index(scores.argmin(), scores.shape)
    return (*bases[base].portions, *second[protein].portions, *third[other].portions)


def _bases(brief: Brief, seat: Seat, place: Place, bought: set[str]) -> list[_Part]:
    dishes = _sold(brief, seat, place, "dish")
    staples = _sold(brief, seat, place, "staple")
    if place == "convenience_store":
        plain = [food for food in staples if "bowl" not in food.styles]
        plain += _sold(brief, seat, place, "fruit") if seat.is_snack else []
        whole = _parts(brief, seat, dishes, 0, bought)
        return whole + _parts(brief, seat, plain, costs.NO_DISH, bought)
    alone = [food for food in dishes if "rice" not in food.styles]
    with_rice = [food for food in dishes if "rice" in food.styles]
    rice = _parts(brief, seat, [food for food in staples if "rice" in food.styles], 0, set())
    return _parts(brief, seat, alone, 0, bought) + [
        replace(dish, portions=dish.portions + bowl.portions)
        for dish in _parts(brief, seat, with_rice, 0, bought)
        for bowl in rice
    ]


def _sold(brief: Brief, seat: Seat, place: Place, *roles: FoodRole) -> list[Food]:
    foods = brief.pantry.foods.values()
    return [f for f in foods if f.role in roles and place in f.places and seat.time in f.times]


def _parts(
    brief: Brief, seat: Seat, foods: Iterable[Food], cost: float, bought: set[str]
) -> list[_Part]:
    parts = []
    for food in foods:
        own_cost = cost + costs.FALLBACK_CHANCE * brief.chance(food.id, seat.sitting, "out")
        occasional_cost = 0 if food.is_everyday else costs.OCCASIONAL_PURCHASE
        own_cost += costs.REPEAT * (food.id in bought) + occasional_cost
        parts += [
            _Part((portion_of(food, grams),), food.family, own_cost, food.styles)
            for grams in food.portions_g
            if _can_be_bought(food, grams, seat)
        ]
    return parts


def _can_be_bought(food: Food, grams: int, seat: Seat) -> bool:
    """Nobody sells half a pack. Some of a bowl can be left, and half a roll can be a snack."""
    if food.family == "rice" or food.unit == "soup_bowl":
        return True
    is_half_a_dish = food.role == "dish" and grams < food.unit_g
    return grams % food.unit_g == 0 or (is_half_a_dish and seat.is_snack)


def _amounts(parts: list[_Part]) -> Floats:
    totals = (total(part.portions) for part in parts)
    return np.array([[getattr(one, each) for each in NUTRIENTS] for one in totals], float)


def _crossed(*each: Floats) -> Floats:
    """The sum for every way of taking one from each of three lists."""
    first, second, third = each
    return first[:, None, None] + second[None, :, None] + third[None, None, :]


def _go_with(bases: list[_Part], extras: list[_Part]) -> Bools:
    """Not more of the same. Plain rice takes a side dish, and anything else takes a snack."""
    is_rice = _is_rice(bases)[:, None]
    is_side = np.array(["rice" in extra.styles for extra in extras])
    is_snack = np.array(["snack" in extra.styles for extra in extras])
    return _differ(bases, extras) & np.where(is_rice, is_side, is_snack)


def _is_rice(parts: list[_Part]) -> Bools:
    return np.array([part.family == "rice" for part in parts])


def _differ(first: list[_Part], second: list[_Part]) -> Bools:
    return np.array([[not a.family or a.family != b.family for b in second] for a in first])
