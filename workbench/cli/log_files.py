"""Reads log files for a command, and says what was odd about them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as ProgressBar

from pipelines.importers.cells.headers import UNITS_OF, meaning_of
from pipelines.importers.files.sources import FileProgress
from pipelines.importers.log import Log
from pipelines.importers.options import CHOICES, Choice, ReadOptions
from pipelines.importers.quoting import excerpt
from pipelines.importers.reader import read_logs, require_columns_found, require_one_year
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day, system_clock
from workbench.cli.option_groups import COLUMN_FIELDS, LogOptions
from workbench.cli.shell import Shell
from workbench.cli.usage import Misused
from workbench.diary.importing.column_memory import with_remembered_columns

_PROBLEMS_SHOWN: Final = 20


def read_files(shell: Shell, files: Sequence[Path], given: LogOptions) -> list[Log]:
    options = _read_options(given)
    if Home.is_at(shell.home_path):
        options = with_remembered_columns(Home(shell.home_path), options)
    logs = [log for path in files for log in _read(shell, path, options)]
    require_columns_found(logs, options)
    require_one_year(logs, options)
    for log in logs:
        for found in (*log.notes, *log.problems[:_PROBLEMS_SHOWN]):
            shell.warn(f"{log.name}: {shell.say.finding(found)}")
        if (more := len(log.problems) - _PROBLEMS_SHOWN) > 0:
            shell.warn(shell.say("cli.more_problems", file=log.name, more=more))
    return logs


def require_some_rows(logs: Sequence[Log]) -> None:
    if all(log.records.is_empty() for log in logs):
        raise Refusal("table_no_usable_rows")


def _read_options(given: LogOptions) -> ReadOptions:
    return ReadOptions(
        weight_unit=given.weight_unit,
        date_order=given.date_order,
        year=given.year,
        intake_day=given.intake_day,
        intake_rows=given.intake_rows,
        sheet=given.sheet,
        heights_cm=tuple(given.height or ()),
        columns=_named_columns(given.column),
    )


def _named_columns(pairs: Sequence[str] | None) -> dict[str, Choice]:
    """`--column weight=몸상태`, where the field may have any name that a header could give it."""
    columns = {}
    for pair in pairs or []:
        name, _, header = pair.partition("=")
        choice = next((each for each in CHOICES if each in (name, _field_named(name))), None)
        if choice is None or not header.strip():
            raise Misused("column", "--column", fields=COLUMN_FIELDS)
        columns[header] = choice
    return columns


def _field_named(name: str) -> str | None:
    """None for a name such as `weight_lb`, whose unit would be lost."""
    meaning = meaning_of(name)
    if meaning and meaning.unit in (None, *UNITS_OF.get(meaning.field, ())[:1]):
        return meaning.field
    return "muscle_g" if name == "muscle" else None


def _read(shell: Shell, path: Path, options: ReadOptions) -> list[Log]:
    try:
        with _progress_bar() as progress:
            return read_logs(path, options, kst_day(system_clock()), progress)
    except Refusal:
        shell.warn(shell.say("cli.file_refused", file=str(path)))
        raise


@contextmanager
def _progress_bar() -> Iterator[FileProgress]:
    """On a terminal only, and only once a file has taken more than one step."""
    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)
    columns = (name, BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
    with ProgressBar(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=1, visible=False)

        def show(file: str, share: float) -> None:
            bar.update(task, description=excerpt(file), completed=share, visible=share < 1)

        yield show
