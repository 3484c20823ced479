"""The commands that look after the data: what they ask, and what they say."""

import os
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path

import msgspec
import typer

from pipelines.ledger.home import Home
from pipelines.records.findings import Finding, Refusal
from workbench.care import backups, erasure, health, repair, restoring
from workbench.care.export import export
from workbench.care.tombstones import read_tombstones, tombstones_of
from workbench.care.verifying import Verdict, verify
from workbench.cli.shell import Shell
from workbench.practice.settings import create_home
from workbench.reports.pages import save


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
    manifest = backups.back_up(shell.home, path, passphrase, progress)
    shell.tell("care.backed_up", path=path, count=len(manifest.customers))
    if keys := backups.damaged_keys(shell.home, manifest):
        raise Refusal("backup_holds_damage", keys=keys)


def restore_backup(
    shell: Shell, path: Path, tombstones: Path | None, by: str, *, is_confirmed: bool
) -> None:
    kept_apart = read_tombstones(tombstones) if tombstones else None
    archive = backups.read_backup(path, _passphrase(shell))
    made_at, is_new = archive.manifest.made_at, not Home.is_at(shell.home_path)
    if is_new:
        create_home(shell.home_path)
    home = Home.open(shell.home_path)  # whatever its settings say, since they are being replaced
    is_blank = is_new or not (home.customers() or home.practice.path.stat().st_size)
    if not (is_blank or is_confirmed):
        _confirm(shell, shell.say("care.sure_to_restore", path=home.path, moment=made_at))
    progress = partial(shell.progress, name="care.restoring")
    restored = restoring.restore(home, archive, by, kept_apart, progress)
    shell.everyone()
    for name, count in asdict(restored).items():
        if count or name == "customers":
            shell.tell(f"restored.{name}", count=count, moment=made_at)
    shell.tell("restored.sending_is_off")
    if is_blank and kept_apart is None:
        shell.warn(shell.say("restored.without_tombstones", moment=made_at))


def repair_customer(
    shell: Shell, key: str, path: Path | None, by: str, *, is_confirmed: bool
) -> None:
    ledgers = shell.customer(key)
    archive = backups.read_backup(path, _passphrase(shell)) if path else None
    mends = repair.mends_for(ledgers, archive)
    for mend in mends:
        outlook = "whole" if mend.is_whole else "loses" if mend.lost_rows else "may_lose"
        shell.tell(f"mend.{outlook}", stream=mend.stream, rows=len(mend.lines), lost=mend.lost_rows)
    loses = not all(each.is_whole for each in mends)
    if loses and not is_confirmed:
        _confirm(shell, shell.say("mend.sure" if archive else "mend.sure_without_a_backup"))
    if not repair.repair(shell.home, ledgers, archive, by, accepts_loss=loses):
        shell.tell("mend.nothing", key=key)
    else:
        shell.tell("mend.done_with_loss" if loses else "mend.done", key=key, path=ledgers.folder)


def write_tombstones(shell: Shell, path: Path) -> None:
    """It only ever gains, so that writing it from a home just restored loses nothing."""
    earlier = read_tombstones(path) if path.exists() else None
    tombstones = tombstones_of(shell.home).joined_with(earlier)
    save(path, msgspec.json.encode(tombstones, order="deterministic"))
    shell.tell("cli.saved", path=path)


def export_customer(shell: Shell, key: str, path: Path | None) -> None:
    ledgers = shell.customer(key)
    path = path or Path(f"export-{ledgers.id}.zip")
    save(path, export(shell.home, ledgers))
    shell.tell("cli.saved", path=path)


def erase_customer(shell: Shell, key: str, by: str, *, is_confirmed: bool) -> None:
    was_resumed = erasure.finish_erasures(shell.home) > 0
    if not was_resumed or any(each.key == key for each in shell.home.customers()):
        ledgers = shell.customer(key)
        if not is_confirmed:
            _confirm(shell, shell.say("care.sure_to_erase", key=key))
        erasure.erase(shell.home, ledgers, by)
    shell.tell("care.erased")
    shell.tell("care.out_of_reach")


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
