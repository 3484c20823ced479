"""A plan's meals, with their swaps and fallbacks. The same inputs give the same plan."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low

from msgspec import structs

from pipelines.meals.brief import Brief
from pipelines.meals.diets.allergens import Allergies
from pipelines.meals.diets.pantry import unmatched_exclusions
from pipelines.meals.fallbacks import fallback
from pipelines.meals.nutrients import total
from pipelines.meals.solver.attempts import obstacle_to, solve
from pipelines.meals.swaps import swaps_for
from pipelines.records.authority import MealConstraints, Profile
from pipelines.records.event import digest_of
from pipelines.records.foods import Catalog
from pipelines.records.meals import FoodChoices, Meal, MealPlan, Obstacle
from pipelines.records.targets import Targets
from pipelines.records.units import LOADS, Load


def plan_meals(
    catalog: Catalog,
    constraints: MealConstraints,
    targets: Targets,
    choices: FoodChoices,
    *,
    profile: Profile,
    earlier: MealPlan | None = None,
) -> MealPlan:
    """The foods of `earlier` stay as far as they can, if its constraints are still the same."""
    plan = MealPlan(
        catalog=catalog.digest,
        constraints=digest_of(constraints),
        choices=choices,
        language=profile.language,
    )
    if unmatched := Allergies.of(constraints.allergies).unmatched:
        return structs.replace(plan, obstacle=Obstacle(cause="allergy_unmatched", words=unmatched))
    aims = {each.load: each.average for each in targets.standing}
    brief = Brief(catalog.foods, constraints, choices, aims, seed=profile.key)
    plan = structs.replace(
        plan,
        aims=aims,
        choices=structs.replace(choices, pins=brief.pins),
        usual=LOADS[median_low(LOADS.index(day.load) for day in targets.days)],
        unmatched_exclusions=unmatched_exclusions(catalog.foods, constraints),
    )
    return _with_meals(plan, brief, earlier)


def _with_meals(plan: MealPlan, brief: Brief, earlier: MealPlan | None) -> MealPlan:
    """The plan with meals that answer the brief, or else with the obstacle to them."""
    if earlier and earlier.constraints == plan.constraints:
        is_new_round = earlier.choices.round != plan.choices.round
        brief = replace(brief, earlier=earlier.meals, wants_new_foods=is_new_round)
    meals = list(earlier.meals) if earlier and _still_stands(earlier, plan, brief) else solve(brief)
    if not meals:
        return structs.replace(plan, obstacle=obstacle_to(brief))
    # What else could be eaten does not depend on what was eaten before.
    served = tuple(_with_alternatives(replace(brief, earlier=()), meals, plan.usual))
    labels = {each: brief.pantry.foods[each].label for meal in served for each in _named_in(meal)}
    return structs.replace(plan, meals=served, labels=labels)


def _still_stands(earlier: MealPlan, wanted: MealPlan, brief: Brief) -> bool:
    """Whether its meals answer the same question, and so need no solving."""
    choices = wanted.choices
    eaten = {
        (meal.sitting, item.course, item.food) for meal in earlier.meals for item in meal.items
    }
    return (
        (earlier.catalog, earlier.constraints) == (wanted.catalog, wanted.constraints)
        and (earlier.aims, earlier.choices.round) == (wanted.aims, choices.round)
        and all((pin.sitting, pin.course, pin.food) in eaten for pin in choices.pins)
        and all(food in brief.pantry.foods for _, _, food in eaten)
    )


def _with_alternatives(brief: Brief, meals: list[Meal], usual: Load) -> Iterator[Meal]:
    eaten = {item.food for meal in meals for item in meal.items}
    bought: set[str] = set()
    for seat, meal in zip(brief.seats, meals, strict=True):
        items = tuple(
            structs.replace(item, swaps=swaps_for(brief, seat, meal.style, item, usual, eaten))
            for item in meal.items
        )
        size = total(meal.portions(usual))
        in_store = fallback(brief, seat, "convenience_store", size, bought)
        bought |= {each.food for each in in_store}
        out = fallback(brief, seat, "eating_out", size, bought)
        bought |= {each.food for each in out}
        yield structs.replace(meal, items=items, convenience_store=in_store, eating_out=out)


def _named_in(meal: Meal) -> list[str]:
    others = [swap for item in meal.items for swap in item.swaps]
    others += [*meal.convenience_store, *meal.eating_out]
    return [item.food for item in meal.items] + [portion.food for portion in others]
