"""`coachbench analyze`: trend and expenditure for any log, with no home."""

import typer

from pipelines.records.units import kst_day, system_clock
from workbench.cli.option_groups import LogOptions, with_groups
from workbench.cli.options import AsJson, LogFiles, ReportPath
from workbench.cli.shell import shell_of
from workbench.reports.files import require_writable, save

app = typer.Typer()


@app.command()
@with_groups
def analyze(
    ctx: typer.Context,
    files: LogFiles,
    options: LogOptions,
    as_json: AsJson = False,
    report: ReportPath = None,
) -> None:
    """Trend and expenditure for any log, with no set-up. Several files are read as one log."""
    from workbench.cli.documents.days import day_rows
    from workbench.cli.log_files import read_files, require_some_rows
    from workbench.cli.printing.analysis import print_analyses
    from workbench.insight.analysis import analyses_of, trend_days_of_logs

    shell = shell_of(ctx)
    logs = read_files(shell, files, options)
    require_some_rows(logs)
    days = trend_days_of_logs(logs)
    if report is not None:
        require_writable(report, files)  # before Altair and the charts, which take a while
        from workbench.reports.analysis_report import analysis_report

        save(report, analysis_report(analyses_of(days), logs, shell.say, kst_day(system_clock())))
    if as_json:
        shell.json(day_rows(days))
    else:
        print_analyses(shell, analyses_of(days))
    if report is not None:
        shell.warn(shell.say("analysis.saved", path=str(report)))
