"""A coach's commands, which read and never write a ledger."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli.options import AsJson, AsOf, Key, KnownAt, OnlyCustomer
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused

app = typer.Typer()


@app.command()
def sql(
    ctx: typer.Context,
    query: Annotated[str, typer.Argument(help='One SELECT. Try "SHOW TABLES" or "DESCRIBE days".')],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save it as .xlsx, .csv or .parquet.")
    ] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    as_json: AsJson = False,
) -> None:
    """Query the views of days, snapshots, candidates, revisions, deliveries and more."""
    from pipelines.cohort.user_sql import run_query
    from workbench.cli.printing.coach import show_table
    from workbench.cli.views import read_everyone, save_table

    shell = shell_of(ctx)
    result = run_query(query, read_everyone(shell, as_of, known_at).views.all())
    if out:
        save_table(shell, result, "query", out)
    if as_json or not out:
        show_table(shell, result, as_json)


@app.command()
def report(
    ctx: typer.Context,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help=".html for a report; .xlsx, .csv or .parquet.")
    ],
    customer: OnlyCustomer = None,
    kind: Annotated[
        Literal["progress", "plan"] | None,
        typer.Option(help="Which of a customer's reports; by default, progress."),
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="VIEW", help="The view to export; .xlsx takes them all.")
    ] = None,
    as_of: AsOf = None,
    known_at: KnownAt = None,
) -> None:
    """Write a customer's progress or plan, or else the practice's week; or export tables."""
    from workbench.cli.views import read_customer, read_everyone, save_report, save_views

    is_page = out.suffix.lower() in (".html", ".htm")
    if kind and not (customer and is_page):
        raise Misused("kind_of_report", "--kind")
    if table and is_page:
        raise Misused("table", "--table")
    shell = shell_of(ctx)
    if customer is None:
        reading = read_everyone(shell, as_of, known_at)
    else:
        reading = read_customer(shell, customer, as_of, known_at)
    if is_page:
        save_report(shell, reading, (kind or "progress") if customer else None, out)
    else:
        save_views(shell, reading.views, table, "days" if customer else "cohort", out)


@app.command()
def project(
    ctx: typer.Context,
    key: Key,
    energy: Annotated[
        int | None, typer.Option(metavar="N", help="Another daily target to compare, in kcal.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show where a customer's weight is heading, and when it reaches their goal."""
    from workbench.cli.printing.coach import show_projection
    from workbench.cli.views import read_customer
    from workbench.insight.progress import Progress
    from workbench.insight.what_if import try_target

    shell = shell_of(ctx)
    progress = Progress(read_customer(shell, key).views)
    trial = None if energy is None else try_target(progress, energy)
    show_projection(shell, progress, trial, as_json)


@app.command("what-if")
def what_if(
    ctx: typer.Context,
    policy: Annotated[
        Path, typer.Argument(metavar="FILE", help="A policy, as for `policy approve`.")
    ],
    as_json: AsJson = False,
) -> None:
    """Show which of today's decisions another policy would change."""
    from workbench.cli.printing.coach import show_differences
    from workbench.cli.views import read_everyone
    from workbench.insight.what_if import try_policy
    from workbench.practice.policy import read_policy

    shell = shell_of(ctx)
    supposed, views = read_policy(policy), read_everyone(shell).views
    show_differences(shell, try_policy(views, supposed), len(views.batch), as_json)
