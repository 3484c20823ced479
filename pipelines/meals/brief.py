"""All that a day's meals are made from, and how much each food is wanted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from pipelines.meals import costs
from pipelines.meals.courses import SHARED_FAMILIES, STYLES_AT, can_stand_in
from pipelines.meals.diets.pantry import Pantry, pantry_for
from pipelines.meals.sittings import Seat, seats
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import Food
from pipelines.records.meals import Course, FoodChoices, Meal, Pin, Sitting
from pipelines.records.targets import Macros
from pipelines.records.units import Load


@dataclass(frozen=True)
class Brief:
    foods: Sequence[Food]
    constraints: MealConstraints
    choices: FoodChoices
    targets: Mapping[Load, Macros]
    seed: str  # so that two customers with the same targets do not get the same meals
    earlier: tuple[Meal, ...] = ()  # the meals of the plan before
    wants_new_foods: bool = False  # in place of those, which are otherwise kept
    attempt: int = 0  # each draws its chances anew

    @cached_property
    def pantry(self) -> Pantry:
        return pantry_for(self.foods, self.constraints, self.choices.bans)

    @cached_property
    def seats(self) -> list[Seat]:
        return seats(self.constraints.count, self.constraints.training_time)

    @cached_property
    def pins(self) -> tuple[Pin, ...]:
        """Those that can still hold. No pin outlasts an allergy, a ban or its meal."""
        times = {seat.sitting: seat.time for seat in self.seats}
        return tuple(
            pin
            for pin in self.choices.pins
            if (food := self.pantry.foods.get(pin.food))
            and (time := times.get(pin.sitting))
            and any(can_stand_in(food, time, style, pin.course) for style in STYLES_AT[time])
        )

    @cached_property
    def kept(self) -> dict[Sitting, Meal]:
        return {} if self.wants_new_foods else {meal.sitting: meal for meal in self.earlier}

    def kept_grams(self, sitting: Sitting, food: Food) -> int | None:
        items = self.kept[sitting].items if sitting in self.kept else ()
        return next((each.portions["medium"].grams for each in items if each.food == food.id), None)

    def cost_of(self, food: Food, seat: Seat, course: Course) -> float:
        """How little the food is wanted in this place, by the weights in `costs`."""
        is_shared = food.family in SHARED_FAMILIES
        cost = costs.CHANCE * self.chance(food.id, "" if is_shared else seat.sitting)
        if food.id in self.pantry.liked:
            cost += costs.LIKED
        elif not food.is_everyday:
            cost += costs.OCCASIONAL
        if self.wants_new_foods:
            cost += costs.TIRED_OF * (food.id in self._eaten_foods)
        else:
            cost += costs.KEPT * ((seat.sitting, course, food.id) in self._eaten)
        return cost + self._cost_in_course(food, seat, course)

    def _cost_in_course(self, food: Food, seat: Seat, course: Course) -> float:
        if course == "side" and food.role != "kimchi":
            return costs.NOT_KIMCHI
        is_centrepiece = course == "main" and seat.time in ("lunch", "dinner")
        if not (is_centrepiece or food.family == "rice"):
            return 0
        is_bought = food.cooking == "none" and self.constraints.cooking != "none"
        return costs.READY_MADE * is_bought + costs.MEATLESS_MAIN * (food.role == "light_protein")

    def chance(self, *about: str) -> float:
        """From 0 to 1, and the same in every process."""
        text = "\n".join([self.seed, str(self.choices.round), str(self.attempt), *about])
        return int.from_bytes(sha256(text.encode()).digest()[:2]) / 2**16

    @cached_property
    def _eaten(self) -> set[tuple[Sitting, Course, str]]:
        return {(m.sitting, item.course, item.food) for m in self.earlier for item in m.items}

    @cached_property
    def _eaten_foods(self) -> set[str]:
        return {food for _, _, food in self._eaten}
