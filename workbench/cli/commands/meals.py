"""Commands that show a plan's meals and change its foods."""

from typing import Annotated

import typer

from pipelines.records.findings import Refusal
from workbench.cli.options import AsJson, By, OptionalReason, RevisionId
from workbench.cli.shell import Shell, shell_of
from workbench.inputs import typed

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="A plan's meals. A change makes a new revision, and lasts."
)
app.add_typer(commands, name="meals")

FoodName = Annotated[str, typer.Argument(metavar="FOOD", help="A food's id or name.")]
MealNumber = Annotated[int | None, typer.Option("--meal", metavar="N", help="Only in this meal.")]


@commands.command()
def show(ctx: typer.Context, revision: RevisionId) -> None:
    """Show the meals with each food's id, and each kind of day beside its target."""
    from workbench.case import read_case
    from workbench.review.actions.foods import Kitchen
    from workbench.wording.meals import MealWords, choice_lines, loads_in

    shell = shell_of(ctx)
    case = read_case(shell.home, shell.home.owner_of(shell.revision(revision)))
    tracked, say = case.revision(revision), shell.say
    plan, targets = tracked.content.meal_plan, tracked.content.targets
    if plan is None or targets is None:
        raise Refusal("no_foods_to_change", revision=revision)
    words = MealWords(say, plan, loads_in(targets))
    if plan.obstacle:
        shell.print(words.obstacle)
    else:
        rows = []
        for meal in plan.meals:
            rows.append([words.title(meal), "", *(words.size(meal, e) for e in words.loads)])
            for item in meal.items:
                amounts = (words.amount(item.portions[load]) for load in words.loads)
                rows.append([f"  {words.name(item.food)}", item.food, *amounts])
        rows += [[label, "", *amounts] for label, amounts in words.day_against_targets()]
        shell.table(["", "", *(say(f"meal_load.{load}") for load in words.loads)], rows)
    for _, line in choice_lines(say, plan.choices, Kitchen(case, tracked).foods):
        shell.print(line)


@commands.command()
def swap(
    ctx: typer.Context,
    revision: RevisionId,
    food: FoodName,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="The food to put in its place.")],
    meal: MealNumber = None,
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Put another food in a food's place, and pin it there."""
    request = {"act": "swap", "food": food, "other": other, "meal": meal}
    _change(shell_of(ctx), revision, request, reason, as_json, by)


@commands.command()
def pin(
    ctx: typer.Context,
    revision: RevisionId,
    food: FoodName,
    meal: MealNumber = None,
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Keep a food in the meals, or bring it in."""
    _change(
        shell_of(ctx), revision, {"act": "pin", "food": food, "meal": meal}, reason, as_json, by
    )


def _add_act_on_a_food(act: str, summary: str) -> None:
    def command(
        ctx: typer.Context,
        revision: RevisionId,
        food: FoodName,
        reason: OptionalReason = None,
        as_json: AsJson = False,
        by: By = None,
    ) -> None:
        _change(shell_of(ctx), revision, {"act": act, "food": food}, reason, as_json, by)

    commands.command(act, help=summary)(command)


def _add_act(act: str, summary: str) -> None:
    def command(
        ctx: typer.Context,
        revision: RevisionId,
        reason: OptionalReason = None,
        as_json: AsJson = False,
        by: By = None,
    ) -> None:
        _change(shell_of(ctx), revision, {"act": act}, reason, as_json, by)

    commands.command(act.replace("_", "-"), help=summary)(command)


_add_act_on_a_food("ban", "Keep a food out of this customer's meals, swaps and fallbacks.")
_add_act_on_a_food("free", "Take back a food's pin or ban.")
_add_act("new", "Choose new foods. Pins and bans stay.")
_add_act("leave_out", "Send the targets without meals.")
_add_act("put_back", "Send meals again.")


def _change(
    shell: Shell, revision: str, request: object, reason: str | None, as_json: bool, by: str | None
) -> None:
    from workbench.cli.printing.revisions import show_draft
    from workbench.review.actions.foods import FoodRequest, change_foods

    asked = typed(request, FoodRequest, Refusal("form_unusable"))
    outcome = change_foods(shell.home, shell.revision(revision), asked, shell.actor(by), reason)
    show_draft(shell, outcome, as_json)
