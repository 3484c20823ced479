"""`coachbench dismiss`: takes the agenda's items off the queue."""

from typing import Annotated

import typer

from workbench.cli.options import By
from workbench.cli.shell import shell_of

app = typer.Typer()


@app.command()
def dismiss(
    ctx: typer.Context,
    key: Annotated[
        str | None, typer.Argument(metavar="[KEY]", help="Without one, the bot's last outage.")
    ] = None,
    by: By = None,
) -> None:
    """Take a customer's no-response, extension and renewal items off the queue."""
    from workbench.agenda import outages
    from workbench.case import read_case
    from workbench.queue import notices

    shell = shell_of(ctx)
    if key is None:
        changed = outages.dismiss(shell.home)
    else:
        ledgers = shell.customer(key)
        shown = notices.notices_of(shell.home, read_case(shell.home, ledgers))
        changed = sum(notices.dismiss(shell.home, ledgers, each.name) for each in shown) > 0
    shell.tell("agenda.dismissed" if changed else "cli.nothing_changed")
