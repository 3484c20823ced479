"""Energy and macro targets: an average day, and the week that cycles its carbs."""

from datetime import date
from typing import Protocol, Self, TypeVar

from pipelines.records.event import Value
from pipelines.records.units import Load


class _Arithmetic(Protocol):
    """A whole number, or a Polars column of them."""

    def __add__(self, other: Self, /) -> Self: ...
    def __sub__(self, other: Self, /) -> Self: ...
    def __rmul__(self, factor: int, /) -> Self: ...
    def __floordiv__(self, divisor: int, /) -> Self: ...


N = TypeVar("N", bound=_Arithmetic)


def energy_of(protein_g: N, carbs_g: N, fat_g: N) -> N:
    return 4 * protein_g + 4 * carbs_g + 9 * fat_g


def carbs_for(energy_kcal: N, protein_g: N, fat_g: N) -> N:
    """The whole grams that fit in the energy which protein and fat leave."""
    return (energy_kcal - 4 * protein_g - 9 * fat_g) // 4


class Macros(Value):
    """One day's targets. Energy is exactly 4 × protein + 4 × carbs + 9 × fat."""

    energy_kcal: int
    protein_g: int
    carbs_g: int
    fat_g: int

    @property
    def average(self) -> "Macros":
        """These four numbers alone, so that targets of any kind compare equal when they agree."""
        return Macros(
            energy_kcal=self.energy_kcal,
            protein_g=self.protein_g,
            carbs_g=self.carbs_g,
            fat_g=self.fat_g,
        )


class DayTarget(Macros):
    day: date
    load: Load


class StandingTarget(Macros):
    """A load's target after the seven planned days, or when a session turns out otherwise."""

    load: Load


class Targets(Macros):
    """A plan's average day, with its seven days and a standing target for each load."""

    days: tuple[DayTarget, ...]
    standing: tuple[StandingTarget, ...]


class BaselineWeek(Macros):
    """Holds from its week of the programme until the next entry."""

    week: int
