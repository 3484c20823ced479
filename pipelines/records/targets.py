"""Energy and macro targets: an average day, and the week that cycles its carbs."""

from datetime import date

from pipelines.records.event import Value
from pipelines.records.units import Load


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
