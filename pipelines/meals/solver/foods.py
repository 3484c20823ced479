"""The first of two programs: which foods, supposing that any amount of each could be served."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from pipelines.meals import costs
from pipelines.meals.brief import Brief
from pipelines.meals.courses import CARB_ROLES, MOST_ITEMS, SHARED_FAMILIES, SWING
from pipelines.meals.nutrients import NUTRIENTS
from pipelines.meals.sittings import Seat
from pipelines.meals.solver.balance import Amounts, no_amounts, require_balance
from pipelines.meals.solver.integer_program import IntegerProgram, Sum
from pipelines.meals.solver.shortlists import Outline
from pipelines.records.foods import Food, Style
from pipelines.records.meals import Course
from pipelines.records.units import LOADS

_LEEWAY: Final = 0.6  # the rest of each tolerance is left for rounding to real portions
_LEEWAY_IN_STEPS: Final = 0.8
_GOOD_ENOUGH: Final = 6  # above the least cost, on the scale of `costs`
_MEALS_A_FAMILY: Final = 2  # at most, in one day


@dataclass(frozen=True)
class Menu:
    """One meal's foods, before their portions are known."""

    seat: Seat
    style: Style
    foods: dict[Course, Food]


@dataclass(frozen=True)
class _Option:
    outline: Outline
    course: Course
    food: Food
    is_pinned: bool
    chosen: int  # its variable


def choose_foods(outlines: list[Outline], brief: Brief, *, in_steps: bool) -> list[Menu] | None:
    """`in_steps` serves carbs in real portions, which is slower, and which small targets need."""
    program = IntegerProgram()
    meals = {outline.seat: no_amounts() for outline in outlines}
    options = []
    for outline in outlines:
        here = _offer(program, outline)
        for option in here:
            _serve(program, option, meals[outline.seat], in_steps=in_steps)
        _require_a_meal(program, outline, here)
        options += here
    _require_variety(program, options, is_meatless=not brief.pantry.has_meat_or_fish)
    _require_one_pot(program, options)
    require_balance(program, meals, brief.targets, leeway=_LEEWAY_IN_STEPS if in_steps else _LEEWAY)
    if (values := program.solve(within=_GOOD_ENOUGH)) is None:
        return None
    chosen = [each for each in options if values[each.chosen] > 0.5]
    return [_menu(outline, chosen) for outline in outlines]


def _menu(outline: Outline, chosen: list[_Option]) -> Menu:
    foods = {each.course: each.food for each in chosen if each.outline is outline}
    return Menu(outline.seat, outline.style, foods)


def _offer(program: IntegerProgram, outline: Outline) -> list[_Option]:
    options = []
    for slot in outline.slots:
        rivals = [
            _Option(outline, slot.course, food, slot.is_pinned, program.choice(cost))
            for food, cost in slot.foods.items()
        ]
        program.require(_count(rivals), least=slot.is_required, most=1)
        options += rivals
    return options


def _serve(program: IntegerProgram, option: _Option, amounts: Amounts, *, in_steps: bool) -> None:
    """Adds the food to its meal's amounts: its least portion if it is chosen, and steps more."""
    food = option.food
    most_steps = len(food.portions_g) - 1
    if food.role in CARB_ROLES:
        steps = {load: program.amount(is_whole=in_steps) for load in LOADS}
        for larger, smaller in pairwise(steps.values()):
            program.require([(larger, 1), (smaller, -1)], least=0)
        swing: Sum = [(steps["high"], food.step_g), (steps["low"], -SWING * food.step_g)]
        program.require(swing, most=(SWING - 1) * food.least_g)
    else:
        steps = dict.fromkeys(LOADS, program.amount(costs.HEAP_CHOSEN / max(most_steps, 1)))
    program.require([(option.chosen, most_steps), (steps["high"], -1)], least=0)
    least = _unrounded_nutrients(food, food.least_g)
    step = _unrounded_nutrients(food, food.step_g)
    for load, variable in steps.items():
        for nutrient, in_least, in_step in zip(NUTRIENTS, least, step, strict=True):
            amounts[load, nutrient] += [(option.chosen, in_least), (variable, in_step)]


def _unrounded_nutrients(food: Food, grams: int) -> list[float]:
    in_100_g = (food.energy_kcal, food.protein_mg / 1e3, food.carbs_mg / 1e3, food.fat_mg / 1e3)
    return [amount * grams / 100 for amount in in_100_g]


def _require_a_meal(program: IntegerProgram, outline: Outline, options: list[_Option]) -> None:
    program.require(_count(options), most=MOST_ITEMS[outline.style])
    if outline.style == "snack":
        program.require(_count([e for e in options if e.food.role in CARB_ROLES]), least=1)
        if proteins := [each for each in options if each.course in ("main", "drink")]:
            program.require(_count(proteins), least=1)
    for relatives in _grouped(options, lambda each: each.food.family):
        # Nor mushrooms beside a dish that is half mushrooms.
        family = relatives[0].food.family
        made_with = [e for e in options if family in e.food.keywords and e not in relatives]
        _at_most(program, 1, relatives + made_with)


def _require_variety(program: IntegerProgram, options: list[_Option], *, is_meatless: bool) -> None:
    """What an operator has pinned may repeat as often as they have pinned it."""
    varied = [each for each in options if each.food.family not in SHARED_FAMILIES]
    for same in _grouped(varied, lambda each: each.food.id):
        _at_most(program, 2 if same[0].food.role in ("drink", "staple") else 1, same)
    for relatives in _grouped(varied, lambda each: each.food.family):
        is_rationed = relatives[0].food.family == "egg" and not is_meatless
        _at_most(program, 1 if is_rationed else _MEALS_A_FAMILY, relatives)
    mains = [e for e in varied if e.course == "main" and e.outline.seat.time in ("lunch", "dinner")]
    for relatives in _grouped(mains, lambda each: each.food.family):
        _at_most(program, 1, relatives)
    _at_most(program, 1, [each for each in varied if each.food.unit == "can"])


def _require_one_pot(program: IntegerProgram, options: list[_Option]) -> None:
    rice = [each for each in options if each.food.family == "rice"]
    if any(each.is_pinned for each in rice):
        return
    pots = []
    for same in _grouped(rice, lambda each: each.food.id):
        pots.append((pot := program.choice(), 1.0))
        for option in same:
            program.require([(pot, 1), (option.chosen, -1)], least=0)
    program.require(pots, most=1)


def _grouped(options: list[_Option], key: Callable[[_Option], str]) -> Iterable[list[_Option]]:
    groups = defaultdict(list)
    for option in options:
        groups[key(option)].append(option)
    return groups.values()


def _at_most(program: IntegerProgram, count: int, options: list[_Option]) -> None:
    count = max(count, sum(each.is_pinned for each in options))
    if len(options) > count:
        program.require(_count(options), most=count)


def _count(options: list[_Option]) -> Sum:
    return [(option.chosen, 1) for option in options]
