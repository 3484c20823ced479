"""Reads any file of weights and intake rightly, or refuses it with the cause and the remedy.

A file is known by its content, never by its name. Every kind becomes grids and is read as a table,
except the predecessor's ledger, which holds more than a table can.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Final

from pipelines.importers.apps.known import APPS, GENERAL, app_by_cells, app_by_opening
from pipelines.importers.body.dating import HALF_A_YEAR
from pipelines.importers.body.to_log import log_of
from pipelines.importers.cells.headers import key_of, meaning_of
from pipelines.importers.files.grids import Grid, grids_in
from pipelines.importers.files.limits import MB, ZIP_TABLE_BYTES, require_table_size
from pipelines.importers.files.sources import FileProgress, Source, opened, unreported, zip_entries
from pipelines.importers.layout.sheets import tables_to_read
from pipelines.importers.layout.table import App
from pipelines.importers.log import Log
from pipelines.importers.one_person import require_one_body, require_one_history
from pipelines.importers.options import ReadOptions
from pipelines.importers.predecessor.ledger import is_ledger, ledgers_in, read_ledger
from pipelines.importers.predecessor.registry import is_registry
from pipelines.importers.quoting import CAUSES_SHOWN, headers_shown
from pipelines.records.findings import Finding, Refusal, finding

_JSON_OR_MARKUP: Final = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\[\s*[\[\]{]|\{\s*"|<[?!a-zA-Z][^>]*>\s*<)'
)
_NAMES_SHOWN: Final = 5
# In a zip, these say that an entry is about something else.
_NO_LOG: Final = (
    "file_unknown",
    "file_is_clinical",
    "file_is_registry",
    "table_empty",
    "table_no_day_column",
    "table_no_header",
    "table_no_value_column",
    "table_not_text",
    "table_zone_column",
)
# And these stop the whole zip: a limit, or a question that the user must answer.
_STOPS: Final = (
    "file_damaged",
    "file_too_deep",
    "stream_too_large",
    "table_date_order",
    "table_several_people",
    "table_weight_unit",
)


def read_logs(
    path: Path, options: ReadOptions, today: date, progress: FileProgress = unreported
) -> list[Log]:
    """The logs in a file, or in the predecessor's folder."""
    logs = []
    for file in ledgers_in(path) or [path]:
        with opened(file, progress) as source:
            logs += logs_in(source, options, today)
    return logs


def logs_in(source: Source, options: ReadOptions, today: date) -> list[Log]:
    """Raises a `Refusal` if nothing in the file can be used, or if it can be read in two ways."""
    with zip_entries(source) as entries:
        if entries is None:
            logs = _logs_in_file(source, options, today)
        else:
            _require_modest_tables(entries)
            logs = _logs_in_zip(entries, options, today)
    require_one_body(logs)
    require_one_year(logs, options)
    return logs


def require_columns_found(logs: Sequence[Log], options: ReadOptions) -> None:
    """A slip in a column's name must not pass for a choice that was followed."""
    headers = [header for log in logs for header in (*log.columns.values(), *log.ignored)]
    for named in options.columns:
        if key_of(named) not in map(key_of, headers):
            raise Refusal("table_column_missing", header=named, headers=headers_shown(headers))


def require_one_year(logs: Sequence[Log], options: ReadOptions) -> None:
    """Given the same year, a December and the January after it would lie eleven months apart."""
    if options.year is None:
        return
    spans = []
    for log in logs:
        days = [day for day in log.records["day"].unique() if day.year == options.year]
        if log.is_typed and days:
            spans.append((log.name, min(days), max(days)))
    for (one, first, last), (other, next_first, next_last) in pairwise(spans):
        if max(first, next_first) - min(last, next_last) > HALF_A_YEAR:
            raise Refusal("table_year_turns_between", one=one, other=other)


def _logs_in_file(source: Source, options: ReadOptions, today: date) -> list[Log]:
    """A log for each sheet that holds a table."""
    if is_ledger(source):
        return [read_ledger(source, today)]
    grids, app = _grids_and_their_app(source, options)
    tables, notes = tables_to_read(grids, app, options)
    logs = []
    for table in tables:
        name = f"{source.name} ({table.body.sheet})" if len(tables) > 1 else source.name
        logs.append(log_of(table, name, today))
    if all(log.records.is_empty() for log in logs):
        problems = [problem for log in logs for problem in log.problems]
        raise Refusal("table_no_usable_rows").because([*problems[:CAUSES_SHOWN], *notes])
    first, *others = (log for log in logs if len(log.records) or log.problems)
    return [replace(first, notes=(*notes, *first.notes)), *others]


def _grids_and_their_app(source: Source, options: ReadOptions) -> tuple[list[Grid], App]:
    app = app_by_opening(source.head)
    if app and app.to_grid:
        return [app.to_grid(source)], app
    if _JSON_OR_MARKUP.match(source.head):
        raise _not_a_log(source)
    named = set(map(key_of, options.columns))
    grids = grids_in(source, lambda cell: meaning_of(cell) or key_of(cell) in named)
    return grids, app_by_cells(grids)


def _not_a_log(source: Source) -> Refusal:
    if b"<ClinicalDocument" in source.head:
        return Refusal("file_is_clinical")
    if is_registry(source):
        return Refusal("file_is_registry")
    return Refusal("file_unknown")


def _require_modest_tables(entries: list[Source]) -> None:
    sizes = [each.size for each in entries if not _JSON_OR_MARKUP.match(each.head)]
    require_table_size(max(sizes, default=0))
    if sum(sizes) > ZIP_TABLE_BYTES:
        raise Refusal("zip_too_large", limit_mb=ZIP_TABLE_BYTES // MB)


def _logs_in_zip(entries: list[Source], options: ReadOptions, today: date) -> list[Log]:
    """What was passed over is said in the notes of the first log."""
    found: list[Log] = []
    passed: list[str] = []
    failures: list[Finding] = []
    for entry in sorted(entries, key=lambda each: each.path):
        try:
            found += _logs_in_file(entry, options, today)
        except Refusal as refusal:
            if refusal.code in _STOPS:
                raise refusal.because([finding("zip_entry", file=entry.name)]) from None
            if refusal.code in _NO_LOG:
                passed.append(entry.name)
            else:
                failures += [finding("zip_entry_left_out", file=entry.name), refusal.finding]
    logs, doubtful = _trusted(found)
    if not logs:
        raise Refusal("zip_without_logs").because(failures)
    if all(log.is_typed for log in logs):
        require_one_history(logs)
    if passed := passed + doubtful:
        names = tuple(name.rpartition("/")[2] for name in passed[:_NAMES_SHOWN])
        failures.append(finding("zip_entries_passed", count=len(passed), names=names))
    return [replace(logs[0], notes=(*logs[0].notes, *failures)), *logs[1:]]


def _trusted(logs: list[Log]) -> tuple[list[Log], list[str]]:
    """The logs to take, the best last, and the names of the others.

    Beside an app's own files, an unknown table of calories is likely to be of calories burned.
    """
    is_export = any(not log.is_typed and not log.ledger for log in logs)
    taken, doubtful = [], []
    for log in logs:
        if is_export and log.format == GENERAL.name and "weight_g" not in log.columns:
            doubtful.append(log.name)
        else:
            taken.append(log)
    places = {app.name: place for place, app in enumerate(APPS)}
    return sorted(taken, key=lambda log: places.get(log.format, -1)), doubtful
