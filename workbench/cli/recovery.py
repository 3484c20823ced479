"""The dialogues of `restore` and `repair`: they say what would be lost, ask, and then act."""

import os
import sys
from functools import partial
from pathlib import Path

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.records.findings import Refusal
from workbench.care import backups, tombstones
from workbench.care.archive import Archive
from workbench.care.missing_customers import missing_customers
from workbench.care.recovery import repair, restoring
from workbench.care.recovery.recovered_stream import RecoveredStream, outlook_lines
from workbench.cli.shell import Shell
from workbench.practice.settings import create_home


def restore_backup(
    shell: Shell, path: Path, tombstones_path: Path | None, by: str, *, is_confirmed: bool
) -> None:
    kept_apart = tombstones.read_tombstones(tombstones_path) if tombstones_path else None
    archive = backups.read_backup(path, passphrase_from(shell))
    made_at, home = archive.manifest.made_at, _home_to_mend(shell)
    had_customers = bool(home.customers() or tombstones.erased_of(home))
    is_blank = not (had_customers or disk.read(home.practice.path))
    if not (is_blank or is_confirmed):
        shell.confirm(shell.say("care.sure_to_restore", path=home.path, moment=made_at))
    progress = partial(shell.progress, name="care.restoring")
    restored = restoring.restore(home, archive, by, kept_apart, progress)
    shell.note_everyone()
    for line in restored.lines(shell.say, made_at):
        shell.print(line)
    if not (had_customers or kept_apart):
        shell.warn(shell.say("restored.without_tombstones", moment=made_at))


def repair_customer(
    shell: Shell, key: str, path: Path | None, by: str, *, is_confirmed: bool
) -> None:
    ledgers = customer_even_if_missing(shell, key)
    archive = backups.read_backup(path, passphrase_from(shell)) if path else None
    loses = _agree_to(shell, repair.recoverable(ledgers, archive), archive, is_confirmed)
    changed = repair.repair(shell.home, ledgers, archive, by, accepts_loss=loses)
    shell.print(repair.outcome_text(shell.say, shell.home, ledgers, changed=changed, lost=loses))


def repair_practice(shell: Shell, path: Path | None, by: str, *, is_confirmed: bool) -> None:
    archive = backups.read_backup(path, passphrase_from(shell)) if path else None
    stream = repair.recoverable_practice(shell.home, archive)
    loses = _agree_to(shell, [stream], archive, is_confirmed)
    if not repair.repair_practice(shell.home, archive, by, accepts_loss=loses):
        shell.tell("mend.nothing")
    elif loses:
        shell.tell("restored.settings_lost")
        shell.tell("restored.sending_is_off")
    else:
        shell.tell("mend.practice_done", path=shell.home.practice.folder)


def _home_to_mend(shell: Shell) -> Home:
    """Whatever its settings say, and even if it has lost the practice's folder."""
    if (shell.home_path / "customers").is_dir():
        disk.make_folder(shell.home_path / PRACTICE)
    else:
        create_home(shell.home_path)
    return Home.open(shell.home_path)


def customer_even_if_missing(shell: Shell, key: str) -> Ledgers:
    """One whose folder is gone has no key any more, and is named by their id."""
    lost = [each for each in missing_customers(shell.home) if each.id == key]
    return shell.note_access(lost[0]) if lost else shell.customer(key)


def _agree_to(
    shell: Shell, streams: list[RecoveredStream], archive: Archive | None, is_confirmed: bool
) -> bool:
    """Says what would come of each damaged stream. Returns whether rows are to be lost."""
    for line in outlook_lines(shell.say, streams):
        shell.print(line)
    loses = not all(each.is_whole for each in streams)
    if loses and not is_confirmed:
        shell.confirm(shell.say("mend.sure" if archive else "mend.sure_without_a_backup"))
    return loses


def passphrase_from(shell: Shell, *, twice: bool = False) -> str:
    if passphrase := os.environ.get(backups.PASSPHRASE_VARIABLE):
        return passphrase
    if not sys.stdin.isatty():
        raise Refusal("passphrase_missing", variable=backups.PASSPHRASE_VARIABLE)
    return shell.ask_secret("label.passphrase", twice=twice)
