"""Registers many customers from a sheet. Every fault is reported at once, by row and column.

A customer has one row, and one more for each later week in which their targets change.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Final

from msgspec import structs

from pipelines.importers.files.sources import Source
from pipelines.importers.options import DateOrder
from pipelines.ledger.home import Home
from pipelines.records.authority import PURPOSES, Purpose
from pipelines.records.findings import Finding, Refusal, finding
from workbench.inputs import typed
from workbench.roster.enrolment import Enrolled, register
from workbench.roster.form import CustomerForm
from workbench.roster.spreadsheet.columns import COLUMNS, SheetColumn
from workbench.roster.spreadsheet.rows import Section, Sheet, SheetRow, read_sheet
from workbench.roster.standing import set_paused
from workbench.roster.terms import terms_of

_BY_NAME: Final = {column.name: column for column in COLUMNS}
_FAULTS_SHOWN: Final = 50
_KEYS_SHOWN: Final = 10
_WEEK_PATH: Final = re.compile(r"program\.weeks\[(\d+)\]")


@dataclass(frozen=True)
class Roster:
    forms: list[CustomerForm]
    paused: set[str]  # keys
    notes: list[Finding]


def read_roster(source: Source, today: date, date_order: DateOrder | None = None) -> Roster:
    sheet = read_sheet(source, date_order)
    if not sheet.rows:
        raise Refusal("roster_empty")
    forms, paused, faults = [], set(), list[Finding]()
    for rows in _by_customer(sheet):
        faults += _layout_faults(rows)
        is_paused = rows[0].values.get(_BY_NAME["paused"], False)
        if not isinstance(is_paused, bool):
            faults.append(finding("roster_cell_invalid", row=rows[0].number, column="paused"))
        try:
            form = _form(rows)
        except Refusal as refusal:
            faults += _faults_in(refusal, rows, sheet)
            continue
        forms.append((form, rows))
        if is_paused:
            paused.add(form.key)
    faults += _broken_rules(forms, sheet, today)
    # A missing column is a fault of every customer's, and is said once.
    if faults := list({repr(each): each for each in faults}.values()):
        raise Refusal("roster_unusable", count=len(faults)).because(faults[:_FAULTS_SHOWN])
    everyone = [form for form, _ in forms]
    return Roster(everyone, paused, list(_notes(sheet, everyone)))


def register_roster(home: Home, roster: Roster, by: str) -> list[Enrolled]:
    """Whoever is there already is left as they are, so that a repeat pauses nobody again."""
    enrolled = register(home, roster.forms, by)
    for each in enrolled:
        if each.is_new and each.ledgers.key in roster.paused:
            set_paused(home, each.ledgers, True, by)
    return enrolled


def _by_customer(sheet: Sheet) -> list[list[SheetRow]]:
    groups: defaultdict[object, list[SheetRow]] = defaultdict(list)
    for row in sheet.rows:
        groups[row.values.get(_BY_NAME["key"], row.number)].append(row)
    return list(groups.values())


def _layout_faults(rows: list[SheetRow]) -> Iterator[Finding]:
    first, *later = rows
    yield from (finding("cell_shifted", row=row.number) for row in rows if row.is_shifted)
    for row in later:
        says_more = any(
            first.values.get(column) != value
            for column, value in row.values.items()
            if column.section != "week"
        )
        if says_more or _BY_NAME["week"] not in row.values:
            yield finding("roster_key_repeated", row=row.number, first=first.number)


def _form(rows: list[SheetRow]) -> CustomerForm:
    """Lays one customer's cells out as their TOML file would be, to be checked in the same way."""
    first = rows[0]
    table = first.section("") | {
        "program": _program(rows),
        "consent": _consents(first),
        "telegram": _telegram(first) or None,
        "schedule": first.section("schedule") or None,
    }
    return typed(table, CustomerForm, Refusal("customer_unusable"))


def _program(rows: list[SheetRow]) -> Section:
    program = rows[0].section("program")
    if band := rows[0].section("program.goal_pct_per_week"):
        program["goal_pct_per_week"] = [band.get("from"), band.get("to")]
    return program | {"weeks": [{"week": 1} | row.section("week") for row in rows]}


def _consents(row: SheetRow) -> dict[Purpose, Section]:
    """Those that have a day. The sheet's one notice serves each that has none of its own."""
    stated = {purpose: row.section(f"consent.{purpose}") for purpose in PURPOSES}
    notice = row.section("consent")
    return {purpose: notice | own for purpose, own in stated.items() if "granted_on" in own}


def _telegram(row: SheetRow) -> Section:
    telegram = row.section("telegram")
    if isinstance(chat_id := telegram.get("chat_id"), int) and chat_id > 0:
        telegram.setdefault("user_id", chat_id)  # a private chat has its user's id
    return telegram


def _broken_rules(
    forms: list[tuple[CustomerForm, list[SheetRow]]], sheet: Sheet, today: date
) -> list[Finding]:
    """All are checked as one batch, which is halved until each that breaks a rule is alone."""
    try:
        if forms:
            terms_of([form for form, _ in forms], today)
    except Refusal as refusal:
        if len(forms) == 1:
            [(_, rows)] = forms
            return _faults_in(refusal, rows, sheet)
        half = len(forms) // 2
        faults = _broken_rules(forms[:half], sheet, today)
        if len(faults) < _FAULTS_SHOWN:
            faults += _broken_rules(forms[half:], sheet, today)
        return faults
    return []


def _faults_in(refusal: Refusal, rows: list[SheetRow], sheet: Sheet) -> list[Finding]:
    return [_placed(cause, rows, sheet) for cause in refusal.details]


def _placed(cause: Finding, rows: list[SheetRow], sheet: Sheet) -> Finding:
    """A finding about a field of the form, as one about a cell of the sheet."""
    path, row = str(cause.params.get("field", "")), rows[0]
    if week := _WEEK_PATH.match(path):
        path, row = "week" + path[week.end() :], rows[int(week[1]) - 1]
    column = _column_of(path, sheet)
    if cause.code == "field_missing" and column not in sheet.headers:
        return finding("roster_column_missing", column=column.name)
    if cause.code == "field_missing":
        return finding("roster_cell_missing", row=row.number, column=column.name)
    if cause.code in ("field_invalid", "field_unknown"):
        return finding("roster_cell_invalid", row=row.number, column=column.name)
    place = f"{rows[0].values[_BY_NAME['key']]} · {sheet.headers.get(column, column.name)}"
    return structs.replace(cause, params=cause.params | {"field": place})


def _column_of(path: str, sheet: Sheet) -> SheetColumn:
    """The column that fills the field or a part of it: one that the sheet has, if there is any."""
    if path.endswith(".notice"):
        return _BY_NAME["notice"]
    path = {"week": "week.energy_kcal", "program.weeks": "week.week"}.get(path, path)
    fitting = [column for column in COLUMNS if f"{column.path}.".startswith(f"{path}.")]
    return next((each for each in fitting if each in sheet.headers), fitting[0])


def _notes(sheet: Sheet, forms: list[CustomerForm]) -> Iterator[Finding]:
    if sheet.ignored:
        yield finding("roster_columns_ignored", headers=sheet.ignored)
    if keys := [form.key for form in forms if form.consent.health_data is None]:
        yield finding("roster_without_consent", count=len(keys), keys=tuple(keys[:_KEYS_SHOWN]))
