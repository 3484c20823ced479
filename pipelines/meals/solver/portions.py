"""The second of two programs: how much of each food, in portions that people can measure."""

from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Final

from pipelines.meals import costs
from pipelines.meals.brief import Brief
from pipelines.meals.courses import CARB_ROLES, SWING
from pipelines.meals.nutrients import NUTRIENTS, portion_of
from pipelines.meals.solver.balance import Amounts, no_amounts, require_balance
from pipelines.meals.solver.foods import Menu
from pipelines.meals.solver.integer_program import IntegerProgram, Sum, times
from pipelines.records.foods import Food
from pipelines.records.meals import Course, Item, Meal
from pipelines.records.units import LOADS, Load

_GOOD_ENOUGH: Final = 5  # above the least cost, on the scale of `costs`
_RICE_APART: Final = 2 / 3  # of a bowl, between two meals of a day


@dataclass(frozen=True)
class _Serving:
    food: Food
    course: Course
    grams: dict[Load, Sum]  # a variable for each portion, of which one is chosen

    def item(self, values: list[float]) -> Item:
        portions = {
            load: portion_of(self.food, next(int(g) for each, g in sizes if values[each] > 0.5))
            for load, sizes in self.grams.items()
        }
        return Item(food=self.food.id, course=self.course, portions=portions)


def choose_portions(menus: list[Menu], brief: Brief) -> list[Meal] | None:
    program = IntegerProgram()
    servings = [[_serve(program, brief, menu, course) for course in menu.foods] for menu in menus]
    meals = {menu.seat: _amounts(served) for menu, served in zip(menus, servings, strict=True)}
    require_balance(program, meals, brief.targets)
    _require_like_bowls(program, [e for served in servings for e in served])
    energy = [term for amounts in meals.values() for term in amounts["medium", "energy_kcal"]]
    aim = brief.targets["medium"].energy_kcal
    program.prefer(energy, near=aim, cost=costs.MISSING_ALL_ENERGY / aim)
    if (values := program.solve(within=_GOOD_ENOUGH)) is None:
        return None
    return [
        Meal(
            sitting=menu.seat.sitting,
            style=menu.style,
            training=menu.seat.training,
            items=tuple(each.item(values) for each in served),
        )
        for menu, served in zip(menus, servings, strict=True)
    ]


def _serve(program: IntegerProgram, brief: Brief, menu: Menu, course: Course) -> _Serving:
    food = menu.foods[course]
    if food.role not in CARB_ROLES:
        usual_g = brief.kept_grams(menu.seat.sitting, food)
        grams = _one_portion(program, {g: _cost(food, g, usual_g) for g in food.portions_g})
        return _Serving(food, course, dict.fromkeys(LOADS, grams))
    by_size = {g: costs.SPOONFUL * _is_a_spoonful(food, g) for g in food.portions_g}
    cycle = {load: _one_portion(program, by_size) for load in LOADS}
    for larger, smaller in pairwise(LOADS):
        program.require([*cycle[larger], *times(-1, cycle[smaller])], least=0)
    program.require([*cycle["high"], *times(-SWING, cycle["low"])], most=0)
    if food.role == "fruit":
        swing = [*cycle["high"], *times(-1, cycle["low"])]
        program.prefer(swing, near=0, cost=costs.FRUIT_CYCLING / food.step_g)
    return _Serving(food, course, cycle)


def _cost(food: Food, grams: int, usual_g: int | None) -> float:
    if usual_g is not None:
        return costs.CHANGED_PORTION * (grams != usual_g)
    heaped = (grams - food.least_g) / max(food.most_g - food.least_g, 1)
    return costs.HEAP_SERVED * heaped**2


def _is_a_spoonful(food: Food, grams: int) -> bool:
    return food.family == "rice" and 2 * grams < food.unit_g


def _one_portion(program: IntegerProgram, by_size: dict[int, float]) -> Sum:
    grams: Sum = [(program.choice(cost), each) for each, cost in by_size.items()]
    program.require([(variable, 1) for variable, _ in grams], least=1, most=1)
    return grams


def _amounts(servings: list[_Serving]) -> Amounts:
    amounts = no_amounts()
    for serving in servings:
        portions = [serving.food.macros_in(grams) for grams in serving.food.portions_g]
        for load, sizes in serving.grams.items():
            for (variable, _), macros in zip(sizes, portions, strict=True):
                for nutrient in NUTRIENTS:
                    amounts[load, nutrient].append((variable, getattr(macros, nutrient)))
    return amounts


def _require_like_bowls(program: IntegerProgram, servings: list[_Serving]) -> None:
    rice = [each for each in servings if each.food.family == "rice"]
    for one, other in permutations(rice, 2):
        for load in LOADS:
            apart = [*one.grams[load], *times(-1, other.grams[load])]
            program.require(apart, most=round(_RICE_APART * one.food.unit_g))
