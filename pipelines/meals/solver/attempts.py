"""Tries one shortlist after another until meals meet the targets, or says what prevents it."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil
from typing import Final

from msgspec import structs

from pipelines.meals.brief import Brief
from pipelines.meals.nutrients import MEAL_MOST_KCAL, is_within_tolerance, total
from pipelines.meals.solver.foods import choose_foods
from pipelines.meals.solver.portions import choose_portions
from pipelines.meals.solver.shortlists import outlined_days
from pipelines.records.meals import Meal, Obstacle

MEAL_COUNTS: Final = range(2, 7)
_MISSES_BEFORE_STEPS: Final = 2


def solve(brief: Brief) -> list[Meal] | None:
    misses = 0  # attempts whose foods met the targets, but not in real portions
    for outlines in outlined_days(brief):
        if menus := choose_foods(outlines, brief, in_steps=misses >= _MISSES_BEFORE_STEPS):
            meals = choose_portions(menus, brief)
            if meals and _meets_targets(meals, brief):
                return meals
            misses += 1
    return None


def obstacle_to(brief: Brief) -> Obstacle:
    """The first thing whose relaxing, alone, gives a plan."""
    for obstacle, relaxed in _relaxations(replace(brief, earlier=())):
        has_changed = (relaxed.constraints, relaxed.choices) != (brief.constraints, brief.choices)
        if has_changed and solve(relaxed):
            return obstacle
    return Obstacle(cause="targets")


def _meets_targets(meals: list[Meal], brief: Brief) -> bool:
    """In integers, so that nothing rests on the solver's idea of near enough."""
    for load, target in brief.targets.items():
        sizes = [total(meal.portions(load)) for meal in meals]
        if max(each.energy_kcal for each in sizes) > MEAL_MOST_KCAL:
            return False
        if not is_within_tolerance(total(sizes), target):
            return False
    return True


def _relaxations(brief: Brief) -> Iterator[tuple[Obstacle, Brief]]:
    """What is easiest to give up comes first. An allergy is last, and cannot be given up."""

    def choosing(**changes: object) -> Brief:
        return replace(brief, choices=structs.replace(brief.choices, **changes))

    def allowing(**changes: object) -> Brief:
        return replace(brief, constraints=structs.replace(brief.constraints, **changes))

    yield Obstacle(cause="pins"), choosing(pins=())
    yield Obstacle(cause="bans"), choosing(bans=())
    yield Obstacle(cause="budget"), allowing(budget="high")
    yield Obstacle(cause="cooking"), allowing(cooking="full")
    count = brief.constraints.count
    fewest = ceil(brief.targets["high"].energy_kcal / MEAL_MOST_KCAL)
    for other in sorted(MEAL_COUNTS, key=lambda each: abs(each - count)):
        if other >= fewest:
            obstacle = Obstacle(
                cause="too_few_meals" if other > count else "too_many_meals", count=other
            )
            yield obstacle, allowing(count=other)
    yield Obstacle(cause="exclusions"), allowing(exclusions=())
    yield Obstacle(cause="allergies"), allowing(allergies=())
