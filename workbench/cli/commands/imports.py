"""Commands that bring files in, list past imports, and undo one."""

from functools import partial
from typing import Annotated

import typer

from pipelines.ledger.home import Ledgers
from workbench.cli.option_groups import LogOptions, with_groups
from workbench.cli.options import AsJson, By, DryRun, LogFiles, OnlyCustomer
from workbench.cli.shell import Shell, shell_of

app = typer.Typer()

Whose = Annotated[
    str | None, typer.Option(metavar="KEY", help="Whose rows they are, if the file does not say.")
]


@app.command("import")
@with_groups
def import_files(
    ctx: typer.Context,
    files: LogFiles,
    *,
    customer: Whose = None,
    options: LogOptions,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Append the observations in log files. Importing a file again adds only what is new."""
    from workbench.cli.log_files import read_files
    from workbench.cli.printing.imports import show_import
    from workbench.diary.importing.recording import import_logs

    shell = shell_of(ctx)
    home = shell.home  # a missing home is refused before the files are read
    logs = read_files(shell, files, options)
    track = partial(shell.progress, name="importing.working")
    shares = import_logs(home, logs, customer, shell.actor(by), dry_run=dry_run, progress=track)
    for share in shares:
        shell.note_access(share.ledgers)
    show_import(shell, logs, shares, as_json, dry_run=dry_run)
    if all(each.problem for each in shares):
        raise typer.Exit(1)


@app.command("imports")
def list_imports(
    ctx: typer.Context, customer: OnlyCustomer = None, as_json: AsJson = False
) -> None:
    """List past imports, the newest first, with the ids that undo them."""
    from workbench.cli.printing.imports import show_past_imports
    from workbench.diary.importing.past import past_imports

    shell = shell_of(ctx)
    show_past_imports(shell, past_imports(_customers(shell, customer)), as_json)


@app.command("undo-import")
def undo(
    ctx: typer.Context,
    identity: Annotated[str, typer.Argument(metavar="ID", help="An import's id, from `imports`.")],
    customer: OnlyCustomer = None,
    by: By = None,
) -> None:
    """Void what an import brought, safety flags aside. Its files can then be imported again."""
    from workbench.diary.importing.past import undo_import
    from workbench.reports.import_text import undoing_text

    shell = shell_of(ctx)
    undone = undo_import(shell.home, identity, _customers(shell, customer), shell.actor(by))
    for ledgers in undone.customers:
        shell.note_access(ledgers)
    shell.print(undoing_text(shell.say, undone.rows, undone.flags_kept, undone.damaged))


def _customers(shell: Shell, key: str | None) -> list[Ledgers]:
    return shell.everyone() if key is None else [shell.customer(key)]
