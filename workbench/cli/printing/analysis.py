"""Prints what `analyze` has found: one person in full, or several as a table."""

from collections.abc import Sequence
from typing import Final

from workbench.cli.printing.layout import print_figures, print_lines, print_table
from workbench.cli.shell import Shell
from workbench.insight.analysis import Analysis
from workbench.reports import analysis_text as text

_MOST_OUTLIERS: Final = 10


def print_analyses(shell: Shell, analyses: Sequence[Analysis]) -> None:
    if len(analyses) == 1:
        _print_one(shell, analyses[0])
        return
    print_table(shell, text.overview_table(analyses, shell.say))
    if not any(analysis.has_intake for analysis in analyses):
        print_lines(shell, [shell.say("analysis.no_intake")])


def _print_one(shell: Shell, analysis: Analysis) -> None:
    say = shell.say
    if analysis.customer:
        shell.print(analysis.customer, style="bold")
    print_lines(shell, [text.span_of(analysis, say)], after_blank=False)
    if figures := text.figures_of(analysis, say):
        shell.print()
        print_figures(shell, figures)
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
