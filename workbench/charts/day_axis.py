"""The calendar axis that stacked charts share.

A day is a plain number, its midnight in UTC, so no browser's time zone can move it. Vega-Lite's
time scales would do, but lose a fixed domain where eval is forbidden.
"""

from dataclasses import dataclass
from datetime import date
from typing import Final, Self

import polars as pl

from workbench.charts.style import Spec
from workbench.wording.phrases import Phrases

DAY_MS: Final = 86_400_000
AT: Final = pl.col("day").dt.epoch("ms")

_EPOCH: Final = date(1970, 1, 1)
_FEWEST_DAYS: Final = 7  # or a single day's bar would fill the chart
_MOST_TICKS: Final = 12
_MOST_DAYS_BY_DATE: Final = 150


@dataclass(frozen=True)
class DayAxis:
    first: date
    last: date

    @classmethod
    def of(cls, days: pl.DataFrame) -> Self:
        if days.is_empty():
            return cls(_EPOCH, _EPOCH)
        return cls(days["day"][0], days["day"][-1])

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def middle_ms(self) -> int:
        return (_ms(self.first) + _ms(self.last)) // 2

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last

    def encoding(self, say: Phrases, *, is_labelled: bool) -> Spec:
        margin_ms = DAY_MS * max(1 + _FEWEST_DAYS - self.length, 1, self.length // 60) // 2
        domain = [_ms(self.first) - margin_ms, _ms(self.last) + margin_ms]
        return {
            "field": "at",
            "type": "quantitative",
            "scale": {"domain": domain, "nice": False, "zero": False},
            "axis": self._labels(say) if is_labelled else None,
        }

    def _labels(self, say: Phrases) -> Spec:
        ticks, unit = self._ticks()
        return {
            "title": None,
            "values": [_ms(tick) for tick in ticks],
            "labelExpr": f"utcFormat(datum.value, '{say(f'chart.tick_{unit}')}')",
            "labelOverlap": "parity",
            "labelSeparation": 10,
            "labelFlush": 20,  # a label that stuck out would narrow this chart alone
            "grid": False,
        }

    def _ticks(self) -> tuple[list[date], str]:
        days = pl.date_range(self.first, self.last, eager=True).to_list()
        if self.length <= _MOST_DAYS_BY_DATE:
            return _thinned(days, steps=(1, 2, 7, 14)), "day"
        months = [day for day in days if day.day == 1]
        for step in (1, 2, 3):
            ticks = [month for month in months if (month.month - 1) % step == 0]
            if len(ticks) <= _MOST_TICKS:
                return ticks, "month"
        return [month for month in months if month.month == 1], "year"


def _thinned(days: list[date], steps: tuple[int, ...]) -> list[date]:
    """Counted back from the last day, which is the one that people look for."""
    step = next((step for step in steps if len(days) <= step * _MOST_TICKS), steps[-1])
    return sorted(days[::-step])


def _ms(day: date) -> int:
    return (day - _EPOCH).days * DAY_MS
