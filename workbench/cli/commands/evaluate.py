"""`coachbench evaluate`: how accurate the estimate is, in simulation and on one's own logs."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Final

import typer

from pipelines.records.units import kst_day, system_clock
from workbench.cli.option_groups import LogOptions, OptionGroup, with_groups
from workbench.cli.options import AsJson, ReportPath
from workbench.cli.shell import Shell, shell_of
from workbench.cli.usage import Misused
from workbench.cli.workers import Scheduler, workers_for
from workbench.reports.files import require_writable, save

if TYPE_CHECKING:
    from pipelines.evaluation.backtest import Backtest
    from pipelines.evaluation.scores import Trial

app = typer.Typer()

_FEWEST_CUSTOMERS: Final = 20  # for whom an interval still means what it says
_MOST_CUSTOMERS: Final = 20_000

Logs = Annotated[
    list[Path] | None, typer.Argument(metavar="[FILE]...", help="Backtest on these logs.")
]
OnPractice = Annotated[bool, typer.Option("--practice", help="Backtest on the home's customers.")]
Simulate = Annotated[bool, typer.Option("--simulate", help="Simulate as well as backtest.")]


@dataclass(frozen=True)
class TrialOptions(OptionGroup):
    """Which simulation to run."""

    customers: Annotated[
        int,
        typer.Option(
            min=_FEWEST_CUSTOMERS,
            max=_MOST_CUSTOMERS,
            metavar="N",
            help="Simulated, in each cohort.",
        ),
    ] = 150
    seed: Annotated[
        int, typer.Option(min=0, metavar="N", help="The same seed, the same scores.")
    ] = 2026
    cohort: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only these simulated cohorts.")
    ] = None
    body: Annotated[
        list[str] | None, typer.Option(metavar="plain|hall", help="Only this body model.")
    ] = None

    def trial(self) -> "Trial":
        from pipelines.evaluation.scores import trial_of

        return trial_of(self.customers, self.seed, self.cohort or (), self.body or ())


@app.command()
@with_groups
def evaluate(
    ctx: typer.Context,
    files: Logs = None,
    *,
    practice: OnPractice = False,
    simulate: Simulate = False,
    simulation: TrialOptions,
    scheduler: Scheduler = None,
    options: LogOptions,
    as_json: AsJson = False,
    report: ReportPath = None,
) -> None:
    """Measure the estimate: on simulated customers or, given logs, by forecasting them."""
    from workbench.cli.printing.evaluation import show_evaluation
    from workbench.reports.evaluation_text import Evaluation

    if files and practice:
        raise Misused("logs_or_practice", "--practice")
    shell = shell_of(ctx)
    trial = simulation.trial()
    backtest = _backtest(shell, files, options) if files or practice else None
    if report is not None:  # before the simulation, which takes a while
        require_writable(report, files or ())
    simulates = simulate or backtest is None or trial != TrialOptions().trial()
    scores = trial.run(workers_for(shell, "evaluate.simulating", scheduler)) if simulates else []
    evaluation = Evaluation(backtest, scores, simulation.seed)
    show_evaluation(shell, evaluation, as_json)
    if report is not None:
        from workbench.reports.evaluation_report import evaluation_report

        save(report, evaluation_report(evaluation, shell.say, kst_day(system_clock())))
        shell.warn(shell.say("analysis.saved", path=str(report)))


def _backtest(shell: Shell, files: list[Path] | None, options: LogOptions) -> "Backtest":
    """Of the files or, with none, of the home's customers."""
    from pipelines.evaluation.backtest import backtest, backtest_of
    from workbench.cli.log_files import read_files, require_some_rows
    from workbench.cli.views import read_everyone
    from workbench.insight.analysis import trend_days_of_logs

    if not files:
        return backtest_of(read_everyone(shell).views)
    logs = read_files(shell, files, options)
    require_some_rows(logs)
    return backtest(trend_days_of_logs(logs))
