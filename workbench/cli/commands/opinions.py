"""Commands for a model's second opinion, and for the principles that it is given."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.history.practice import read_practice
from workbench.cli.option_groups import OnRevision, with_groups
from workbench.cli.options import AsJson, By, RevisionId
from workbench.cli.shell import shell_of
from workbench.practice.principles import approve_principles, read_principles, starter_principles

app = typer.Typer()
principles_app = typer.Typer(no_args_is_help=True, help="What a second opinion should go by.")
app.add_typer(principles_app, name="principles")


@app.command()
def opinion(
    ctx: typer.Context,
    revision: RevisionId,
    again: Annotated[bool, typer.Option("--again", help="Ask anew, though it has one.")] = False,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Ask the model for a second opinion on an open plan. It changes nothing in the plan."""
    from workbench.case import read_case
    from workbench.cli.printing.revisions import show_opinion
    from workbench.review.actions import opinions

    shell = shell_of(ctx)
    ledgers = shell.owner_of(revision)
    tracked = read_case(shell.home, ledgers).revision(revision)
    given = tracked.opinions
    # A blocked opinion is asked for again, unless it advises a hold: reading must not erase that.
    is_of_use = given and (given[-1].advises_a_hold or not given[-1].blocks)
    if again or tracked.unanswered_request or not is_of_use:
        opinions.request(shell.home, revision, shell.actor(by), shell.say.language, len(given))
        shell.warn(shell.say("opinion.waiting"))
        opinions.answer(shell.home, ledgers)
    show_opinion(shell, read_case(shell.home, ledgers), revision, as_json)


@app.command()
@with_groups
def adopt(asked: OnRevision) -> None:
    """Make a new revision from a plan's second opinion, and print it. It still needs approval."""
    from workbench.cli.printing.revisions import show_new_revision
    from workbench.review.actions import opinions

    outcome = opinions.adopt(asked.home, asked.id, asked.actor, reason=asked.reason)
    show_new_revision(asked.shell, outcome, asked.as_json)


@principles_app.command("approve")
def approve(
    ctx: typer.Context,
    file: Annotated[
        Path | None, typer.Argument(help="A TOML file; without one, the starter principles.")
    ] = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Approve a version of the principles. They never override the policy or a bound."""
    shell = shell_of(ctx)
    principles = read_principles(file) if file else starter_principles(shell.say)
    changed = approve_principles(shell.home, principles, shell.actor(by))
    report = shell.warn if as_json else shell.print
    report(shell.say("principles.approved" if changed else "cli.nothing_changed"))
    show(ctx, as_json)


@principles_app.command("show")
def show(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Show the principles in force."""
    shell = shell_of(ctx)
    principles = read_practice(shell.home).principles
    if as_json:
        shell.json(principles)
    elif principles:
        headers = [shell.say(f"label.principles.{name}") for name in ("id", "text", "source")]
        shell.table(headers, [(each.id, each.text, each.source) for each in principles], "=")
    else:
        shell.tell("principles.none")
