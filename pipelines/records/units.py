"""Units, days and accepted ranges. Quantities are integers at rest, and days are Seoul's."""

import unicodedata
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from decimal import ROUND_HALF_EVEN, Decimal
from typing import Final, Literal, get_args
from zoneinfo import ZoneInfo

KST: Final = ZoneInfo("Asia/Seoul")
BP_PER_WHOLE: Final = 10_000
KCAL_PER_KG: Final = 7_700
PROGRAM_WEEKS: Final = 12
LAST_DAY_WITHOUT_EXTENSION: Final = 28
PROGRAM_DAYS: Final = 7 * PROGRAM_WEEKS
EARLIEST_DAY: Final = date(1970, 1, 1)
ONE_DAY: Final = timedelta(days=1)
LARGEST_ID: Final = 2**53  # of Telegram's, since JSON keeps no larger number exactly

Clock = Callable[[], datetime]
Language = Literal["ko", "en"]
Load = Literal["high", "medium", "low"]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
LANGUAGES: Final[tuple[Language, ...]] = get_args(Language)
LOADS: Final[tuple[Load, ...]] = get_args(Load)
WEEKDAYS: Final[tuple[Weekday, ...]] = get_args(Weekday)

# Inclusive. A value outside its range is a typing or reading error, whoever it belongs to.
ACCEPTED: Final[dict[str, tuple[int, int]]] = {
    "weight_g": (25_000, 350_000),
    "energy_kcal": (0, 15_000),
    "protein_g": (0, 2_000),
    "carbs_g": (0, 2_000),
    "fat_g": (0, 2_000),
    "water_ml": (0, 20_000),
    "sleep_min": (0, 24 * 60),
    "sleep_quality": (1, 5),
    "condition": (1, 5),
    "bristol_type": (1, 7),
    "waist_mm": (300, 3_000),
    "body_fat_bp": (100, 8_000),
    "muscle_g": (5_000, 200_000),
}


def system_clock() -> datetime:
    return datetime.now(UTC)


def kst_day(moment: datetime) -> date:
    return moment.astimezone(KST).date()


def weekday_of(day: date) -> Weekday:
    return WEEKDAYS[day.weekday()]


def scaled(amount: Decimal | float | int, factor: Decimal | int) -> int:
    """`amount` in a unit `factor` times smaller, rounded half to even, once."""
    # By way of its text, so that 72.4 is the decimal that was typed and not the float beside it.
    return int((Decimal(str(amount)) * factor).to_integral_value(ROUND_HALF_EVEN))


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
