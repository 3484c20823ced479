"""What a customer's plan report says: the targets and meals that apply, never unapproved ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.meals.diets.recheck import must_be_withheld
from pipelines.meals.shopping import shopping_list
from pipelines.meals.swaps import SWAPS_AN_ITEM
from pipelines.records.adaptive import Revision
from pipelines.records.meals import Meal
from pipelines.records.targets import Macros, Targets
from workbench.insight.progress import Progress
from workbench.reports.parts import Figure, Table
from workbench.wording.meals import MealWords, amount_text, loads_in
from workbench.wording.phrases import Phrases

_IN_ORDER: Final = ("energy_kcal", "carbs_g", "protein_g", "fat_g")
# The other safety gates are answered by an operator's own plan, which must be printable.
_STOPS_ANY_PLAN: Final = ("safety_hold", "medical_review")


@dataclass(frozen=True)
class _Meals:
    notes: Sequence[str]
    tables: Sequence[Table] = ()
    alternatives: Sequence[list[str]] = ()  # each a heading and its lines
    shopping: Sequence[Table] = ()


@dataclass(frozen=True)
class PlanSheet:
    is_on_hold: bool = False  # if so, it has nothing else
    figures: Sequence[Figure] = ()  # empty if no target applies
    since: date | None = None  # None while the baseline applies
    until: date | None = None
    tables: Sequence[Table] = ()
    meals: _Meals | None = None


def plan_sheet(progress: Progress, say: Phrases) -> PlanSheet:
    if set(progress.safety_reasons) & set(_STOPS_ANY_PLAN):
        return PlanSheet(is_on_hold=True)
    timeline, day = progress.customer.timeline, progress.customer.plan_day(progress.as_of)
    overlay, active = timeline.overlay_on(day), progress.active
    return PlanSheet(
        figures=_figures(active, say) if active else [],
        since=overlay.first_day if overlay else None,
        until=timeline.temporary_until(day),
        tables=_tables(overlay.targets, say) if overlay else [],
        meals=_meals(progress, overlay.plan.content, say) if overlay else None,
    )


def _meals(progress: Progress, revision: Revision, say: Phrases) -> _Meals | None:
    plan, targets = revision.meal_plan, revision.targets
    if plan is None or targets is None or not plan.meals:
        return None
    if must_be_withheld(plan, progress.customer, progress.views.practice):
        return _Meals(notes=[say("meals_card.outdated")])
    constraints = progress.customer.authority.meal_constraints
    words = MealWords(say, plan, loads_in(targets))
    return _Meals(
        tables=[_meal_table(words, meal) for meal in plan.meals],
        alternatives=[words.swap_paragraph(SWAPS_AN_ITEM), words.fallback_paragraph()],
        shopping=_shopping_tables(words, targets),
        notes=[say("meal.weights"), words.caution(constraints)],
    )


def _figures(targets: Macros, say: Phrases) -> list[Figure]:
    return [
        Figure(say(f"macro.{name}"), say.format(getattr(targets, name), "n"), say("plan.average"))
        for name in _IN_ORDER
    ]


def _tables(targets: Targets, say: Phrases) -> list[Table]:
    """The figures of the message: one for each kind of day. No table if all are alike."""
    if len({day.carbs_g for day in targets.days}) == 1:
        return []
    standing = {each.load: each for each in targets.standing}
    rows = [
        [
            say("plan.day", day=day.day, load=day.load),
            *(say.format(getattr(standing[day.load], name), "n") for name in _IN_ORDER),
        ]
        for day in targets.days
    ]
    return [Table(say("plan.by_day"), ["", *(say(f"macro.{name}") for name in _IN_ORDER)], rows)]


def _meal_table(words: MealWords, meal: Meal) -> Table:
    loads = words.loads if words.varies else words.loads[:1]
    headers = [words.say(f"meal_load.{load}") if words.varies else "" for load in loads]
    rows = [
        [words.name(item.food), *(words.amount(item.portions[load]) for load in loads)]
        for item in meal.items
    ]
    return Table(words.title(meal), ["", *headers], rows)


def _shopping_tables(words: MealWords, targets: Targets) -> list[Table]:
    """One for each part of a shop."""
    say, aisles = words.say, dict[str, list[list[str]]]()
    for food, grams in shopping_list(words.plan, (day.load for day in targets.days)).items():
        label = words.plan.labels[food]
        row = [words.name(food), amount_text(say, label, grams)]
        aisles.setdefault(say(f"aisle.{label.role}"), []).append(row)
    return [Table(aisle, ["", ""], rows) for aisle, rows in aisles.items()]
