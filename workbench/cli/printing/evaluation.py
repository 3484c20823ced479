"""What `evaluate` reads, and how it shows the result."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import asdict

from pipelines.evaluation.backtest import METHODS, Backtest, backtest, backtest_of
from pipelines.evaluation.scores import Score
from pipelines.importers.options import ReadOptions
from pipelines.records.findings import Refusal
from pipelines.records.units import kst_day, system_clock
from workbench.cli.commands.analyze import print_lines, print_table
from workbench.cli.log_files import read_files
from workbench.cli.printing.views import read_everyone
from workbench.cli.shell import Shell
from workbench.insight.analysis import trend_days_of_logs
from workbench.reports import evaluation_text as text
from workbench.reports.analysis_text import Table
from workbench.reports.evaluation_report import evaluation_report
from workbench.reports.pages import save


def backtest_files(shell: Shell, files: Sequence[Path], options: ReadOptions) -> Backtest:
    logs = read_files(shell, files, options)
    if all(log.records.is_empty() for log in logs):
        raise Refusal("table_no_usable_rows")
    return backtest(trend_days_of_logs(logs))


def backtest_practice(shell: Shell) -> Backtest:
    return backtest_of(read_everyone(shell).views)


def show(
    shell: Shell, scores: Sequence[Score], seed: int, tested: Backtest | None, *, as_json: bool
) -> None:
    if as_json:
        simulated = [{"part": "closed_loop", "seed": seed, **asdict(each)} for each in scores]
        shell.json([*(_backtest_rows(tested) if tested else ()), *simulated])
        return
    if tested:
        _print_backtest(shell, tested)
    if tested and scores:
        shell.print()
    if scores:
        _print_trial(shell, scores, seed)


def save_report(
    shell: Shell, scores: Sequence[Score], seed: int, tested: Backtest | None, path: Path
) -> None:
    save(path, evaluation_report(scores, seed, tested, shell.say, kst_day(system_clock())))
    shell.warn(shell.say("analysis.saved", path=str(path)))


def _backtest_rows(tested: Backtest) -> Iterator[dict[str, object]]:
    for each in tested.accuracy:
        yield {"part": "backtest", **asdict(each)}
    yield {"part": "backtest_ranges", "ranges": tested.ranges, "held_bp": tested.ranges_held_bp}
    for row in tested.by_customer().iter_rows(named=True):
        errors_g = {method: row.pop(method) for method in METHODS}
        yield {"part": "backtest_customer", **row, "error_g": errors_g}


def _print_backtest(shell: Shell, tested: Backtest) -> None:
    say = shell.say
    shell.print(say("evaluate.backtest"), style="bold")
    print_lines(shell, [say("evaluate.about_backtest")], after_blank=False)
    _print_titled(shell, text.accuracy_table(tested, say))
    print_lines(shell, text.backtest_remarks(tested, say))
    if tested.is_of_several:
        _print_titled(shell, text.customers_table(tested, say))


def _print_trial(shell: Shell, scores: Sequence[Score], seed: int) -> None:
    say = shell.say
    shell.print(say("evaluate.trial"), style="bold")
    about = say("evaluate.about_trial", count=scores[0].customers, seed=seed)
    print_lines(shell, [about, say("evaluate.about_columns")], after_blank=False)
    for body, theirs in text.by_body(scores).items():
        shell.print()
        shell.print(say(f"body.{body}"), style="bold")
        for table in text.trial_tables(theirs, say):
            _print_titled(shell, table)
    verdict, *exceptions = text.trial_verdict(scores, say)
    print_lines(shell, [verdict, *(f"- {each}" for each in exceptions)])
    print_lines(shell, [say("evaluate.only_simulated")])


def _print_titled(shell: Shell, table: Table) -> None:
    print_lines(shell, [table.title])
    print_table(shell, table)
