"""`coachbench analyze`: trend and expenditure for any log, with no home.

Polars and Altair are imported only once they are needed, so that `--help` stays quick.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer
from rich.console import Console
from rich.text import Text

from pipelines.importers.options import ReadOptions
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day, system_clock
from workbench.cli.options import (
    AsJson,
    ColumnOption,
    DateOrderOption,
    HeightOption,
    IntakeDayOption,
    IntakeRowsOption,
    LogFiles,
    SheetOption,
    WeightUnitOption,
    YearOption,
)
from workbench.cli.shell import Shell, shell_of

if TYPE_CHECKING:
    from polars import DataFrame

    from pipelines.importers.log import Log
    from workbench.insight.analysis import Analysis
    from workbench.reports.analysis_text import Table

_COLUMNS: Final = 80
_MOST_OUTLIERS: Final = 10

ReportPath = Annotated[
    Path | None,
    typer.Option("--report", metavar="OUT.html", help="Also write a report, with charts."),
]


def analyze(
    ctx: typer.Context,
    files: LogFiles,
    weight_unit: WeightUnitOption = None,
    date_order: DateOrderOption = None,
    year: YearOption = None,
    intake_day: IntakeDayOption = "same",
    intake_rows: IntakeRowsOption = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    height: HeightOption = None,
    as_json: AsJson = False,
    report: ReportPath = None,
) -> None:
    """Trend and expenditure for any log, with no set-up. Several files are read as one log."""
    from workbench.cli.documents.days import day_rows
    from workbench.cli.log_files import named_columns, read_files
    from workbench.insight.analysis import analyses_of, trend_days_of_logs

    shell = shell_of(ctx)
    options = ReadOptions(
        weight_unit=weight_unit,
        date_order=date_order,
        year=year,
        intake_day=intake_day,
        intake_rows=intake_rows,
        sheet=sheet,
        heights_cm=tuple(height or ()),
        columns=named_columns(column),
    )
    logs = read_files(shell, files, options)
    if all(log.records.is_empty() for log in logs):
        raise Refusal("table_no_usable_rows")
    days = trend_days_of_logs(logs)
    if report is not None:
        require_other_than(files, report)
        _write_report(shell, report, days, logs)
    if as_json:
        shell.json(day_rows(days))
    else:
        _print(shell, analyses_of(days))
    if report is not None:
        shell.warn(shell.say("analysis.saved", path=str(report)))


def require_other_than(files: Sequence[Path], report: Path) -> None:
    if report.exists() and any(report.samefile(file) for file in files):
        raise Refusal("report_is_input", path=str(report))


def _write_report(shell: Shell, path: Path, days: "DataFrame", logs: "Sequence[Log]") -> None:
    from workbench.insight.analysis import analyses_of
    from workbench.reports.analysis_report import analysis_report
    from workbench.reports.pages import require_writable, save

    require_writable(path)  # before the charts, which take a while
    save(path, analysis_report(analyses_of(days), logs, shell.say, kst_day(system_clock())))


def _print(shell: Shell, analyses: "Sequence[Analysis]") -> None:
    from workbench.reports.analysis_text import overview_table

    if len(analyses) == 1:
        _print_one(shell, analyses[0])
        return
    print_table(shell, overview_table(analyses, shell.say))
    if not any(analysis.has_intake for analysis in analyses):
        print_lines(shell, [shell.say("analysis.no_intake")])


def _print_one(shell: Shell, analysis: "Analysis") -> None:
    from workbench.reports import analysis_text as text

    say = shell.say
    if analysis.customer:
        shell.print(analysis.customer, style="bold")
    print_lines(shell, [text.span_of(analysis, say)], after_blank=False)
    if figures := text.figures_of(analysis, say):
        shell.print()
        shell.table(["", "", ""], [(each.label, each.value, each.note) for each in figures])
    print_lines(shell, text.cautions_on(analysis, say))
    print_lines(shell, text.remarks_on(analysis, say))
    _print_outliers(shell, text.outliers_of(analysis, say))
    shell.print()
    print_table(shell, text.periods_table(analysis, say))


def _print_outliers(shell: Shell, outliers: list[str]) -> None:
    if not outliers:
        return
    lines = [shell.say("analysis.outliers", count=len(outliers))]
    lines += [f"- {outlier}" for outlier in outliers[:_MOST_OUTLIERS]]
    if len(outliers) > _MOST_OUTLIERS:
        lines.append(shell.say("analysis.more", count=len(outliers) - _MOST_OUTLIERS))
    print_lines(shell, lines)


def print_table(shell: Shell, table: "Table") -> None:
    """A header's last word goes on a line of its own, which keeps the columns narrow."""
    headers = ["\n".join(header.rsplit(" ", 1)) for header in table.headers]
    shell.table(headers, table.rows, align=" ".ljust(len(headers), ">"))


def print_lines(shell: Shell, sentences: list[str], *, after_blank: bool = True) -> None:
    if sentences and after_blank:
        shell.print()
    for sentence in sentences:
        for line in Text(sentence).wrap(Console(), _COLUMNS):  # Hangul takes two columns
            shell.print(line.plain.rstrip())
