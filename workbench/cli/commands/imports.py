"""Commands that bring files in, list past imports, and undo one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Final

import typer

from pipelines.importers.options import ReadOptions
from workbench.cli.options import (
    AsJson,
    By,
    ColumnOption,
    DateOrderOption,
    DryRun,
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
    from pipelines.importers.log import Log
    from pipelines.ledger.home import Ledgers
    from workbench.diary.batches import PastImport
    from workbench.diary.imports import Imported

app = typer.Typer()

_SHARE_COLUMNS: Final = ("key", "first", "last", "new", "different", "already_there")
_PAST_COLUMNS: Final = ("id", "when", "by", "what", "whose", "days", "rows")

OneCustomer = Annotated[
    str | None, typer.Option("--customer", metavar="KEY", help="For this customer only.")
]


@app.command("import")
def import_files(
    ctx: typer.Context,
    files: LogFiles,
    customer: Annotated[
        str | None,
        typer.Option(metavar="KEY", help="Whose rows they are, if the file does not say."),
    ] = None,
    weight_unit: WeightUnitOption = None,
    date_order: DateOrderOption = None,
    year: YearOption = None,
    intake_day: IntakeDayOption = "same",
    intake_rows: IntakeRowsOption = None,
    column: ColumnOption = None,
    sheet: SheetOption = None,
    height: HeightOption = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Append the observations in log files. Importing a file again adds only what is new."""
    from workbench.cli.log_files import named_columns, read_files
    from workbench.diary.imports import import_logs

    shell = shell_of(ctx)
    home = shell.home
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
    shares = import_logs(
        home,
        logs,
        customer,
        shell.actor(by),
        dry_run=dry_run,
        track=lambda everyone: shell.progress(everyone, "importing.working"),
    )
    for share in shares:
        shell.note_access(share.ledgers)
        if share.problem:
            shell.warn(f"{share.key}: {shell.say.finding(share.problem)}")
    if as_json:
        shell.json([_share_document(share) for share in shares])
    else:
        _show_logs(shell, logs)
        _show_shares(shell, shares)
        _show_outcome(shell, logs, shares, dry_run=dry_run)
    if all(each.problem for each in shares):
        raise typer.Exit(1)


@app.command("imports")
def list_imports(ctx: typer.Context, customer: OneCustomer = None, as_json: AsJson = False) -> None:
    """List past imports, the newest first, with the ids that undo them."""
    from workbench.diary.batches import past_imports

    shell = shell_of(ctx)
    past = past_imports(_customers(shell, customer))
    if as_json:
        shell.json([_past_document(each) for each in past])
    elif not past:
        shell.tell("importing.none_yet")
    else:
        headers = [shell.say(f"import_column.{name}") for name in _PAST_COLUMNS]
        shell.table(headers, [_past_cells(shell, each) for each in past], align="==   =>")


@app.command("undo-import")
def undo(
    ctx: typer.Context,
    identity: Annotated[str, typer.Argument(metavar="ID", help="An import's id, from `imports`.")],
    customer: OneCustomer = None,
    by: By = None,
) -> None:
    """Void what an import brought, safety flags aside. Its files can then be imported again."""
    from workbench.diary.batches import undo_import
    from workbench.reports.import_text import undoing_text

    shell = shell_of(ctx)
    undone = undo_import(shell.home, identity, _customers(shell, customer), shell.actor(by))
    for ledgers in undone.customers:
        shell.note_access(ledgers)
    shell.print(undoing_text(shell.say, undone.rows, undone.flags_kept, undone.damaged))


def _customers(shell: Shell, key: str | None) -> "list[Ledgers]":
    return shell.everyone() if key is None else [shell.customer(key)]


def _show_logs(shell: Shell, logs: "Sequence[Log]") -> None:
    from workbench.reports.import_text import summary_of

    for log in logs:
        summary = summary_of(shell.say, log)
        shell.print(f"{log.name}: {summary.overview}")
        if summary.ranges:
            shell.print(f"{log.name}: {summary.ranges}")
        if columns := [f"{field} ← {header}" for field, header in summary.columns]:
            shell.tell("cli.columns_read", file=log.name, columns=columns)
        if log.ignored:
            shell.tell("cli.columns_ignored", file=log.name, columns=log.ignored)


def _show_shares(shell: Shell, shares: "Sequence[Imported]") -> None:
    from workbench.reports.import_text import difference_lines

    headers = [shell.say(f"column.{name}") for name in _SHARE_COLUMNS]
    shell.table(headers, [_share_cells(shell, share) for share in shares], align=" ==>>>")
    for line in difference_lines(shell.say, shares):
        shell.print(line)


def _show_outcome(
    shell: Shell, logs: "Sequence[Log]", shares: "Sequence[Imported]", *, dry_run: bool
) -> None:
    from workbench.diary.imports import rows_of_others

    if others := rows_of_others(logs, shares):
        shell.tell("importing.others_skipped", count=others)
    count = sum(share.new + share.different for share in shares)
    shell.tell("cli.dry_run" if dry_run else "cli.imported", count=count)
    if left_out := sum(len(log.problems) for log in logs):
        shell.tell("cli.cells_left_out", count=left_out)
    if batch := next((share.batch for share in shares if share.batch), None):
        shell.tell("importing.how_to_undo", batch=batch)


def _share_cells(shell: Shell, share: "Imported") -> list[str]:
    values = (share.first_day, share.last_day, share.new, share.different, share.already_there)
    return [share.key, *map(shell.say.format, values)]


def _share_document(share: "Imported") -> dict[str, object]:
    return {
        "customer": share.key,
        "import": share.batch,
        "first_day": share.first_day,
        "last_day": share.last_day,
        "new": share.new,
        "different": share.different,
        "already_there": share.already_there,
        "problem": share.problem.code if share.problem else None,
    }


def _past_cells(shell: Shell, past: "PastImport") -> list[str]:
    from workbench.reports.import_text import origin_text, span_text, whose_text

    say, first = shell.say, past.first
    return [
        past.id,
        say.format(first.at),
        first.by,
        origin_text(say, first.finished),
        whose_text(say, [ledgers.key for ledgers in past.shares]),
        span_text(say, *past.span),
        say("importing.is_undone") if past.is_undone else say.format(past.rows, "n"),
    ]


def _past_document(past: "PastImport") -> dict[str, object]:
    first_day, last_day = past.span
    return {
        "import": past.id,
        "at": past.first.at,
        "by": past.first.by,
        "formats": past.first.finished.formats,
        "files": past.first.finished.files,
        "customers": [ledgers.key for ledgers in past.shares],
        "first_day": first_day,
        "last_day": last_day,
        "rows": past.rows,
        "undone": past.is_undone,
    }
