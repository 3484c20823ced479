"""Prints what an import brought or would bring, and the list of past imports."""

from collections.abc import Sequence
from typing import Final

from pipelines.importers.log import Log
from workbench.cli.documents.imports import past_import_document, share_document
from workbench.cli.printing.layout import column_headers
from workbench.cli.shell import Shell
from workbench.diary.importing.past import PastImport
from workbench.diary.importing.recording import Imported, rows_brought, rows_of_others
from workbench.reports.import_text import (
    difference_lines,
    origin_text,
    span_text,
    summary_of,
    whose_text,
)

_SHARE_COLUMNS: Final = ("key", "first", "last", "new", "different", "already_there")
_PAST_COLUMNS: Final = ("id", "when", "by", "what", "whose", "days", "rows")


def show_import(
    shell: Shell, logs: Sequence[Log], shares: Sequence[Imported], as_json: bool, *, dry_run: bool
) -> None:
    for share in shares:
        if share.problem:
            shell.warn(f"{share.key}: {shell.say.finding(share.problem)}")
    if as_json:
        shell.json([share_document(share) for share in shares])
        return
    _print_logs(shell, logs)
    _print_shares(shell, shares)
    _print_outcome(shell, logs, shares, dry_run=dry_run)


def show_past_imports(shell: Shell, past: Sequence[PastImport], as_json: bool) -> None:
    if as_json:
        shell.json([past_import_document(each) for each in past])
    elif not past:
        shell.tell("importing.none_yet")
    else:
        headers = [shell.say(f"import_column.{name}") for name in _PAST_COLUMNS]
        shell.table(headers, [_past_cells(shell, each) for each in past], align="==   =>")


def _print_logs(shell: Shell, logs: Sequence[Log]) -> None:
    for log in logs:
        summary = summary_of(shell.say, log)
        shell.print(f"{log.name}: {summary.overview}")
        if summary.ranges:
            shell.print(f"{log.name}: {summary.ranges}")
        if columns := [f"{field} ← {header}" for field, header in summary.columns]:
            shell.tell("cli.columns_read", file=log.name, columns=columns)
        if log.ignored:
            shell.tell("cli.columns_ignored", file=log.name, columns=log.ignored)


def _print_shares(shell: Shell, shares: Sequence[Imported]) -> None:
    headers = column_headers(shell, *_SHARE_COLUMNS)
    shell.table(headers, [_share_cells(shell, share) for share in shares], align=" ==>>>")
    for line in difference_lines(shell.say, shares):
        shell.print(line)


def _print_outcome(
    shell: Shell, logs: Sequence[Log], shares: Sequence[Imported], *, dry_run: bool
) -> None:
    if others := rows_of_others(logs, shares):
        shell.tell("importing.others_skipped", count=others)
    count = rows_brought(shares)
    shell.tell("cli.dry_run" if dry_run else "cli.imported", count=count)
    if left_out := sum(len(log.problems) for log in logs):
        shell.tell("cli.cells_left_out", count=left_out)
    if import_id := next((share.import_id for share in shares if share.import_id), None):
        shell.tell("importing.how_to_undo", import_id=import_id)


def _share_cells(shell: Shell, share: Imported) -> list[str]:
    values = (share.first_day, share.last_day, share.new, share.different, share.already_there)
    return [share.key, *map(shell.say.format, values)]


def _past_cells(shell: Shell, past: PastImport) -> list[str]:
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
