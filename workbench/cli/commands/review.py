"""Commands that compute candidates, record proposals and move revisions through review."""

from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer
from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.units import LOADS, Load
from workbench.cli.options import (
    AsJson,
    AsOf,
    By,
    Key,
    KnownAt,
    OptionalReason,
    Reason,
    RevisionId,
    parse_day,
)
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused
from workbench.cli.workers import Scheduler, workers_for

app = typer.Typer()

Energy = Annotated[
    int | None, typer.Option(min=0, max=100_000, metavar="N", help="The daily average, in kcal.")
]
Grams = Annotated[int | None, typer.Option(min=0, max=10_000, metavar="N", help="In grams a day.")]
Until = Annotated[
    date | None,
    typer.Option(parser=parse_day, metavar="DAY", help="The plan's last day, as for a diet break."),
]
Loads = Annotated[
    list[str] | None,
    typer.Option("--load", metavar="DAY=LOAD", help="A day's load: high, medium or low."),
]
Wording = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Your words for the explanation; '' for the code's."),
]
Actions = Annotated[
    list[str] | None,
    typer.Option("--action", metavar="TEXT", help="A thing to do this week; up to three."),
]


@app.command()
def candidates(
    ctx: typer.Context,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    customer: Annotated[str | None, typer.Option(metavar="KEY", help="Only this customer.")] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Compute snapshots and candidates. It records nothing."""
    from workbench.cli.documents.candidates import show_candidates
    from workbench.insight.candidates import look

    shell = shell_of(ctx)
    if customer is not None and scheduler:
        raise Misused("one_customer", "--scheduler")
    if customer is None:
        shell.note_everyone()
    only = None if customer is None else shell.customer(customer)
    workers = workers_for(shell, "shards.computing", scheduler, shell.home)
    show_candidates(shell, look(shell.home, only, as_of, known_at, workers), as_json)


@app.command()
def run(
    ctx: typer.Context,
    reports: Annotated[
        bool, typer.Option("--reports", help="Also propose the weekly reports that are due.")
    ] = False,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Record the proposals that are due, and print them."""
    from workbench.cli.printing.revisions import show_run
    from workbench.review.run import proposals

    shell = shell_of(ctx)
    result = proposals.run(
        shell.home,
        shell.actor(by),
        lambda due: shell.progress(due, "cli.proposing"),
        everyone=shell.everyone(),
        with_reports=reports,
        reading=shell.reading,
    )
    result = proposals.with_opinions(
        shell.home, result, lambda asked: shell.progress(asked, "opinion.title")
    )
    show_run(shell, result, as_json)


@app.command()
def queue(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List what waits for a person, most urgent first. With --json, the open revisions."""
    from workbench.cli.printing.revisions import show_queue
    from workbench.queue.items import read_queue

    shell = shell_of(ctx)
    show_queue(shell, read_queue(shell.home, shell.everyone(), shell.reading), as_json)


@app.command()
def show(
    ctx: typer.Context,
    revision: RevisionId,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Save a weekly report's chart.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a revision: its evidence, its exact message and its history."""
    from workbench.cli.printing.revisions import save_chart, show_revision

    shell = shell_of(ctx)
    if chart:
        save_chart(shell, revision, chart)
    show_revision(shell, shell.revision(revision), as_json)


@app.command()
def plan(
    ctx: typer.Context,
    key: Key,
    reason: Reason,
    energy: Energy = None,
    protein: Grams = None,
    fat: Grams = None,
    until: Until = None,
    loads: Loads = None,
    wording: Wording = None,
    actions: Actions = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Write your own plan. Numbers that you leave out are the active targets'."""
    from workbench.cli.printing.revisions import show_draft
    from workbench.review.actions.revising import own_plan

    shell = shell_of(ctx)
    choices = _changed(
        Choices(),
        loads,
        actions,
        energy_kcal=energy,
        protein_g=protein,
        fat_g=fat,
        until=until,
        wording=wording,
    )
    show_draft(
        shell, own_plan(shell.home, shell.customer(key), choices, reason, shell.actor(by)), as_json
    )


@app.command()
def note(
    ctx: typer.Context,
    key: Key,
    text: Annotated[str, typer.Argument(help="The whole message.")],
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Write a note to a customer. Like a plan, it is approved and then sent."""
    from workbench.cli.printing.revisions import show_draft
    from workbench.review.actions.revising import own_note

    shell = shell_of(ctx)
    show_draft(shell, own_note(shell.home, shell.customer(key), text, shell.actor(by)), as_json)


@app.command()
def edit(
    ctx: typer.Context,
    revision: RevisionId,
    energy: Energy = None,
    protein: Grams = None,
    fat: Grams = None,
    until: Until = None,
    loads: Loads = None,
    wording: Wording = None,
    actions: Actions = None,
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Make a new revision from an open one, and print it. Any approval is void."""
    from workbench.case import read_case
    from workbench.cli.printing.revisions import show_draft
    from workbench.review.actions import revising
    from workbench.review.compiler import successors

    shell = shell_of(ctx)
    case = read_case(shell.home, shell.home.owner_of(revision))
    present = successors.choices_of(case, case.revision(revision))
    choices = _changed(
        present,
        loads,
        actions,
        energy_kcal=energy,
        protein_g=protein,
        fat_g=fat,
        until=until,
        wording=wording,
    )
    show_draft(
        shell,
        revising.edit(shell.home, shell.revision(revision), choices, shell.actor(by), reason),
        as_json,
    )


@app.command()
def regenerate(
    ctx: typer.Context,
    revision: RevisionId,
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Make a new revision from today's data, keeping your wording."""
    from workbench.cli.printing.revisions import show_draft
    from workbench.review.actions import revising

    shell = shell_of(ctx)
    show_draft(
        shell,
        revising.regenerate(shell.home, shell.revision(revision), shell.actor(by), reason),
        as_json,
    )


def add_step(commands: typer.Typer, name: str, summary: str, *, needs_reason: bool = False) -> None:
    """Adds the command for one of `workbench.review.steps`, which all take the same options."""

    def step(
        ctx: typer.Context,
        revision: RevisionId,
        reason: OptionalReason = None,
        as_json: AsJson = False,
        by: By = None,
    ) -> None:
        from workbench.cli.printing.revisions import show_step
        from workbench.review.actions.by_name import ACTIONS_BY_NAME

        if needs_reason and reason is None:
            raise Misused("reason", "--reason")
        shell = shell_of(ctx)
        show_step(
            shell,
            name,
            ACTIONS_BY_NAME[name](
                shell.home, shell.revision(revision), shell.actor(by), reason or ""
            ),
            as_json,
        )

    commands.command(name.replace("_", "-"), help=summary)(step)


add_step(app, "approve", "Approve exactly this revision.")
add_step(app, "hold", "Pause a revision, so that it cannot be approved or sent.")
add_step(app, "release", "End a hold. The revision needs a new approval.")
add_step(app, "reject", "Close a revision, with a reason.", needs_reason=True)
add_step(
    app, "acknowledge", "Close a plan without targets, or note a correction under a delivered one."
)
add_step(
    app, "activate", "Make an approved plan's targets apply, without telling the customer yet."
)
add_step(
    app,
    "rollback",
    "Go back to the targets before, with a reason, and draft a note.",
    needs_reason=True,
)


def _changed(
    choices: Choices, loads: list[str] | None, actions: list[str] | None, **given: Any
) -> Choices:
    changes = {name: value for name, value in given.items() if value is not None}
    if actions:
        changes["actions"] = tuple(actions)
    return structs.replace(
        choices, loads=choices.loads | dict(map(_day_and_load, loads or ())), **changes
    )


def _day_and_load(text: str) -> tuple[date, Load]:
    day, _, name = text.partition("=")
    for load in LOADS:
        if load == name:
            return parse_day(day), load
    raise Misused("load", "--load", text=text)
