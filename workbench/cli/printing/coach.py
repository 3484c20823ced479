"""Prints the answers to a coach's questions: a query, a projection, and a tried policy."""

from typing import Final

import polars as pl
import typer

from pipelines.frames import records_of
from pipelines.trends.projection import Projected
from workbench import table_files
from workbench.cli.documents.candidates import candidate_document
from workbench.cli.printing.layout import print_figures
from workbench.cli.shell import Shell
from workbench.insight.progress import Progress
from workbench.insight.what_if import ChangedDecision, TargetTrial
from workbench.reports import progress_text, what_if_text

_MOST_PRINTED_ROWS: Final = 1_000


def show_table(shell: Shell, table: pl.DataFrame, as_json: bool) -> None:
    if as_json:
        typer.echo(table.write_json().encode())
        return
    align = "".join(">" if dtype.is_numeric() else " " for dtype in table.dtypes)
    shell.table(table.columns, table_files.text_rows(table.head(_MOST_PRINTED_ROWS)), align)
    phrase = "sql.first_rows" if len(table) > _MOST_PRINTED_ROWS else "sql.rows"
    shell.warn(shell.say(phrase, count=len(table), shown=_MOST_PRINTED_ROWS))


def show_projection(
    shell: Shell, progress: Progress, trial: TargetTrial | None, as_json: bool
) -> None:
    """On the active target or, with a trial, on another beside it."""
    say, present = shell.say, progress.require_forecast()
    if as_json:
        shell.json(records_of(Projected, (trial.supposed if trial else present).path))
    elif trial:
        comparison = what_if_text.comparison(progress, trial, say)
        shell.table(comparison.headers, comparison.rows)
    else:
        print_figures(shell, progress_text.forecast_figures(progress, present, say))
    if trial:
        assumed = what_if_text.assumptions(progress, trial, say)
        remarks = [f"{column}: {text}" for column, text in assumed.items()]
        remarks += [*map(say.finding, trial.broken), *what_if_text.warnings(progress, trial, say)]
    else:
        remarks = progress_text.forecast_remarks(progress, present, say)
    shell.warn("\n".join([*remarks, say("progress.about_projection")]))


def show_differences(
    shell: Shell, differences: list[ChangedDecision], everyone: int, as_json: bool
) -> None:
    if as_json:
        pairs = [map(candidate_document, (each.before, each.after)) for each in differences]
        shell.json([{"before": before, "after": after} for before, after in pairs])
        return
    if differences:
        table = what_if_text.differences_table(differences, shell.say)
        shell.table(table.headers, table.rows)
    shell.tell("what_if.would_change", count=len(differences), everyone=everyone)
