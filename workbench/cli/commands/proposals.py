"""Commands that compute candidates, record proposals, and show what waits for a person."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.records.findings import Refusal
from workbench.cli.options import AsJson, AsOf, By, KnownAt, OnlyCustomer, RevisionId
from workbench.cli.shell import Shell, shell_of
from workbench.cli.usage import Misused
from workbench.cli.workers import Scheduler, workers_for

if TYPE_CHECKING:
    from workbench.case import Case

app = typer.Typer()


@app.command()
def candidates(
    ctx: typer.Context,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    customer: OnlyCustomer = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Compute snapshots and candidates. It records nothing."""
    from workbench.cli.documents.candidates import candidate_document
    from workbench.cli.printing.layout import warn_of_damage
    from workbench.insight.candidates import look

    shell = shell_of(ctx)
    if customer is not None and scheduler:
        raise Misused("one_customer", "--scheduler")
    if customer is None:
        shell.note_everyone()
    only = None if customer is None else shell.customer(customer)
    workers = workers_for(shell, "shards.computing", scheduler, shell.home)
    seen = look(shell.home, only, as_of, known_at, workers)
    warn_of_damage(shell, seen.damaged)
    if as_json:
        shell.json([candidate_document(each) for each in seen.candidates])
        return
    from workbench.cli.printing.candidates import print_candidates  # JSON is spared its Polars

    print_candidates(shell, seen.candidates)


@app.command()
def run(
    ctx: typer.Context,
    reports: Annotated[
        bool, typer.Option("--reports", help="Also propose the weekly reports that are due.")
    ] = False,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Record the proposals that are due, and print them."""
    from workbench.cli.printing.revisions import show_run
    from workbench.review.run import proposals

    shell = shell_of(ctx)
    result = proposals.run(
        shell.home,
        shell.actor(by),
        lambda due: shell.progress(due, "cli.proposing"),
        everyone=shell.everyone(),
        with_reports=reports,
        reading=shell.reading,
    )
    result = proposals.with_opinions(
        shell.home, result, lambda asked: shell.progress(asked, "opinion.title")
    )
    show_run(shell, result, as_json)


@app.command()
def queue(ctx: typer.Context, as_json: AsJson = False) -> None:
    """List what waits for a person, most urgent first. With --json, the open revisions."""
    from workbench.cli.printing.revisions import show_queue
    from workbench.queue.items import read_queue

    shell = shell_of(ctx)
    show_queue(shell, read_queue(shell.home, shell.everyone(), shell.reading), as_json)


@app.command()
def show(
    ctx: typer.Context,
    revision: RevisionId,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Save a weekly report's chart.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a revision: its evidence, its exact message and its history."""
    from workbench.case import read_case
    from workbench.cli.printing.revisions import show_revision

    shell = shell_of(ctx)
    case = read_case(shell.home, shell.owner_of(revision))
    if chart:
        _save_chart(shell, case, revision, chart)
    show_revision(shell, case, revision, as_json)


@app.command()
def dismiss(
    ctx: typer.Context,
    key: Annotated[
        str | None, typer.Argument(metavar="[KEY]", help="Without one, the bot's last outage.")
    ] = None,
    by: By = None,
) -> None:
    """Take a customer's no-response, extension and renewal items off the queue."""
    from workbench.agenda import outages
    from workbench.case import read_case
    from workbench.queue import notices

    shell = shell_of(ctx)
    if key is None:
        changed = outages.dismiss(shell.home)
    else:
        ledgers = shell.customer(key)
        shown = notices.calendar_notices(shell.home, read_case(shell.home, ledgers))
        changed = sum(notices.dismiss(shell.home, ledgers, each.name) for each in shown) > 0
    shell.done("agenda.dismissed", changed=changed)


def _save_chart(shell: Shell, case: "Case", revision_id: str, path: Path) -> None:
    from workbench.charts.images import week_chart_png
    from workbench.insight.reading import require_consent
    from workbench.reports.files import save

    require_consent(case.customer)
    if (chart := case.revision(revision_id).content.chart) is None:
        raise Refusal("revision_has_no_chart", revision=revision_id)
    save(path, week_chart_png(chart))
    shell.warn(shell.say("cli.chart_saved", path=path))
