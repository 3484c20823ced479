"""The Days tab: its table, and the reading of its forms."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Final

import polars as pl

from pipelines.records.event import Value
from pipelines.records.observations import Mark, Marked
from pipelines.records.units import scaled
from workbench.case import Case
from workbench.diary.corrections import FIELDS
from workbench.practice.policy import Amount
from workbench.web.page.screen import Command
from workbench.wording.days import day_cells
from workbench.wording.phrases import Phrases

PAGE_DAYS: Final = 28


class _Values(Value):
    weight_kg: Amount | None = None
    energy_kcal: int | None = None
    protein_g: int | None = None
    carbs_g: int | None = None
    fat_g: int | None = None

    @property
    def weight_g(self) -> int | None:
        return None if self.weight_kg is None else scaled(self.weight_kg, 1_000)


class _DayForm(_Values):
    day: date
    shown: _Values = _Values()


class _MarkForm(Value):
    mark: Mark
    day: date
    last_day: date | None = None


@dataclass(frozen=True)
class DayLine:
    day: date
    cells: list[str]
    confirms: list[Mark]  # the marks that would accept this day's doubtful values


def day_lines(say: Phrases, case: Case, last_day: date) -> list[DayLine]:
    """A page of days, newest first."""
    page = case.days.filter(
        pl.col("day").is_between(last_day - timedelta(days=PAGE_DAYS - 1), last_day)
    ).reverse()
    doubts: dict[Mark, pl.Series] = {
        "weight_confirmed": page["weight_outlier"],
        "intake_confirmed": page["intake_outlier"],
        "complete": page["partial"] & ~page["incomplete"],
    }
    return [
        DayLine(
            page["day"][row],
            cells,
            [mark for mark, is_doubtful in doubts.items() if is_doubtful[row]],
        )
        for row, cells in enumerate(day_cells(say, page))
    ]


def day_fields(case: Case, day: date) -> dict[str, str]:
    """The day's values, and a hidden copy by which a save tells what the operator changed."""
    fields = {"day": str(day)}
    for values in case.days.filter(day=day).select(FIELDS).iter_rows(named=True):
        weight_g = values.pop("weight_g")
        values["weight_kg"] = weight_g and f"{weight_g / 1_000:g}"
        for name, value in values.items():
            fields[name] = fields[f"shown.{name}"] = "" if value is None else str(value)
    return fields


def changed_values(command: Command) -> tuple[date, dict[str, int | None]]:
    """The day, and what the operator changed. A field that was emptied clears its value."""
    form = command.read(_DayForm)
    names = (name for name in FIELDS if getattr(form, name) != getattr(form.shown, name))
    return form.day, {name: getattr(form, name) for name in names}


def mark_in(command: Command) -> Marked:
    form = command.read(_MarkForm)
    last_day, removed = form.last_day or form.day, command.do == "unmark"
    return Marked(mark=form.mark, day=form.day, last_day=last_day, removed=removed)
