"""What the commands of `care` ask and say. It loads the pipelines, which `--help` must not."""

import os
import sys
from functools import partial
from pathlib import Path

import typer

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from pipelines.records.findings import Finding, Refusal
from workbench.care import backups, erasure, export, health, outgoing_files, tombstones
from workbench.care.archive import Archive
from workbench.care.missing_customers import missing_customers
from workbench.care.recovery import repair, restoring
from workbench.care.recovery.recovered_stream import RecoveredStream, outlook_lines
from workbench.care.verifying import Verdict, verify
from workbench.cli.shell import Shell
from workbench.practice.settings import create_home


def verified(shell: Shell) -> Verdict:
    return verify(shell.home, partial(shell.progress, name="care.verifying"))


def show_verdict(shell: Shell, verdict: Verdict, as_json: bool) -> None:
    for finding in [*health.damage_findings(verdict), *verdict.exposures]:
        shell.warn(shell.say.finding(finding))
    for stream in verdict.streams:
        if stream.torn_bytes:
            shell.warn(shell.say("care.torn", path=stream.path, count=stream.torn_bytes))
    if as_json:
        shell.json(verdict.streams)
        return
    counts = {
        "streams": len(verdict.streams),
        "rows": verdict.rows,
        "damaged": len(verdict.damaged),
    }
    shell.tell("care.verified" if verdict.is_sound else "care.not_verified", **counts)


def show_health(shell: Shell, found: health.Health, command: str, as_json: bool) -> None:
    def entry(finding: Finding) -> dict[str, object]:
        return {"code": finding.code, "text": shell.say.finding(finding), **finding.params}

    if as_json:
        shell.json({name: list(map(entry, each)) for name, each in vars(found).items()})
    else:
        shell.print(shell.say(f"care.{command}_{'bad' if found.alarms else 'good'}"), style="bold")
        for sign, findings in (("▲", found.alarms), ("-", found.notes)):
            for finding in findings:
                shell.print(f"{sign} {shell.say.finding(finding)}")
    if found.alarms:
        raise typer.Exit(1)


def write_backup(shell: Shell, path: Path) -> None:
    shell.everyone()  # for the access log
    passphrase, progress = (
        _passphrase(shell, twice=True),
        partial(shell.progress, name="care.packing"),
    )
    path, backup = backups.back_up(shell.home, path, passphrase, progress)
    shell.tell("care.backed_up", path=path, count=len(backup.manifest.customers))
    if backup.unsound_keys:
        raise Refusal("backup_holds_damage", keys=backup.unsound_keys)


def restore_backup(
    shell: Shell, path: Path, tombstones_path: Path | None, by: str, *, is_confirmed: bool
) -> None:
    kept_apart = tombstones.read_tombstones(tombstones_path) if tombstones_path else None
    archive = backups.read_backup(path, _passphrase(shell))
    made_at, home = archive.manifest.made_at, _home_to_mend(shell)
    had_customers = bool(home.customers() or tombstones.erased_of(home))
    is_blank = not (had_customers or disk.read(home.practice.path))
    if not (is_blank or is_confirmed):
        _confirm(shell, shell.say("care.sure_to_restore", path=home.path, moment=made_at))
    progress = partial(shell.progress, name="care.restoring")
    restored = restoring.restore(home, archive, by, kept_apart, progress)
    shell.everyone()
    for line in restored.lines(shell.say, made_at):
        shell.print(line)
    if not (had_customers or kept_apart):
        shell.warn(shell.say("restored.without_tombstones", moment=made_at))


def repair_customer(
    shell: Shell, key: str, path: Path | None, by: str, *, is_confirmed: bool
) -> None:
    ledgers = _even_if_missing(shell, key)
    archive = backups.read_backup(path, _passphrase(shell)) if path else None
    loses = _agree_to(shell, repair.recoverable(ledgers, archive), archive, is_confirmed)
    if repair.repair(shell.home, ledgers, archive, by, accepts_loss=loses):
        key = shell.home.customer(ledgers.id).key
        shell.tell("mend.done_with_loss" if loses else "mend.done", key=key, path=ledgers.folder)
    else:
        shell.tell("mend.nothing")


def repair_practice(shell: Shell, path: Path | None, by: str, *, is_confirmed: bool) -> None:
    archive = backups.read_backup(path, _passphrase(shell)) if path else None
    loses = _agree_to(
        shell, [repair.recoverable_practice(shell.home, archive)], archive, is_confirmed
    )
    if not repair.repair_practice(shell.home, archive, by, accepts_loss=loses):
        shell.tell("mend.nothing")
    elif loses:
        shell.tell("restored.settings_lost")
        shell.tell("restored.sending_is_off")
    else:
        shell.tell("mend.practice_done", path=shell.home.practice.folder)


def write_tombstones(shell: Shell, path: Path) -> None:
    """It keeps what the file has, so that writing it from a home just restored loses nothing."""
    outgoing_files.require_usable(shell.home, path, tombstones.OPENING)
    earlier = tombstones.read_tombstones(path) if path.exists() else None
    outgoing_files.write(path, tombstones.encoded(tombstones.tombstones_of(shell.home, earlier)))
    shell.tell("cli.saved", path=path)


def export_customer(shell: Shell, key: str, path: Path | None) -> None:
    ledgers = shell.customer(key)
    path = path or Path(f"export-{ledgers.id}.zip")
    outgoing_files.require_usable(shell.home, path, export.OPENING)
    outgoing_files.write(path, export.export(shell.home, ledgers))
    shell.tell("cli.saved", path=path)


def erase_customer(shell: Shell, key: str, by: str, *, is_confirmed: bool) -> None:
    try:
        ledgers = _even_if_missing(shell, key)
    except Refusal:
        # An erasure that was cut short may have taken their key already.
        if count := erasure.finish_erasures(shell.home):
            shell.warn(shell.say("care.finished_erasures", count=count))
        raise
    if not is_confirmed:
        _confirm(shell, shell.say("care.sure_to_erase", key=key))
    erasure.erase(shell.home, ledgers, by)
    for phrase in ("erased", "keep_the_tombstones", "out_of_reach"):
        shell.tell(f"care.{phrase}")


def _home_to_mend(shell: Shell) -> Home:
    """Whatever its settings say, and even if it has lost the practice's folder."""
    if (shell.home_path / "customers").is_dir():
        disk.make_folder(shell.home_path / PRACTICE)
    else:
        create_home(shell.home_path)
    return Home.open(shell.home_path)


def _even_if_missing(shell: Shell, key: str) -> Ledgers:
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
        _confirm(shell, shell.say("mend.sure" if archive else "mend.sure_without_a_backup"))
    return loses


def _passphrase(shell: Shell, *, twice: bool = False) -> str:
    if passphrase := os.environ.get(backups.PASSPHRASE_VARIABLE):
        return passphrase
    if not sys.stdin.isatty():
        raise Refusal("passphrase_missing", variable=backups.PASSPHRASE_VARIABLE)
    label = shell.say("label.passphrase")
    return str(typer.prompt(label, hide_input=True, confirmation_prompt=twice, err=True))


def _confirm(shell: Shell, question: str) -> None:
    if not sys.stdin.isatty():
        raise Refusal("confirmation_needed", question=question)
    if not typer.confirm(question, err=True):
        raise Refusal("not_confirmed")
