"""`coachbench evaluate`: how accurate the estimate is, in simulation and on one's own logs."""

from pathlib import Path
from typing import Annotated, Final

import typer

from pipelines.importers.options import ReadOptions
from workbench.cli.commands.analyze import ReportPath
from workbench.cli.options import (
    AsJson,
    ColumnOption,
    DateOrderOption,
    HeightOption,
    IntakeDayOption,
    IntakeRowsOption,
    SheetOption,
    WeightUnitOption,
    YearOption,
)
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused
from workbench.cli.workers import Scheduler

FEWEST_CUSTOMERS: Final = 20  # for whom an interval still means what it says
MOST_CUSTOMERS: Final = 20_000
USUAL_CUSTOMERS: Final = 150
USUAL_SEED: Final = 2026

Logs = Annotated[
    list[Path] | None, typer.Argument(metavar="[FILE]...", help="Backtest on these logs.")
]
OnPractice = Annotated[bool, typer.Option("--practice", help="Backtest on the home's customers.")]
Simulate = Annotated[bool, typer.Option("--simulate", help="Simulate as well as backtest.")]
Customers = Annotated[
    int,
    typer.Option(
        min=FEWEST_CUSTOMERS, max=MOST_CUSTOMERS, metavar="N", help="Simulated, in each cohort."
    ),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed, the same scores.")]
Cohorts = Annotated[
    list[str] | None, typer.Option("--cohort", metavar="NAME", help="Only these simulated cohorts.")
]
Bodies = Annotated[
    list[str] | None, typer.Option("--body", metavar="plain|hall", help="Only this body model.")
]


def evaluate(
    ctx: typer.Context,
    files: Logs = None,
    practice: OnPractice = False,
    simulate: Simulate = False,
    customers: Customers = USUAL_CUSTOMERS,
    seed: Seed = USUAL_SEED,
    cohort: Cohorts = None,
    body: Bodies = None,
    scheduler: Scheduler = None,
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
    """Measure the estimate: on simulated customers or, given logs, by forecasting them."""
    from pipelines.evaluation.scores import trial_of
    from workbench.cli.commands.analyze import require_other_than
    from workbench.cli.log_files import named_columns
    from workbench.cli.printing import evaluation as evaluating
    from workbench.cli.workers import workers_for
    from workbench.reports.pages import require_writable

    if files and practice:
        raise Misused("logs_or_practice", "--practice")
    shell = shell_of(ctx)
    trial = trial_of(customers, seed, cohort or (), body or ())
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
    backtest = evaluating.backtest_files(shell, files, options) if files else None
    if practice:
        backtest = evaluating.backtest_practice(shell)
    if report is not None:  # before the simulation, which takes a while
        require_other_than(files or (), report)
        require_writable(report)
    names_a_trial = trial != trial_of(USUAL_CUSTOMERS, USUAL_SEED, (), ())
    simulates = simulate or names_a_trial or backtest is None
    scores = trial.run(workers_for(shell, "evaluate.simulating", scheduler)) if simulates else []
    evaluating.show(shell, scores, seed, backtest, as_json=as_json)
    if report is not None:
        evaluating.save_report(shell, scores, seed, backtest, report)
