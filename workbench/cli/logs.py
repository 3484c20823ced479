"""Reads log files for a command, and says on standard error what was odd about them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

from pipelines.importers.logs import Log, read_log
from pipelines.importers.options import ReadOptions
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day, system_clock
from workbench.cli.shell import Shell

PROBLEMS_SHOWN: Final = 20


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
