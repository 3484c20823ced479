"""When a customer eats: which meals a count stands for, their sizes, and where training falls."""

from dataclasses import dataclass
from datetime import time
from typing import Final, Literal, NamedTuple

from pipelines.records.foods import MealTime
from pipelines.records.meals import Sitting


class _Usual(NamedTuple):
    hour: float
    time: MealTime  # which says what foods suit it
    size: int  # beside the others


_SITTINGS: Final[dict[Sitting, _Usual]] = {
    "breakfast": _Usual(8, "breakfast", 8),
    "morning_snack": _Usual(10.5, "snack", 4),
    "lunch": _Usual(12.5, "lunch", 10),
    "afternoon_snack": _Usual(16, "snack", 4),
    "dinner": _Usual(19.5, "dinner", 10),
    "late_snack": _Usual(22, "snack", 4),
}
_NEAR_TRAINING_H: Final = 4


@dataclass(frozen=True)
class Seat:
    """One sitting in one customer's day."""

    sitting: Sitting
    time: MealTime
    share: float  # of the day's energy
    training: Literal["before", "after"] | None
    is_fuelling: bool  # the full meal nearest to training, which gets the most carbs

    @property
    def is_snack(self) -> bool:
        return self.time == "snack"


def meal_time(sitting: Sitting) -> MealTime:
    return _SITTINGS[sitting].time


def seats(count: int, training_time: time | None) -> list[Seat]:
    trains = training_time.hour + training_time.minute / 60 if training_time else None
    sittings = _sittings(count, trains)
    sizes = {each: _SITTINGS[each].size for each in sittings}
    whole = sum(sizes.values())
    around, fuelling = {}, None
    if trains is not None:
        around = _around(sittings, trains)
        full = (each for each in sittings if meal_time(each) != "snack")
        fuelling = min(full, key=lambda each: abs(_hour(each) - trains))
    return [
        Seat(each, meal_time(each), sizes[each] / whole, around.get(each), each == fuelling)
        for each in sittings
    ]


def _sittings(count: int, trains: float | None) -> list[Sitting]:
    full: list[Sitting] = ["lunch", "dinner", "breakfast"]
    snacks: list[Sitting] = ["afternoon_snack", "morning_snack", "late_snack"]
    if trains is not None and trains >= _hour("dinner"):
        snacks = ["late_snack", "afternoon_snack", "morning_snack"]
    elif trains is not None and _hour("breakfast") <= trains < _hour("morning_snack"):
        snacks = ["morning_snack", "afternoon_snack", "late_snack"]
    return sorted([*full, *snacks][:count], key=_hour)


def _around(sittings: list[Sitting], trains: float) -> dict[Sitting, Literal["before", "after"]]:
    near = [each for each in sittings if abs(_hour(each) - trains) <= _NEAR_TRAINING_H]
    around: dict[Sitting, Literal["before", "after"]] = {}
    if before := [each for each in near if _hour(each) <= trains]:
        around[before[-1]] = "before"
    if after := [each for each in near if _hour(each) > trains]:
        around[after[0]] = "after"
    return around


def _hour(sitting: Sitting) -> float:
    return _SITTINGS[sitting].hour
