"""`coachbench meals`: shows a plan's meals, and changes its foods."""

from typing import TYPE_CHECKING, Annotated

import typer

from workbench.cli.option_groups import OnRevision, with_groups
from workbench.cli.options import RevisionId
from workbench.cli.shell import shell_of

if TYPE_CHECKING:
    from workbench.review.actions.foods import FoodAct

app = typer.Typer(
    name="meals",
    no_args_is_help=True,
    help="A plan's meals. A change makes a new revision, and lasts.",
)

FoodName = Annotated[str, typer.Argument(metavar="FOOD", help="A food's id or name.")]
MealNumber = Annotated[int | None, typer.Option("--meal", metavar="N", help="Only in this meal.")]


@app.command()
def show(ctx: typer.Context, revision: RevisionId) -> None:
    """Show the meals with each food's id, and each kind of day beside its target."""
    from workbench.case import read_case
    from workbench.cli.printing.meals import print_meals

    shell = shell_of(ctx)
    print_meals(shell, read_case(shell.home, shell.owner_of(revision)), revision)


@app.command()
@with_groups
def swap(
    asked: OnRevision,
    food: FoodName,
    other: Annotated[str, typer.Argument(metavar="OTHER", help="The food to put in its place.")],
    meal: MealNumber = None,
) -> None:
    """Put another food in a food's place, and pin it there."""
    _change(asked, "swap", food, other, meal)


@app.command()
@with_groups
def pin(asked: OnRevision, food: FoodName, meal: MealNumber = None) -> None:
    """Keep a food in the meals, or bring it in."""
    _change(asked, "pin", food, meal=meal)


@app.command()
@with_groups
def ban(asked: OnRevision, food: FoodName) -> None:
    """Keep a food out of this customer's meals, swaps and fallbacks."""
    _change(asked, "ban", food)


@app.command()
@with_groups
def free(asked: OnRevision, food: FoodName) -> None:
    """Take back a food's pin or ban."""
    _change(asked, "free", food)


@app.command()
@with_groups
def new(asked: OnRevision) -> None:
    """Choose new foods. Pins and bans stay."""
    _change(asked, "new")


@app.command()
@with_groups
def leave_out(asked: OnRevision) -> None:
    """Send the targets without meals."""
    _change(asked, "leave_out")


@app.command()
@with_groups
def put_back(asked: OnRevision) -> None:
    """Send meals again."""
    _change(asked, "put_back")


def _change(
    asked: OnRevision, act: "FoodAct", food: str = "", other: str = "", meal: int | None = None
) -> None:
    from workbench.cli.printing.revisions import show_new_revision
    from workbench.review.actions.foods import FoodRequest, change_foods

    request = FoodRequest(act=act, food=food, other=other, meal=meal)
    outcome = change_foods(asked.home, asked.id, request, asked.actor, asked.reason)
    show_new_revision(asked.shell, outcome, asked.as_json)
