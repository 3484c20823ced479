"""What a user can say about a file that does not say it itself. Cheap to import: no Polars."""

from typing import Final, Literal, get_args

from msgspec import Struct

WeightUnit = Literal["kg", "lb"]
DateOrder = Literal["dmy", "mdy", "ymd"]
IntakeDay = Literal["same", "before"]
IntakeRows = Literal["sum", "last"]
# What a user can say that a column holds. These names are stored in homes.
Choice = Literal[
    "customer",
    "day",
    "time",
    "weight_g",
    "energy_kcal",
    "protein_g",
    "carbs_g",
    "fat_g",
    "body_fat_bp",
    "muscle_g",
    "waist_mm",
    "ignore",
]
CHOICES: Final[tuple[Choice, ...]] = get_args(Choice)
EARLIEST_YEAR: Final = 1970
LATEST_YEAR: Final = 2999
TALLEST_CM: Final = 300


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The unit, the order and the year fill gaps. None overrides what a file states."""

    weight_unit: WeightUnit | None = None
    date_order: DateOrder | None = None
    year: int | None = None  # of dates that have none
    intake_day: IntakeDay = "same"
    intake_rows: IntakeRows | None = None  # for a day that has several: meals, or corrections
    sheet: str | None = None
    heights_cm: tuple[int, ...] = ()  # whose rows to take from a scale that a family shares
    columns: dict[str, Choice] = {}  # by header
    remembered: dict[str, Choice] = {}  # earlier choices, by `naming.memory_keys`
