"""Reads the numbers in Korean and English prose, each with the kind of thing that it measures.

Every check of anyone's wording rests on this. What looks like a quantity and has no one value is
read as `unreadable`, which no fact supports.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from typing import Final

from workbench.prose.measures import WORD_END, Unit, implied_unit, unit_after
from workbench.prose.number_forms import FORMS, HALF, IDIOMS

_LARGEST: Final = 10**12  # far larger ones would overflow the arithmetic
_RANGE: Final = re.compile(
    r" ?(?:[-–—~〜→]|to|or|and|of(?: the)?(?: last)?|out of|에서|내지) ?[-−+]?"
)
_AND_A_HALF: Final = re.compile(rf" ?반(?:{WORD_END})| and a half\b", re.IGNORECASE)
_MINUTES: Final = re.compile(r"(?: and)? ?(\d\d?) ?(?:분|m(?:in(?:ute)?s?)?\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Quantity:
    text: str
    amount: Decimal  # never negative, as prose says "down 0.4 kg"; a date is month × 100 + day
    unit: Unit | None
    start: int = 0  # in the text as `legible` gives it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def legible(text: str) -> str:
    """As a reader takes it in: without what is invisible, and with look-alike forms folded."""
    spelt = "".join(map(_spelt_out, text))
    folded = unicodedata.normalize("NFKC", spelt).translate(str.maketrans("٫٬’ıİ", ".,'iI"))
    visible = (each for each in folded if unicodedata.category(each) not in ("Cf", "Mn", "Me"))
    return re.sub(r"[^\S\n]+", " ", "".join(visible))


def read_quantities(text: str) -> Iterator[Quantity]:
    """Every number that the text states, in digits or in words. Idioms are passed over."""
    text = legible(text)
    found = list(_written_quantities(text))
    for place in reversed(range(len(found) - 1)):  # "1,800~2,000kcal" measures both ends
        this, following = found[place : place + 2]
        if this.unit is None and _RANGE.fullmatch(text, this.end, following.start):
            found[place] = replace(this, unit=following.unit)
    yield from found
    for place, character in enumerate(text):
        if character.isnumeric() and not character.isdecimal():  # such as 三 and ፫
            yield Quantity(character, Decimal(0), "unreadable", place)


def _spelt_out(character: str) -> str:
    """Folding alone would turn 1½ into 11⁄2, and Ⅳ into letters."""
    name = unicodedata.name(character, "")
    if "ROMAN NUMERAL" in name and character.isnumeric():
        return str(int(unicodedata.numeric(character)))
    return f" {character}" if "VULGAR FRACTION" in name else character


def _written_quantities(text: str) -> Iterator[Quantity]:
    counting, place = IDIOMS.sub(lambda idiom: "_" * len(idiom[0]), text), 0
    while match := _any_form().search(counting, place):
        form = FORMS[(match.lastindex or 1) - 1]
        quantity = Quantity(match[0], Decimal(form.amount(match[0])), form.unit, match.start())
        if quantity.amount > _LARGEST:
            quantity = replace(quantity, amount=Decimal(0), unit="unreadable")
        elif form.unit is None:
            quantity = _measured(text, quantity)
        yield quantity
        place = quantity.end


def _measured(text: str, number: Quantity) -> Quantity:
    amount, end = number.amount, number.end
    if half := _AND_A_HALF.match(text, end):  # "six and a half hours"
        amount, end = amount + HALF, half.end()
    unit, end = unit_after(text, end)
    if half := _AND_A_HALF.match(text, end):  # "여섯 시간 반"
        amount, end = amount + HALF, half.end()
    elif unit == "hours" and (minutes := _MINUTES.match(text, end)):
        amount, end = amount + Decimal(minutes[1]) / 60, minutes.end()
    if unit in ("g", None):
        unit = implied_unit(text, number.start, end, unit)
    if unit is None and amount % 1 and not re.search(r"\d\.|\d,|point|[점쩜]", number.text):
        unit = "other"  # a share of something, as in "half of your rice"
    return Quantity(text[number.start : end], amount, unit, number.start)


@cache
def _any_form() -> re.Pattern[str]:
    """It takes a quarter of a second to compile, and most commands read no numbers."""
    return re.compile("|".join(f"({form.pattern})" for form in FORMS), re.IGNORECASE)
