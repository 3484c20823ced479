"""Prints a plan's meals, with the ids by which commands name their foods."""

from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.cli.shell import Shell
from workbench.review.actions.foods import Kitchen
from workbench.wording.meals import MealWords, choice_lines, loads_in


def print_meals(shell: Shell, case: Case, revision_id: str) -> None:
    tracked, say = case.revision(revision_id), shell.say
    plan, targets = tracked.content.meal_plan, tracked.content.targets
    if plan is None or targets is None:
        raise Refusal("no_foods_to_change", revision=revision_id)
    words = MealWords(say, plan, loads_in(targets))
    if plan.obstacle:
        shell.print(words.obstacle)
    else:
        shell.table(["", "", *(say(f"meal_load.{load}") for load in words.loads)], _rows(words))
    for line in choice_lines(say, plan.choices, Kitchen(case, tracked).foods):
        shell.print(line.text)


def _rows(words: MealWords) -> list[list[str]]:
    rows = []
    for meal in words.plan.meals:
        rows.append([words.title(meal), "", *(words.size(meal, load) for load in words.loads)])
        for item in meal.items:
            amounts = (words.amount(item.portions[load]) for load in words.loads)
            rows.append([f"  {words.name(item.food)}", item.food, *amounts])
    return rows + [[label, "", *amounts] for label, amounts in words.day_against_targets()]
