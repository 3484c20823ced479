"""Prints what `evaluate` has found: the backtest, the simulation, or both."""

from collections.abc import Sequence

from pipelines.evaluation.backtest import Backtest
from pipelines.evaluation.scores import Score
from workbench.cli.documents.evaluation import evaluation_document
from workbench.cli.printing.layout import print_lines, print_table
from workbench.cli.shell import Shell
from workbench.reports import evaluation_text as text
from workbench.reports.parts import Table


def show_evaluation(shell: Shell, evaluation: text.Evaluation, as_json: bool) -> None:
    if as_json:
        shell.json(evaluation_document(evaluation))
        return
    if evaluation.backtest:
        _print_backtest(shell, evaluation.backtest)
    if evaluation.backtest and evaluation.scores:
        shell.print()
    if evaluation.scores:
        _print_trial(shell, evaluation.scores, evaluation.seed)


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
