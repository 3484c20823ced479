"""Reads log files for a command, and says what was odd about them and what an import did."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from pipelines.importers.logs import Log, read_log
from pipelines.importers.options import ReadOptions
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day, system_clock
from workbench.cli.shell import Shell
from workbench.diary.imports import Imported

PROBLEMS_SHOWN: Final = 20
_COLUMNS: Final = ("key", "first", "last", "new", "different", "already_there")


def read_logs(shell: Shell, files: Sequence[Path], options: ReadOptions) -> list[Log]:
    logs = [_read(shell, path, options) for path in files]
    for log in logs:
        for found in (*log.notes, *log.problems[:PROBLEMS_SHOWN]):
            shell.warn(f"{log.name}: {shell.say.finding(found)}")
        if (more := len(log.problems) - PROBLEMS_SHOWN) > 0:
            shell.warn(shell.say("cli.more_problems", file=log.name, more=more))
    return logs


def _read(shell: Shell, path: Path, options: ReadOptions) -> Log:
    try:
        return read_log(path, options, kst_day(system_clock()))
    except Refusal:
        shell.warn(shell.say("cli.file_refused", file=str(path)))
        raise


def show_import(
    shell: Shell,
    logs: Sequence[Log],
    shares: Sequence[Imported],
    *,
    only_for: str | None,
    dry_run: bool,
) -> None:
    for log in logs:
        _show_columns(shell, log)
        if only_for and (others := (log.records["customer"] != shares[0].key).sum()):
            shell.tell("cli.others_skipped", file=log.name, count=others)
    headers = [shell.say(f"column.{name}") for name in _COLUMNS]
    shell.table(headers, map(_cells, shares), align=" ==>>>")
    for share in shares:
        shell.note_access(share.ledgers)
        if share.problem:
            shell.warn(f"{share.key}: {shell.say.finding(share.problem)}")
    count = sum(share.new + share.different for share in shares)
    shell.tell("cli.dry_run" if dry_run else "cli.imported", count=count)
    if left_out := sum(len(log.problems) for log in logs):
        shell.tell("cli.cells_left_out", count=left_out)


def _show_columns(shell: Shell, log: Log) -> None:
    columns = [f"{shell.say(f'field.{field}')} ← {header}" for field, header in log.columns.items()]
    shell.tell("cli.columns_read", file=log.name, columns=columns)
    if log.ignored:
        shell.tell("cli.columns_ignored", file=log.name, columns=log.ignored)


def _cells(share: Imported) -> list[str]:
    counts = (share.new, share.different, share.already_there)
    return [share.key, *map(str, (share.first_day, share.last_day, *counts))]
