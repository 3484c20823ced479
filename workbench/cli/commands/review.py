"""Commands that write a revision, and those that move one through review."""

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Final

import typer
from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.units import LOADS, Load
from workbench.cli.option_groups import OnRevision, OptionGroup, with_groups
from workbench.cli.options import AsJson, By, Key, Reason, parse_day
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused

app = typer.Typer()

_NEED_A_REASON: Final = ("reject", "rollback", "abandon")
_MAKE_A_REVISION: Final = ("regenerate", "reissue")

Grams = Annotated[int | None, typer.Option(min=0, max=10_000, metavar="N", help="In grams a day.")]


@dataclass(frozen=True)
class PlanOptions(OptionGroup):
    """What an operator can choose about a plan."""

    energy: Annotated[
        int | None,
        typer.Option(min=0, max=100_000, metavar="N", help="The daily average, in kcal."),
    ] = None
    protein: Grams = None
    fat: Grams = None
    until: Annotated[
        date | None,
        typer.Option(
            parser=parse_day, metavar="DAY", help="The plan's last day, as for a diet break."
        ),
    ] = None
    loads: Annotated[
        list[str] | None,
        typer.Option("--load", metavar="DAY=LOAD", help="A day's load: high, medium or low."),
    ] = None
    wording: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Your words for the explanation; '' for the code's."),
    ] = None
    actions: Annotated[
        list[str] | None,
        typer.Option("--action", metavar="TEXT", help="A thing to do this week; up to three."),
    ] = None

    def applied_to(self, choices: Choices) -> Choices:
        """An option that was not given leaves its choice as it is."""
        given = {
            "energy_kcal": self.energy,
            "protein_g": self.protein,
            "fat_g": self.fat,
            "until": self.until,
            "loads": choices.loads | dict(map(_day_and_load, self.loads or ())),
            "wording": self.wording,
            "actions": tuple(self.actions) if self.actions else None,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return structs.replace(choices, **changes)


def _day_and_load(text: str) -> tuple[date, Load]:
    day, _, name = text.partition("=")
    for load in LOADS:
        if load == name:
            return parse_day(day), load
    raise Misused("load", "--load", text=text)


@app.command()
@with_groups
def plan(
    ctx: typer.Context,
    key: Key,
    reason: Reason,
    options: PlanOptions,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Write your own plan. Numbers that you leave out are the active targets'."""
    from workbench.cli.printing.revisions import show_new_revision
    from workbench.review.actions.revising import own_plan

    shell, choices = shell_of(ctx), options.applied_to(Choices())
    outcome = own_plan(shell.home, shell.customer(key), choices, reason, shell.actor(by))
    show_new_revision(shell, outcome, as_json)


@app.command()
def note(
    ctx: typer.Context,
    key: Key,
    text: Annotated[str, typer.Argument(help="The whole message.")],
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Write a note to a customer. Like a plan, it is approved and then sent."""
    from workbench.cli.printing.revisions import show_new_revision
    from workbench.review.actions.revising import own_note

    shell = shell_of(ctx)
    outcome = own_note(shell.home, shell.customer(key), text, shell.actor(by))
    show_new_revision(shell, outcome, as_json)


@app.command()
@with_groups
def edit(options: PlanOptions, asked: OnRevision) -> None:
    """Make a new revision from an open one, and print it. Any approval is void."""
    from workbench.case import read_case
    from workbench.cli.printing.revisions import show_new_revision
    from workbench.review.actions import revising
    from workbench.review.compiler.successors import choices_of

    case = read_case(asked.home, asked.home.owner_of(asked.id))
    choices = options.applied_to(choices_of(case, case.revision(asked.id)))
    outcome = revising.edit(asked.home, asked.id, choices, asked.actor, asked.reason)
    show_new_revision(asked.shell, outcome, asked.as_json)


def add_action(commands: typer.Typer, name: str, summary: str) -> None:
    """Adds the command for one of `ACTIONS_BY_NAME`, which all take the same options."""

    @commands.command(name.replace("_", "-"), help=summary)
    @with_groups
    def act(asked: OnRevision) -> None:
        from workbench.cli.printing.revisions import show_new_revision, show_outcome
        from workbench.review.actions.by_name import ACTIONS_BY_NAME

        if name in _NEED_A_REASON and asked.reason is None:
            raise Misused("reason", "--reason")
        outcome = ACTIONS_BY_NAME[name](asked.home, asked.id, asked.actor, asked.reason or "")
        if name in _MAKE_A_REVISION:
            show_new_revision(asked.shell, outcome, asked.as_json)
        else:
            show_outcome(asked.shell, name, outcome, asked.as_json)


for _name, _summary in {
    "regenerate": "Make a new revision from today's data, keeping your wording.",
    "approve": "Approve exactly this revision.",
    "hold": "Pause a revision, so that it cannot be approved or sent.",
    "release": "End a hold. The revision needs a new approval.",
    "reject": "Close a revision, with a reason.",
    "acknowledge": "Close a plan without targets, or note a correction under a delivered one.",
    "activate": "Make an approved plan's targets apply, without telling the customer yet.",
    "rollback": "Go back to the targets before, with a reason, and draft a note.",
}.items():
    add_action(app, _name, _summary)
