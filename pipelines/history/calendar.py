"""A batch's days as numbered rows, so that values find their day by position and not by a join."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Final, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.int64]

_PADDING: Final = timedelta(days=14)
_EPOCH: Final = date(1970, 1, 1)  # Polars' day number 0
_LOWEST, _HIGHEST = np.iinfo(np.int32).min, np.iinfo(np.int32).max


@dataclass(frozen=True)
class Dated:
    """Some rows of a frame: the position, customer and day number of each."""

    positions: Ints
    customers: Ints
    days: Ints

    @classmethod
    def of(cls, frame: pl.DataFrame, day: str = "day") -> Self:
        customers, days = frame["customer"].to_numpy(), frame[day].cast(pl.Int64).to_numpy()
        return cls(np.arange(len(frame)), customers, days)

    def where(self, holds: pl.Series) -> "Dated":
        chosen = np.flatnonzero(holds.to_numpy())
        return Dated(self.positions[chosen], self.customers[chosen], self.days[chosen])


@dataclass(frozen=True)
class Calendar:
    """Every day of each customer in turn, recorded or not."""

    first_days: Ints
    lengths: Ints

    @classmethod
    def around(cls, recorded: list[Dated], customers: int, through: date | None) -> Self:
        """With `through`, everyone ends on it, and has at least the fortnight before it."""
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
        return pl.DataFrame({"customer": customers, "day": pl.Series(days).cast(pl.Date)})

    def best(self, dated: Dated, *ranks: Ints) -> pl.Series:
        """For each day, the position that ranks highest among those on it, or else null.

        A rank has a number for each position. Later ranks break ties, and at last the position.
        """
        offsets = dated.days - self.first_days[dated.customers]
        is_inside = (offsets >= 0) & (offsets < self.lengths[dated.customers])
        rows = (self._first_rows[dated.customers] + offsets)[is_inside]
        positions = dated.positions[is_inside]
        for rank in ranks:
            scores = rank[positions]
            is_best = scores == self._highest(rows, scores, np.iinfo(np.int64).min)[rows]
            rows, positions = rows[is_best], positions[is_best]
        return pl.Series(self._highest(rows, positions, -1)).cast(pl.UInt32, strict=False)

    def spread(self, frame: pl.DataFrame) -> pl.DataFrame:
        """The other columns of a frame that has at most one row for a `customer` and `day`."""
        return frame.drop("customer", "day")[self.best(Dated.of(frame))]

    @cached_property
    def _first_rows(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    def _highest(self, rows: Ints, scores: Ints, otherwise: int) -> Ints:
        highest = np.full(self.height, otherwise)
        np.maximum.at(highest, rows, scores)
        return highest
