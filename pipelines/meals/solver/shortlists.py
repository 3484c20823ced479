"""Narrows the pantry to a few foods for each course, so that the programs stay small."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Final

from pipelines.meals.brief import Brief
from pipelines.meals.courses import STYLES_AT, Setting, can_serve, can_stand_in, courses_of
from pipelines.meals.sittings import Seat
from pipelines.records.foods import Food, Style
from pipelines.records.meals import Course

# How many foods a shortlist starts with, in each attempt.
_WIDTHS: Final = (2, 2, 3, 3, 4, 4, 6, 6)
_WIDTH_WHEN_KEEPING: Final = 3  # in the attempts before those, which keep to an earlier plan


@dataclass(frozen=True)
class Slot:
    """A course, and the shortlist from which at most one food will fill it."""

    course: Course
    foods: dict[Food, float]  # with the cost of each
    is_required: bool
    is_pinned: bool = False


@dataclass(frozen=True)
class Outline:
    """One meal before its foods are chosen: a style, and a shortlist for each of its courses."""

    seat: Seat
    style: Style
    slots: list[Slot]


def outlined_days(brief: Brief) -> Iterator[list[Outline]]:
    """First the earlier plan's own foods, then its styles, and then ever longer shortlists."""
    styles = {seat: _styles(brief, seat) for seat in brief.seats}
    if not all(styles.values()):
        return
    if brief.kept:
        for is_kept in (True, False):
            yield [
                _outline(brief, seat, styles[seat][0], _WIDTH_WHEN_KEEPING, is_kept=is_kept)
                for seat in brief.seats
            ]
    for attempt, width in enumerate(_WIDTHS):
        again = replace(brief, attempt=attempt)
        yield [
            _outline(again, seat, _in_turn(seat, styles[seat], attempt), width) for seat in styles
        ]


def _in_turn(seat: Seat, styles: list[Style], attempt: int) -> Style:
    """Each attempt has another breakfast, and the last a dinner without rice."""
    if seat.time == "breakfast":
        return styles[attempt % len(styles)]
    return styles[-1] if seat.time == "dinner" and attempt == len(_WIDTHS) - 1 else styles[0]


def _styles(brief: Brief, seat: Seat) -> list[Style]:
    """The styles for which the pantry has every required course and the pins fit, best first."""
    possible = [style for style in STYLES_AT[seat.time] if _is_possible(brief, seat, style)]
    kept = brief.kept.get(seat.sitting)

    def rank(style: Style) -> tuple[bool, float]:
        is_new = kept is None or kept.style != style
        if seat.time != "breakfast":
            return is_new, 0
        staples = _candidates(brief, seat, style, "staple")
        is_liked = any(food.id in brief.pantry.liked for food in staples if style != "rice")
        return is_new, brief.chance(style) - is_liked

    return sorted(possible, key=rank)


def _is_possible(brief: Brief, seat: Seat, style: Style) -> bool:
    required = [course for course, each in courses_of(seat, style).items() if each.cost is None]
    pinned = [pin.course for pin in brief.pins if pin.sitting == seat.sitting]
    return all(_candidates(brief, seat, style, course) for course in required + pinned)


def _candidates(brief: Brief, seat: Seat, style: Style, course: Course) -> list[Food]:
    foods = brief.pantry.foods
    if pinned := _pinned(brief, seat, course):
        return [foods[pinned]] if can_stand_in(foods[pinned], seat.time, style, course) else []
    return [food for food in foods.values() if can_serve(food, seat.time, style, course)]


def _pinned(brief: Brief, seat: Seat, course: Course) -> str | None:
    here = (pin for pin in brief.pins if (pin.sitting, pin.course) == (seat.sitting, course))
    return next((pin.food for pin in here), None)


def _outline(
    brief: Brief, seat: Seat, style: Style, width: int, *, is_kept: bool = False
) -> Outline:
    meal = brief.kept.get(seat.sitting) if is_kept else None
    slots = []
    for course, setting in courses_of(seat, style).items():
        slot = _slot(brief, seat, style, course, setting, width)
        if meal and meal.style == style and not _pinned(brief, seat, course):
            eaten = [item.food for item in meal.items if item.course == course]
            if not eaten:
                continue
            if same := {food: 0.0 for food in slot.foods if food.id in eaten}:
                slot = Slot(course, same, is_required=True)
        if slot.foods:
            slots.append(slot)
    return Outline(seat, style, slots)


def _slot(
    brief: Brief, seat: Seat, style: Style, course: Course, setting: Setting, width: int
) -> Slot:
    costs = {
        food: brief.cost_of(food, seat, course) + (setting.cost or 0)
        for food in _candidates(brief, seat, style, course)
    }
    shortlist = _shortlist(sorted(costs, key=costs.__getitem__), course, width)
    is_pinned = _pinned(brief, seat, course) is not None
    foods = {food: costs[food] for food in shortlist}
    return Slot(course, foods, is_required=setting.cost is None or is_pinned, is_pinned=is_pinned)


def _shortlist(ranked: list[Food], course: Course, width: int) -> list[Food]:
    """The best, and then whatever gives the solver room: other families, the lean and the rich."""
    if course == "soup" or (ranked and ranked[0].role == "kimchi"):
        return ranked[:1]
    if course in ("fruit", "vegetable", "side"):  # each meal needs its own
        return ranked[: width + 1]
    if course not in ("main", "second"):
        return ranked[:width]
    families = {food.family: food for food in reversed(ranked)}
    varied = [food for food in ranked if food is families[food.family]][: width + 1]
    lean = [food for food in ranked if 6 * food.fat_mg < food.protein_mg][: width - 1]
    rich = [food for food in ranked if 2 * food.fat_mg > food.protein_mg][: width - 1]
    return list(dict.fromkeys(chain(varied, lean, rich)))
