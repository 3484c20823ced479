"""Commands that check a home, back it up, and bring it back."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.records.findings import Refusal
from workbench.cli.options import AsJson, By, Key, Yes
from workbench.cli.shell import Shell, shell_of

if TYPE_CHECKING:
    from workbench.care.health import Health
    from workbench.care.verifying import Verification

app = typer.Typer()

BackupFile = Annotated[Path, typer.Argument(metavar="FILE", help="An encrypted backup.")]
Mending = Annotated[
    Path | None, typer.Argument(metavar="[FILE]", help="A backup, for the damaged rows.")
]
AcceptsLoss = Annotated[bool, typer.Option("--yes", help="Go ahead even if rows are lost.")]


@app.command()
def verify(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Check every ledger, and compute all that follows from them. Exits 1 on any damage."""
    from workbench.cli.printing.care import show_verification

    shell = shell_of(ctx)
    verification = _verified(shell)
    show_verification(shell, verification, as_json)
    if not verification.is_sound:
        raise typer.Exit(1)


@app.command()
def status(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Say what has gone wrong in the last seven days. Exits 1 if anything needs a person."""
    from workbench.care import health

    shell = shell_of(ctx)
    _end_with(shell, health.status(shell.home), "status", as_json)


@app.command()
def preflight(ctx: typer.Context, as_json: AsJson = False) -> None:
    """Say whether it is safe to change release now. Exits 1 if it is not."""
    from workbench.care import health

    shell = shell_of(ctx)
    _end_with(shell, health.preflight(shell.home, _verified(shell)), "preflight", as_json)


@app.command()
def backup(ctx: typer.Context, file: BackupFile, by: By = None) -> None:
    """Write an encrypted, verified backup. The passphrase is COACHBENCH_BACKUP_PASSPHRASE."""
    from workbench.care.backups import back_up
    from workbench.cli.recovery import passphrase_from

    shell = shell_of(ctx)
    home, progress = shell.home, partial(shell.progress, name="care.packing")
    shell.note_everyone()
    path, made = back_up(home, file, passphrase_from(shell, twice=True), progress)
    shell.tell("care.backed_up", path=path, count=len(made.manifest.customers))
    if made.unsound_keys:
        raise Refusal("backup_holds_damage", keys=made.unsound_keys)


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
    from workbench.cli.recovery import restore_backup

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
    from workbench.cli.recovery import repair_customer

    shell = shell_of(ctx)
    repair_customer(shell, key, file, shell.actor(by), is_confirmed=yes)


@app.command()
def repair_practice(
    ctx: typer.Context, file: Mending = None, yes: AcceptsLoss = False, by: By = None
) -> None:
    """Mend the practice's own damaged ledger, and leave every customer as they are."""
    from workbench.cli import recovery

    shell = shell_of(ctx)
    recovery.repair_practice(shell, file, shell.actor(by), is_confirmed=yes)


@app.command()
def tombstones(ctx: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Write the erasures and withdrawals so far, for a restore after this home is lost."""
    from workbench.care import outgoing_files
    from workbench.care.tombstones import OPENING, encoded, read_tombstones, tombstones_of

    shell = shell_of(ctx)
    outgoing_files.require_usable(shell.home, file, OPENING)
    # What the file has is kept, so that writing it from a home just restored loses nothing.
    earlier = read_tombstones(file) if file.exists() else None
    outgoing_files.write(file, encoded(tombstones_of(shell.home, earlier)))
    shell.tell("cli.saved", path=file)


def _verified(shell: Shell) -> "Verification":
    from workbench.care import verifying

    return verifying.verify(shell.home, partial(shell.progress, name="care.verifying"))


def _end_with(shell: Shell, health: "Health", command: str, as_json: bool) -> None:
    from workbench.cli.printing.care import show_health

    show_health(shell, health, command, as_json)
    if health.alarms:
        raise typer.Exit(1)
