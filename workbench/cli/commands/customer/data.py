"""Commands for a customer's rights over their data: to withdraw, to have it, and to be erased."""

from pathlib import Path
from typing import Annotated

import typer

from pipelines.records.authority import Purpose
from pipelines.records.findings import Refusal
from workbench.cli.options import By, Key, Yes
from workbench.cli.shell import shell_of

app = typer.Typer()


@app.command()
def withdraw(ctx: typer.Context, key: Key, consent: Purpose, by: By = None) -> None:
    """Record that a consent is withdrawn. What it covers stops at once."""
    from workbench.roster.withdrawal import withdraw_consent

    shell = shell_of(ctx)
    changed = withdraw_consent(shell.home, shell.customer(key), consent, shell.actor(by))
    shell.done("done_to.withdrawn", changed=changed, purpose=consent)


@app.command()
def export(
    ctx: typer.Context,
    key: Key,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="By default, export-<id>.zip in this folder."),
    ] = None,
    by: By = None,
) -> None:
    """Write all of a customer's data as a zip, to give to them."""
    from workbench.care import outgoing_files
    from workbench.care.export import OPENING, export

    shell = shell_of(ctx)
    ledgers = shell.customer(key)
    path = out or Path(f"export-{ledgers.id}.zip")
    outgoing_files.require_usable(shell.home, path, OPENING)
    outgoing_files.write(path, export(shell.home, ledgers))
    shell.tell("cli.saved", path=path)


@app.command()
def erase(ctx: typer.Context, key: Key, yes: Yes = False, by: By = None) -> None:
    """Erase a customer for good. No restore brings them back."""
    from workbench.care import erasure
    from workbench.cli.recovery import customer_even_if_missing

    shell = shell_of(ctx)
    actor = shell.actor(by)
    try:
        ledgers = customer_even_if_missing(shell, key)
    except Refusal:
        # An erasure that was cut short may have taken their key already.
        if count := erasure.finish_erasures(shell.home):
            shell.warn(shell.say("care.finished_erasures", count=count))
        raise
    if not yes:
        shell.confirm(shell.say("care.sure_to_erase", key=key))
    erasure.erase(shell.home, ledgers, actor)
    for phrase in ("erased", "keep_the_tombstones", "out_of_reach"):
        shell.tell(f"care.{phrase}")
