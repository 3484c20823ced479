"""Reads the numbers in Korean and English prose, each with the kind of thing that it measures."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Final, Literal

Unit = Literal[
    "kcal",
    "kg",
    "g",
    "protein",
    "carbs",
    "fat",
    "pct",
    "days",
    "hours",
    "program_day",
    "date",
    "other",
]

_UNITS: Final[dict[Unit, str]] = {
    "kcal": r"kcals?|cal(?:orie)?s?\b|(?:킬로|키로)?칼로리",
    "kg": r"kgs?|kilo(?:gram)?s?\b|(?:킬로|키로)(?:그램)?",
    "g": r"grams?\b|g(?![a-z])|그램|그람",
    "pct": r"%|percent\b|퍼센트|프로",
    "days": r"days?\b|일",
    "hours": r"hours?\b|hrs?\b|시간",
    "other": r"steps\b|min(?:ute)?s?\b|ml|k?m(?![a-z])|l(?![a-z])|보|걸음|원|년|분|회|리터|미터",
}
_MACROS: Final[dict[Unit, str]] = {
    "protein": r"protein|단백질?|(?<![가-힣])단",
    "carbs": r"carb(?:ohydrate)?s?|탄수(?:화물)?|(?<![가-힣])탄",
    "fat": r"fats?|(?<!체)지방|(?<![가-힣])지",
}
_MONTHS: Final = (
    "jan",
    "feb",
    "mar",
    "apr",
    "may",
    "jun",
    "jul",
    "aug",
    "sep",
    "oct",
    "nov",
    "dec",
)
_MONTH_ENDING: Final = "uary|ruary|ch|il|e|y|ust|t|tember|ober|ember"  # "decrease" is no month
_SINO_DIGITS: Final = "영일이삼사오육칠팔구"
_SINO_POWERS: Final = {"십": 10, "백": 100, "천": 1_000}

_DIGITS: Final = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,]\d+)?"
# 이천백, 2천, 1천 800. Without a digit these are ordinary syllables, so they then need a unit.
_SINO_PART: Final = rf"(?:\d|[{_SINO_DIGITS}])?[십백천]"
_SINO: Final = rf"{_SINO_PART}(?: ?{_SINO_PART})*(?: ?\d{{1,3}}|[{_SINO_DIGITS}])?"
NUMERAL: Final = rf"{_SINO}|{_DIGITS}"
_MEASURED: Final = "|".join(_UNITS[unit] for unit in ("kcal", "kg", "g"))
_TOKEN: Final = re.compile(
    rf"D ?\+ ?(?P<program_day>\d+)"
    rf"|(?:\d{{4}}[-./] ?(?P<iso_month>\d\d?)[-./] ?(?P<iso_day>\d\d?))"
    rf"|(?P<month>\d\d?)(?:월 ?|/)(?P<day>\d\d?)(?!\d)일?"
    rf"|\b(?P<month_name>{'|'.join(_MONTHS)})(?:{_MONTH_ENDING})?"
    rf"\.? (?P<named_day>\d\d?)(?![\d,.]\d|\d)"
    rf"|(?P<sino>(?=\d){_SINO}|(?<![가-힣]){_SINO}(?= ?(?:{_MEASURED})))"
    rf"|(?P<digits>{_DIGITS})",
    re.IGNORECASE,
)
_RANGE_END: Final = re.compile(rf" ?(?:[-–~]|to|에서) ?(?:{_DIGITS})")


@dataclass(frozen=True)
class Quantity:
    text: str
    amount: Decimal  # never negative, as prose says "down 0.4 kg"; a date is month × 100 + day
    unit: Unit | None


def read_quantities(text: str) -> Iterator[Quantity]:
    text = unicodedata.normalize("NFKC", text)
    for match in _TOKEN.finditer(text):
        if match["program_day"]:
            yield Quantity(match[0], Decimal(match["program_day"]), "program_day")
        elif match["sino"]:
            yield _measured(match, _sino_amount(match["sino"]))
        elif match["digits"]:
            yield _measured(match, _amount(match["digits"]))
        else:
            yield Quantity(match[0], _date_amount(match), "date")


def amount_of(numeral: str) -> Decimal:
    """The value of text that matches `NUMERAL`."""
    return _amount(numeral) if re.fullmatch(_DIGITS, numeral) else _sino_amount(numeral)


def _measured(match: re.Match[str], amount: Decimal) -> Quantity:
    before, after = match.string[: match.start()], match.string[match.end() :]
    unit, written = _unit_at(after)
    if unit is None and (range_end := _RANGE_END.match(after)):
        unit, _ = _unit_at(after[range_end.end() :])  # "1,800~2,000kcal" measures both ends
    if unit in ("g", None):
        unit = _macro_named(before[-24:], after[len(written) :]) or unit
    return Quantity(match[0] + written, amount, unit)


def _unit_at(text: str) -> tuple[Unit | None, str]:
    for unit, pattern in _UNITS.items():
        if found := re.match(rf" ?(?:{pattern})", text, re.IGNORECASE):
            return unit, found[0]
    return None, ""


def _macro_named(before: str, after: str) -> Unit | None:
    """As in "150 g of protein", then "단백질은 150g", and then "150g protein"."""
    linking = r"(?:[은는이가을를도:]| (?:is|at|to|of|target|목표[는를]?|하루에?))* ?"
    for template, text in (
        (r"^ of (?:{})", after),
        (rf"(?:{{}}){linking}$", before),
        (r"^(?:의)? (?:{})\b", after),
    ):
        for macro, name in _MACROS.items():
            if re.search(template.format(name), text, re.IGNORECASE):
                return macro
    return None


def _amount(digits: str) -> Decimal:
    has_thousands = re.search(r",\d{3}(?!\d)", digits)
    return Decimal(digits.replace(",", "" if has_thousands else "."))


def _sino_amount(numeral: str) -> Decimal:
    total = 0
    for count, power in re.findall(rf"(\d+|[{_SINO_DIGITS}]?)([십백천]?)", numeral):
        if count or power:
            times = int(count) if count.isdigit() else _SINO_DIGITS.index(count or "일")
            total += times * _SINO_POWERS.get(power, 1)
    return Decimal(total)


def _date_amount(match: re.Match[str]) -> Decimal:
    if match["month_name"]:
        return Decimal(
            100 * (_MONTHS.index(match["month_name"].lower()) + 1) + int(match["named_day"])
        )
    month, day = match["month"] or match["iso_month"], match["day"] or match["iso_day"]
    return Decimal(100 * int(month) + int(day))
