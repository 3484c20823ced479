"""Reads the views for a coach's command, and saves them as tables or reports."""

from datetime import date, datetime
from pathlib import Path

import polars as pl

from pipelines.cohort.views import VIEW_NAMES, ViewName, Views
from pipelines.records.findings import Refusal
from workbench import table_files
from workbench.cli.shell import Shell
from workbench.insight.progress import Progress
from workbench.insight.reading import Reading, read_one, read_views
from workbench.reports.customer_report import CustomerReport, customer_report
from workbench.reports.files import save
from workbench.reports.practice_report import practice_report


def read_everyone(
    shell: Shell, as_of: date | None = None, known_at: datetime | None = None
) -> Reading:
    reading = read_views(shell.home, shell.everyone(), as_of, known_at, shell.reading)
    for finding in reading.left_out:
        shell.warn(shell.say.finding(finding))
    return reading


def read_customer(
    shell: Shell, key: str, as_of: date | None = None, known_at: datetime | None = None
) -> Reading:
    return Reading(read_one(shell.home, shell.customer(key), as_of, known_at), left_out=[])


def save_table(shell: Shell, table: pl.DataFrame, name: str, path: Path) -> None:
    _save(shell, path, table_files.table_file(table, _format_of(path), name))


def save_views(shell: Shell, views: Views, wanted: str | None, usual: ViewName, path: Path) -> None:
    """The view that is wanted or, if none is, all of them for a workbook and else the usual one."""
    if wanted is None and _format_of(path) == "xlsx":
        _save(shell, path, table_files.xlsx_file(views.all()))
        return
    for name in VIEW_NAMES:
        if name == (wanted or usual):
            save_table(shell, views.named(name), name, path)
            return
    raise Refusal("view_unknown", name=wanted, views=VIEW_NAMES)


def save_report(shell: Shell, reading: Reading, kind: CustomerReport | None, path: Path) -> None:
    """Without a kind, the practice's week."""
    if kind is None:
        page = practice_report(reading.views, reading.left_out, shell.say)
    else:
        page = customer_report(kind, Progress(reading.views), shell.named_language)
    _save(shell, path, page)


def _format_of(path: Path) -> table_files.TableFormat:
    for table_format in table_files.TABLE_FORMATS:
        if path.suffix.lower() == f".{table_format}":
            return table_format
    raise Refusal("format_unknown", path=str(path))


def _save(shell: Shell, path: Path, content: str | bytes) -> None:
    save(path, content)
    shell.warn(shell.say("cli.saved", path=path))
