"""Prints or saves what a coach asked for."""

from datetime import date, datetime
from pathlib import Path

import polars as pl
import typer

from pipelines.cohort.views import VIEW_NAMES, ViewName, Views
from pipelines.frames import records_of
from pipelines.records.findings import Refusal
from pipelines.trends.projection import Projected
from workbench import table_files
from workbench.cli.documents.candidates import candidate_document
from workbench.cli.shell import Shell
from workbench.insight.progress import Progress
from workbench.insight.reading import Reading, read_one, read_views
from workbench.insight.what_if import Difference, try_target
from workbench.reports import progress_text, what_if_text
from workbench.reports.documents import CustomerReport, customer_report, practice_report
from workbench.reports.pages import save
from workbench.wording.phrases import Phrases

MOST_PRINTED_ROWS = 1_000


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


def show_table(shell: Shell, table: pl.DataFrame, as_json: bool) -> None:
    if as_json:
        typer.echo(table.write_json().encode())
        return
    align = "".join(">" if dtype.is_numeric() else " " for dtype in table.dtypes)
    shell.table(table.columns, table_files.text_rows(table.head(MOST_PRINTED_ROWS)), align)
    phrase = "sql.first_rows" if len(table) > MOST_PRINTED_ROWS else "sql.rows"
    shell.warn(shell.say(phrase, count=len(table), shown=MOST_PRINTED_ROWS))


def save_table(shell: Shell, table: pl.DataFrame, name: str, path: Path) -> None:
    _save(shell, path, table_files.table_file(table, _format_of(path), name))


def save_views(shell: Shell, views: Views, wanted: str | None, usual: ViewName, path: Path) -> None:
    if wanted is None and _format_of(path) == "xlsx":
        _save(shell, path, table_files.xlsx_file(views.all()))
        return None
    for name in VIEW_NAMES:
        if name == (wanted or usual):
            return save_table(shell, views.named(name), name, path)
    raise Refusal("view_unknown", name=wanted, views=VIEW_NAMES)


def save_report(shell: Shell, reading: Reading, kind: CustomerReport | None, path: Path) -> None:
    """A customer's report is made to be passed on, so by default it is in their language."""
    if kind is None:
        _save(shell, path, practice_report(reading.views, reading.left_out, shell.say))
        return
    progress = Progress(reading.views)
    say = Phrases(shell.named_language or progress.customer.authority.profile.language)
    _save(shell, path, customer_report(kind, progress, say))


def show_projection(shell: Shell, views: Views, energy_kcal: int | None, as_json: bool) -> None:
    progress, say = Progress(views), shell.say
    trial = None if energy_kcal is None else try_target(progress, energy_kcal)
    present = progress.require_forecast()
    if as_json:
        shell.json(records_of(Projected, (trial.supposed if trial else present).path))
    elif trial:
        comparison = what_if_text.comparison(progress, trial, say)
        shell.table(comparison.headers, comparison.rows)
    else:
        figures = progress_text.forecast_figures(progress, present, say)
        shell.table(["", "", ""], [[each.label, each.value, each.note] for each in figures])
    if trial:
        assumed = what_if_text.assumptions(progress, trial, say)
        remarks = [f"{column}: {text}" for column, text in assumed.items()]
        remarks += [*map(say.finding, trial.broken), *what_if_text.warnings(progress, trial, say)]
    else:
        remarks = progress_text.forecast_remarks(progress, present, say)
    shell.warn("\n".join([*remarks, say("progress.about_projection")]))


def show_differences(
    shell: Shell, differences: list[Difference], everyone: int, as_json: bool
) -> None:
    if as_json:
        pairs = [map(candidate_document, (each.before, each.after)) for each in differences]
        shell.json([{"before": before, "after": after} for before, after in pairs])
        return
    if differences:
        table = what_if_text.differences_table(differences, shell.say)
        shell.table(table.headers, table.rows)
    shell.tell("what_if.would_change", count=len(differences), everyone=everyone)


def _format_of(path: Path) -> table_files.TableFormat:
    for table_format in table_files.TABLE_FORMATS:
        if path.suffix.lower() == f".{table_format}":
            return table_format
    raise Refusal("format_unknown", path=str(path))


def _save(shell: Shell, path: Path, content: str | bytes) -> None:
    save(path, content)
    shell.warn(shell.say("cli.saved", path=path))
