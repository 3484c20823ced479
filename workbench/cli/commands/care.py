"""Commands that look after the data."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.commands import customers
from workbench.cli.options import AsJson, By, Key
from workbench.cli.shell import shell_of

app = typer.Typer()

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", help="An encrypted backup.")]
Mending = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="A backup, for the damaged rows.")
]
AcceptsLoss = Annotated[bool, typer.Option("--yes", help="Go ahead even if rows are lost.")]
Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]


@app.command()
def verify(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Check every ledger, and compute all that follows from them. Exits 1 on any damage."""
    from workbench.cli.printing.care import show_verdict, verified

    shell = shell_of(ctx)
    verdict = verified(shell)
    show_verdict(shell, verdict, as_json)
    if not verdict.is_sound:
        raise typer.Exit(1)


@app.command()
def status(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Say what has gone wrong in the last seven days. Exits 1 if anything needs a person."""
    from workbench.care import health
    from workbench.cli.printing.care import show_health

    shell = shell_of(ctx)
    show_health(shell, health.status(shell.home), "status", as_json)


@app.command()
def preflight(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Say whether it is safe to change release now. Exits 1 if it is not."""
    from workbench.care import health
    from workbench.cli.printing.care import show_health, verified

    shell = shell_of(ctx)
    show_health(shell, health.preflight(shell.home, verified(shell)), "preflight", as_json)


@app.command()
def backup(ctx: typer.Context, file: BackupFile, by: By = None) -> None:
    """Write an encrypted, verified backup. The passphrase is COACHBENCH_BACKUP_PASSPHRASE."""
    from workbench.cli.printing.care import write_backup

    write_backup(shell_of(ctx), file)


@app.command()
def restore(
    ctx: typer.Context,
    file: BackupFile,
    tombstones: Annotated[
        Path | None, typer.Option(metavar="FILE", help="What `coachbench tombstones` last wrote.")
    ] = None,
    yes: Yes = False,
    by: By = None,
) -> None:
    """Put a backup back, into this home or a new one. Sending is switched off."""
    from workbench.cli.printing.care import restore_backup

    shell = shell_of(ctx)
    restore_backup(shell, file, tombstones, shell.actor(by), is_confirmed=yes)


@app.command()
def repair(
    ctx: typer.Context,
    key: Key,
    file: Mending = None,
    yes: AcceptsLoss = False,
    by: By = None,
) -> None:
    """Mend one customer's damaged ledgers. The damaged bytes are kept aside."""
    from workbench.cli.printing.care import repair_customer

    shell = shell_of(ctx)
    repair_customer(shell, key, file, shell.actor(by), is_confirmed=yes)


@app.command()
def repair_practice(
    ctx: typer.Context, file: Mending = None, yes: AcceptsLoss = False, by: By = None
) -> None:
    """Mend the practice's own damaged ledger, and leave every customer as they are."""
    from workbench.cli.printing import care as care_dialogue

    shell = shell_of(ctx)
    care_dialogue.repair_practice(shell, file, shell.actor(by), is_confirmed=yes)


@app.command()
def tombstones(ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Write the erasures and withdrawals so far, for a restore after this home is lost."""
    from workbench.cli.printing.care import write_tombstones

    write_tombstones(shell_of(ctx), file)


@customers.customer_app.command()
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
    from workbench.cli.printing.care import export_customer

    export_customer(shell_of(ctx), key, out)


@customers.customer_app.command()
def erase(ctx: typer.Context, key: Key, yes: Yes = False, by: By = None) -> None:
    """Erase a customer for good. No restore brings them back."""
    from workbench.cli.printing.care import erase_customer

    shell = shell_of(ctx)
    erase_customer(shell, key, shell.actor(by), is_confirmed=yes)
