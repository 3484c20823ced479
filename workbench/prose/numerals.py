"""The ways in which Korean and English write a number, each as a pattern and its value."""

import re
from decimal import Decimal
from typing import Final

_SINO_DIGITS: Final = "영일이삼사오육칠팔구"
_SINO_POWERS: Final = {"십": 10, "백": 100, "천": 1_000, "만": 10_000}
_NATIVE_ONES: Final = (
    "하나|한", "둘|두", "셋|세|석", "넷|네", "다섯", "여섯", "일곱", "여덟", "아홉",
)  # fmt: skip
_NATIVE_TENS: Final = ("열", "스물|스무", "서른", "마흔", "쉰", "예순", "일흔", "여든", "아흔")
_ENGLISH_ONES: Final = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
_ENGLISH_TENS: Final = (
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
)  # fmt: skip
_ENGLISH_POWERS: Final = {"dozen": 12, "hundred": 100, "thousand": 1_000, "million": 1_000_000}
_ENGLISH_PARTS: Final = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}

DIGITS: Final = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,]\d+)?"

# 이천백, 2천, 1천 800, 칠십칠 점 사. Without a digit these are also ordinary syllables.
SINO_DIGIT: Final = f"[{_SINO_DIGITS}]"
_SINO_PART: Final = rf"(?:\d|{SINO_DIGIT})?[십백천]"
SINO: Final = rf"{_SINO_PART}(?: ?{_SINO_PART})*(?: ?\d{{1,3}}|{SINO_DIGIT})?"
SINO_MYRIADS: Final = rf"(?:\d|{SINO_DIGIT})?만(?: ?{SINO})?"
SINO_DECIMAL: Final = rf"(?:{SINO}|{SINO_DIGIT}) ?[점쩜] ?{SINO_DIGIT}+"
NUMERAL: Final = rf"{SINO}|{DIGITS}"

_NATIVE_ONE: Final = f"(?:{'|'.join(_NATIVE_ONES)})"
NATIVE: Final = rf"(?:{'|'.join(_NATIVE_TENS)})(?: ?{_NATIVE_ONE})?|{_NATIVE_ONE}"

_SMALL: Final = rf"(?:{'|'.join(_ENGLISH_ONES + _ENGLISH_TENS)})\b"
_POWER: Final = rf"(?:{'|'.join(_ENGLISH_POWERS)})\b"
ENGLISH: Final = (
    rf"(?:(?:a |(?:{DIGITS}) )?{_POWER}|{_SMALL})"
    rf"(?:[ -](?:{_SMALL}|{_POWER})|(?:(?<=hundred)|(?<=thousand)) and {_SMALL})*"
    rf"(?: point(?: {_SMALL})+)?"
)
ENGLISH_FRACTION: Final = (
    rf"(?:an?|{_SMALL})[ -](?:{'|'.join(_ENGLISH_PARTS)})s?\b|half(?: an?\b)?\b|quarter\b"
)


def amount_of(numeral: str) -> Decimal:
    """The value of text that matches `NUMERAL`."""
    return digits_amount(numeral) if re.fullmatch(DIGITS, numeral) else sino_amount(numeral)


def digits_amount(digits: str) -> Decimal:
    has_thousands = re.search(r",\d{3}(?!\d)", digits)
    return Decimal(digits.replace(",", "" if has_thousands else "."))


def sino_amount(numeral: str) -> Decimal:
    whole, *decimals = re.split("[점쩜]", numeral)
    total = 0
    for count, power in re.findall(rf"(\d+|{SINO_DIGIT}?)([십백천만]?)", whole):
        if count or power:
            times = int(count) if count.isdigit() else _SINO_DIGITS.index(count or "일")
            total += times * _SINO_POWERS.get(power, 1)
    return _with_decimals(total, [_SINO_DIGITS.index(each) for each in "".join(decimals).strip()])


def native_amount(numeral: str) -> Decimal:
    def place(names: tuple[str, ...]) -> int:
        return next((at for at, name in enumerate(names, 1) if re.search(name, numeral)), 0)

    return Decimal(10 * place(_NATIVE_TENS) + place(_NATIVE_ONES))


def english_amount(numeral: str) -> Decimal:
    whole, _, decimals = numeral.lower().partition(" point ")
    total = group = Decimal(0)
    for word in re.split("[ -]", whole):
        if word in ("thousand", "million"):
            total, group = total + (group or 1) * _ENGLISH_POWERS[word], Decimal(0)
        elif word in _ENGLISH_POWERS:
            group = (group or Decimal(1)) * _ENGLISH_POWERS[word]
        elif word not in ("a", "and"):
            group += digits_amount(word) if word[0].isdigit() else _small_amount(word)
    return total + group + _with_decimals(0, [_small_amount(each) for each in decimals.split()])


def english_fraction_amount(numeral: str) -> Decimal:
    words = re.split("[ -]", numeral.lower())
    [parts] = [_ENGLISH_PARTS[name] for name in _ENGLISH_PARTS if name in numeral.lower()]
    count = _small_amount(words[0]) if re.fullmatch(_SMALL, words[0]) else 1
    return Decimal(count) / parts


def _small_amount(word: str) -> int:
    if word in _ENGLISH_TENS:
        return 10 * (_ENGLISH_TENS.index(word) + 2)
    return _ENGLISH_ONES.index(word)


def _with_decimals(whole: int, decimals: list[int]) -> Decimal:
    return Decimal(f"{whole}.{''.join(map(str, decimals))}" if decimals else whole)
