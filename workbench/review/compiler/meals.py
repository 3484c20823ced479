"""A plan's meals: what they carry over from earlier plans, and how they fit into its message."""

from collections.abc import Callable, Iterator
from typing import Final

from pipelines.history.revisions import Tracked
from pipelines.meals.planning import plan_meals
from pipelines.meals.swaps import SWAPS_AN_ITEM
from pipelines.records.adaptive import Revision
from pipelines.records.findings import Refusal
from pipelines.records.meals import Cause, FoodChoices, MealPlan, Obstacle
from pipelines.records.targets import Targets
from workbench.case import Case
from workbench.wording.meals import MealWords, loads_in
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import fits

# Swaps for each item, and whether there are fallbacks. The first that fits is sent.
_DETAILS: Final = ((SWAPS_AN_ITEM, True), (1, True), (1, False), (0, False))


def meal_plan_for(
    case: Case, targets: Targets, chosen: FoodChoices | None, parent: Tracked | None
) -> MealPlan:
    """With no choices of its own, a plan has those of the plan before it."""
    earlier = list(_earlier_plans(case, parent))
    choices = chosen or (earlier[0].choices if earlier else FoodChoices())
    profile, constraints = case.customer.authority.profile, case.customer.authority.meal_constraints
    if choices.left_out or constraints is None or (catalog := case.practice.catalog) is None:
        missing: Cause = "catalog_missing" if constraints else "constraints_missing"
        obstacle = Obstacle(cause="left_out" if choices.left_out else missing)
        return MealPlan(choices=choices, obstacle=obstacle)
    served = next((plan for plan in earlier if plan.meals), None)
    plan = plan_meals(catalog, constraints, targets, choices, profile=profile, earlier=served)
    if plan.obstacle and parent and chosen not in (None, parent.content.choices.foods):
        _refuse_to_lose_meals(parent.content, plan.obstacle)
    return plan


def message_with_meals(
    case: Case, plan: MealPlan, targets: Targets, write: Callable[[list[list[str]]], str]
) -> tuple[str, tuple[str, ...]]:
    """The message that `write` makes around the meals' paragraphs, and the meals' warnings."""
    constraints = case.customer.authority.meal_constraints
    if constraints is None or not plan.meals:
        return write([]), ("no_meal_plan",)
    words = MealWords(Phrases(plan.language), plan, loads_in(targets))
    for swaps, fallbacks in _DETAILS:
        message = write(words.paragraphs(constraints, swaps=swaps, fallbacks=fallbacks))
        if fits(message):
            break
    unmatched = ("exclusion_unmatched",) if plan.unmatched_exclusions else ()
    return message, unmatched if fallbacks else (*unmatched, "meals_shortened")


def _earlier_plans(case: Case, parent: Tracked | None) -> Iterator[MealPlan]:
    """The revisions that this one comes from, and then those that were put in force."""
    revisions = case.customer.revisions
    lineage = []
    while parent:
        lineage.append(parent)
        parent = revisions.by_id.get(parent.content.parent or "")
    lineage += [each for each in reversed(revisions.of_kind("plan")) if each.state == "activated"]
    return (each.content.meal_plan for each in lineage if each.content.meal_plan)


def _refuse_to_lose_meals(parent: Revision, obstacle: Obstacle) -> None:
    if parent.meal_plan and parent.meal_plan.meals:
        raise Refusal(
            "foods_impossible", cause=obstacle.cause, words=obstacle.words, count=obstacle.count
        )
