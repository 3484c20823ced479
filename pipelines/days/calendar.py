"""A batch's days as numbered rows, so that values find their day by position and not by a join."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Final, Self

import numpy as np
import polars as pl

from pipelines.frames import Bools, Ints

_PADDING: Final = timedelta(days=14)
_EPOCH: Final = date(1970, 1, 1)  # Polars' day number 0
_LOWEST, _HIGHEST = np.iinfo(np.int32).min, np.iinfo(np.int32).max


@dataclass(frozen=True)
class Dated:
    """The customer and day number of each row of a frame."""

    customers: Ints
    days: Ints

    @classmethod
    def of(cls, frame: pl.DataFrame, day: str = "day") -> Self:
        return cls(frame["customer"].to_numpy(), frame[day].cast(pl.Int64).to_numpy())

    def where(self, holds: pl.Series) -> "Dated":
        chosen = holds.to_numpy()
        return Dated(self.customers[chosen], self.days[chosen])


@dataclass(frozen=True)
class Placed:
    """The row of a calendar on which each position of a frame falls."""

    rows: Ints
    is_inside: Bools
    height: int  # of the calendar

    def best(self, among: pl.Series, *ranks: Ints) -> pl.Series:
        """For each day of the calendar, the position in the frame that wins it, or else null.

        Only the positions that are true in `among` compete. The highest in the first rank wins,
        later ranks break ties, and of equals in all of them the last position wins.
        """
        if not among.any():
            return pl.Series(dtype=pl.UInt32).clear(self.height)
        positions = np.flatnonzero(among.to_numpy() & self.is_inside)
        rows = self.rows[positions]
        best = self._highest(rows, positions, -1)
        if np.count_nonzero(best >= 0) < len(positions):  # some of them share a day
            for rank in ranks:
                scores = rank[positions]
                is_best = scores == self._highest(rows, scores, np.iinfo(np.int64).min)[rows]
                rows, positions = rows[is_best], positions[is_best]
            best = self._highest(rows, positions, -1)
        return pl.Series(best).cast(pl.UInt32, strict=False)

    def _highest(self, rows: Ints, scores: Ints, otherwise: int) -> Ints:
        highest = np.full(self.height, otherwise)
        np.maximum.at(highest, rows, scores)
        return highest


@dataclass(frozen=True)
class Calendar:
    """Every day of each customer in turn, recorded or not."""

    first_days: Ints
    lengths: Ints

    @classmethod
    def around(cls, recorded: list[Dated], customers: int, through: date | None) -> Self:
        """From each customer's first recorded day to their last.

        With `through`, everyone ends on that day, and has at least the fortnight before it.
        """
        first, last = np.full(customers, _HIGHEST), np.full(customers, _LOWEST)
        for each in recorded:
            np.minimum.at(first, each.customers, each.days)
            np.maximum.at(last, each.customers, each.days)
        if through:
            first = np.minimum(first, (through - _PADDING - _EPOCH).days)
            last = np.full(customers, (through - _EPOCH).days)
        return cls(first, np.maximum(last - first + 1, 0))

    @cached_property
    def height(self) -> int:
        return int(self.lengths.sum())

    def keys(self) -> pl.DataFrame:
        customers = np.repeat(np.arange(len(self.lengths)), self.lengths)
        days = np.arange(self.height) + (self.first_days - self._first_rows)[customers]
        keys = pl.DataFrame({"customer": customers, "day": pl.Series(days).cast(pl.Date)})
        return keys.set_sorted("customer")  # which spares every later window its hashing

    def place(self, dated: Dated) -> Placed:
        offsets = dated.days - self.first_days[dated.customers]
        is_inside = (offsets >= 0) & (offsets < self.lengths[dated.customers])
        return Placed(self._first_rows[dated.customers] + offsets, is_inside, self.height)

    def spread(self, frame: pl.DataFrame) -> pl.DataFrame:
        """A frame's other columns, with each row moved to that of its `customer` and `day`."""
        positions = self.place(Dated.of(frame)).best(frame["day"].is_not_null())
        return frame.drop("customer", "day")[positions]

    @cached_property
    def _first_rows(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths
