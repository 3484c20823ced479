"""Turns codes into sentences. The language is always passed in, as visitors share a process.

Phrases live in `phrases/<language>/*.toml`, named `table.key`. A phrase is a `str.format`
template, with these formats:

    {energy_kcal:n}   2,300        {weight_g:kg}   77.4         {day:day}      12월 25일; Dec 25
    {change_kcal:+n}  −150         {change_g:+kg}  +0.3         {day:date}     with the year
    {rate_bp:pct}     0.5          {sleep_min:h}   6.5          {day:weekday}  금; Fri
    {rate_bp:+pct}    −0.5         {mg_per_kg:g}   1.6          {moment:time}  in Seoul
    {state:@state}    the phrase `state.<value>`, or else `state.other`, with these parameters

A tuple is a list of such values, and None is "unknown". A phrase may be a table of plural forms,
`{ one = "…", other = "…" }`, chosen by the parameter `count`.
"""

import itertools
import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Final

from babel import Locale
from babel.dates import format_skeleton
from babel.numbers import format_decimal

from pipelines.records.findings import Finding, Refusal
from pipelines.records.units import KST, Language

Template = str | dict[str, str]

# A format's name: how many stored units make one that people read, and how it is written.
_NUMBERS: Final = {
    "n": (1, "#,##0"),
    "kg": (1_000, "#,##0.0"),
    "g": (1_000, "0.0##"),
    "pct": (100, "0.##"),
    "pct0": (100, "0"),
    "tenths": (10, "0.0"),
    "h": (60, "0.#"),
}
_DATES: Final = {"day": "MMMd", "date": "yMMMd", "weekday": "E"}


@cache
def phrasebook(language: Language) -> dict[str, Template]:
    """Every phrase of a language by its name. A table may be continued in several files."""
    templates: dict[str, Template] = {}
    for file in (files(__package__) / "phrases" / language).iterdir():
        for table, phrases in tomllib.loads(file.read_text(encoding="utf-8")).items():
            templates |= {f"{table}.{key}": phrase for key, phrase in phrases.items()}
    return templates


@dataclass(frozen=True)
class Phrases:
    """Call it with a phrase's name and parameters: `say("state.held")`."""

    language: Language

    def __call__(self, name: str, /, **params: object) -> str:
        template = phrasebook(self.language)[name]
        if isinstance(template, dict):
            count = params["count"]
            form = Locale(self.language).plural_form(count if isinstance(count, int) else 0)
            template = template.get(form, template["other"])
        return template.format_map({key: _Field(self, params, params[key]) for key in params})

    def has(self, name: str) -> bool:
        return name in phrasebook(self.language)

    def first(self, *names: str) -> str:
        """The first of these names that has a phrase, or else the last."""
        return next((name for name in names if self.has(name)), names[-1])

    def in_turn(self, name: str, turn: int, /, **params: object) -> str:
        """The phrase, or one of its other wordings `<name>_2`, `<name>_3` and so on.

        What is said every day or every week should not always sound alike.
        """
        others = itertools.takewhile(
            self.has, (f"{name}_{number}" for number in itertools.count(2))
        )
        wordings = [name, *others]
        return self(wordings[turn % len(wordings)], **params)

    def finding(self, finding: Finding) -> str:
        return self(f"problem.{finding.code}", **finding.params)

    def refusal(self, refusal: Refusal) -> str:
        """The refusal's sentence, then a line for each of its causes."""
        details = [f"- {self.finding(detail)}" for detail in refusal.details]
        return "\n".join([self.finding(refusal.finding), *details])

    def finding_on_screen(self, finding: Finding) -> str:
        """For a person who has buttons before them, in an app or a chat, and no terminal.

        Where a problem's remedy is a command, `on_screen.<code>` says it in another way.
        """
        name = self.first(f"on_screen.{finding.code}", f"problem.{finding.code}")
        params = {"label": finding.params.get("field"), **finding.params}
        return self(name, **params)

    def refusal_on_screen(self, refusal: Refusal) -> str:
        return "\n".join(map(self.finding_on_screen, (refusal.finding, *refusal.details)))

    def format(self, value: object, spec: str = "") -> str:
        """One value, in any of the formats above but `@`."""
        match value:
            case None:
                return self("common.unknown")
            case datetime():
                moment = value.astimezone(KST)
                return f"{self.format(moment.date(), 'day')} {moment:%H:%M}"
            case date() if spec:
                return format_skeleton(_DATES[spec], value, locale=self.language)
            case int() if spec:
                return self._number(value, spec)
            case _:
                return str(value)

    def _number(self, value: int, spec: str) -> str:
        per_unit, pattern = _NUMBERS[spec.removeprefix("+")]
        digits = format_decimal(Decimal(abs(value)) / per_unit, pattern, locale=self.language)
        if not digits.strip("0.,"):
            return digits
        if value < 0:
            return f"−{digits}"
        return f"+{digits}" if spec.startswith("+") else digits


@dataclass(frozen=True)
class _Field:
    """A parameter that formats itself in a language."""

    say: Phrases
    params: dict[str, object]
    value: object

    def __format__(self, spec: str) -> str:
        values = self.value if isinstance(self.value, tuple | list) else [self.value]
        return ", ".join(self._one(value, spec) for value in values)

    def _one(self, value: object, spec: str) -> str:
        if spec.startswith("@") and value is not None:
            name, other = f"{spec[1:]}.{value}", f"{spec[1:]}.other"
            has_only_other = self.say.has(other) and not self.say.has(name)
            return self.say(other if has_only_other else name, **self.params)
        return self.say.format(value, spec)
