"""What a user can say about a file that does not say it itself. Cheap to import: no Polars."""

from typing import Literal

from msgspec import Struct

WeightUnit = Literal["kg", "lb"]
DateOrder = Literal["dmy", "mdy", "ymd"]
IntakeDay = Literal["same", "before"]


class ReadOptions(Struct, frozen=True, kw_only=True):
    """The unit and the order fill gaps. Neither overrides what a file states."""

    weight_unit: WeightUnit | None = None
    date_order: DateOrder | None = None
    intake_day: IntakeDay = "same"
