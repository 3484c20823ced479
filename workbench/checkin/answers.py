"""Reads answers as people type them, in Korean and English. What is in doubt is None: ask again."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal
from typing import Final

from pipelines.records.observations import out_of_range
from pipelines.records.units import scaled
from workbench.wording.quantities import NUMERAL, amount_of

Values = dict[str, bool | int | str]  # by the name of a measure, or of a note
Reader = Callable[[str], Values | None]

MAX_CHARACTERS: Final = 1_000

_GRAMS_IN: Final = {
    r"kgs?|kilo(?:gram)?s?|[킬키]로(?:그[램람])?": Decimal(1_000),
    r"lbs?|pounds?|파운드": Decimal("453.59237"),
}
_KCAL_IN: Final = {r"k?cal(?:orie)?s?|(?:[킬키]로 ?)?칼(?:로리)?": Decimal(1)}
_ML_IN: Final = {
    r"ml|cc|millilit(?:er|re)s?|[밀미]리(?:리터)?": Decimal(1),
    r"l|lit(?:er|re)s?|리터": Decimal(1_000),
}
_MINUTES_IN: Final = {r"h|hrs?|hours?|시간": Decimal(60), r"m|mins?|minutes?|분": Decimal(1)}
_NATIVE_NUMERALS: Final = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열")
_MACRO_LABELS: Final = {
    "carbs_g": r"탄|(?<![a-z])c(?:arb(?:ohydrate)?s?)?(?![a-z])",
    "protein_g": r"단|(?<![a-z])p(?:ro(?:tein)?)?(?![a-z])",
    "fat_g": r"지|(?<![a-z])f(?:ats?)?(?![a-z])",
}
_SCORE_LABELS: Final = {"appetite": "식욕|appetite|hunger", "stress": "스트레스|stress"}

# What may follow a bare number. Anything else could be a unit that we do not know: "3잔", "2공기".
_PADDING: Final = re.compile(
    r"(?:\W|[ㄱ-ㅣᄀ-ᇿ]|정도|쯤|가량|이?[에예]요|이?요|입니다|[이였]었?어요|같아요"
    r"|(?:나왔|먹었|마셨|잤)(?:어요?|습니다|네요|음)|ish|today|yesterday|or so|i think)*+"
)
_HALF: Final = re.compile(r" ?(?:반|and a half)")
_UNKNOWN: Final = re.compile(
    r"(?:잘 ?)?(?:모름|몰라요?|모르겠(?:어요?|습니다|네요|음))|[안못] ?쟀(?:어요?|습니다|음)"
    r"|기억 ?(?:이 )?안 ?(?:나요?|남)|패스|건너뛰기"
    r"|(?:i )?(?:don['’]?t|do not) know|not sure|unknown|no idea|idk|skip"
)
_NOTHING: Final = re.compile(
    r"(?:딱히 |특이 ?사항 ?|통증 ?)?없(?:음|어요?|습니다|었어요|네요|다)|아니[오요]|x"
    r"|no|none|nope|nothing|n/a|no pain"
)
_RESTED: Final = re.compile(
    r"휴식(?:일|했어요|함)?|쉼|쉬었(?:어요?|습니다|음)|(?:운동 ?)?안 ?(?:함|했어요?|했습니다|했음)"
    r"|rest(?:ed| day)?|(?:day )?off"
)
_MISSED: Final = re.compile(
    r"(?:운동[은을]? ?)?못 ?(?:함|[했갔](?:어요?|습니다|음))|skipped|missed"
)
_FELL_SHORT: Final = re.compile(
    r"(?:계획|예정)보다 ?(?:적|덜|짧|못)|절반만|(?:below|less than) (?:the )?plan|cut (?:it )?short"
)
_BRISTOL: Final = re.compile(  # "2번 갔어요" is how often, and no type
    r"(?:브리스톨|bristol|type) ?([1-7])(?!\d)|([1-7])(?:형|번?,(?!\d)|번?(?:이고|인데))"
)
_BLOATED: Final = re.compile(r"가스|팽만|더부룩|bloat|\bgas")
_DENIED: Final = re.compile(r"없|않|\bno\b|\bnot\b")


def tidied(text: str) -> str:
    """For comparing: plain digits and letters, lower case, and no closing punctuation."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".!~ ")


def is_unknown(text: str) -> bool:
    return _UNKNOWN.fullmatch(tidied(text)) is not None


def weight(text: str) -> Values | None:
    return _measure("weight_g", _amount(tidied(text), _GRAMS_IN, bare=1_000))


def calories(text: str) -> Values | None:
    kcal = _amount(tidied(text), _KCAL_IN, bare=1)
    # "2.300", or a weight that was sent twice because its answer was slow to come.
    is_a_slip = kcal is not None and kcal % 1 != 0 and kcal < 400
    return None if is_a_slip else _measure("energy_kcal", kcal)


def water(text: str) -> Values | None:
    """Nobody drinks 100 litres, so from there a bare number is in millilitres."""
    text = tidied(text)
    is_large = (_amount(text, {}, bare=1) or 0) >= 100
    return _measure("water_ml", _amount(text, _ML_IN, bare=1 if is_large else 1_000))


def sleep(text: str) -> Values | None:
    text = tidied(text)
    for hours, word in enumerate(_NATIVE_NUMERALS, 1):
        text = re.sub(rf"(?<![가-힣]){word} ?시간", f"{hours}시간", text)
    both = re.fullmatch(r"\D*?(?<!-)(\d\d?) ?(?::|시간|h|hrs?|hours?) ?([0-5]?\d)(?!\d)\D*", text)
    if both:
        return _measure("sleep_min", Decimal(60 * int(both[1]) + int(both[2])))
    text = re.sub(r" and a half (hours?)", r" \1 and a half", text)
    return _measure("sleep_min", _amount(text, _MINUTES_IN, bare=60))


def macros(text: str) -> Values | None:
    amounts = _labelled(tidied(text), _MACRO_LABELS)
    if amounts is None or "%" in text:
        return None
    values: Values = {name: scaled(amount, 1) for name, amount in amounts.items()}
    return None if out_of_range(values) else values


def appetite_and_stress(text: str) -> Values | None:
    text = tidied(text)
    if text.count("/5") == 2:  # "3/5 2/5" is two scores, and so is "3/5" alone
        text = text.replace("/5", "")
    scores = _labelled(text, _SCORE_LABELS)
    if scores is None or not all(score in range(1, 6) for score in scores.values()):
        return None
    return {name: str(int(score)) for name, score in scores.items()}


def digestion(text: str) -> Values | None:
    plain = tidied(text)
    if _is_only_a_number(plain):
        return None  # one from 1 to 7 was taken as its button
    values: Values = {"digestion": text}
    if numbered := _BRISTOL.match(plain):
        values["bristol_type"] = int(numbered[1] or numbered[2])
    if _BLOATED.search(plain) and not _DENIED.search(plain):
        values["bloated"] = True
    return values


def training(text: str) -> Values | None:
    plain = tidied(text)
    if _RESTED.fullmatch(plain) or _NOTHING.fullmatch(plain):
        return {"trained": False, "training": "rest"}
    if _MISSED.fullmatch(plain):
        return {"trained": False, "training": text, "completion": "not_done"}
    values: Values = {"trained": True, "training": text}
    return values | {"completion": "below_plan"} if _FELL_SHORT.search(plain) else values


def words(name: str) -> Reader:
    return lambda text: {name: text}


def words_or_nothing(name: str) -> Reader:
    return lambda text: {} if _NOTHING.fullmatch(tidied(text)) else {name: text}


def numbered_choice(text: str) -> str | None:
    """The digit of "4", "4점", "4번" or "4/5", which stands for the button with that number."""
    found = re.fullmatch(r"(\d)(?: ?(?:점|번|형|/ ?5))?(\D*)", tidied(text))
    return found[1] if found and _PADDING.fullmatch(found[2]) else None


def _amount(text: str, units: dict[str, Decimal], bare: int) -> Decimal | None:
    """The one number in the text, times its unit, or times `bare` if it has none."""
    found = re.fullmatch(rf"\D*?(?<![-−.,])((?=\d)(?:{NUMERAL}))(\D*)", text)
    found = found or re.fullmatch(rf"({NUMERAL})(\D*)", text)
    if found is None:
        return None
    number, rest = amount_of(found[1]), found[2]
    for name, factor in units.items():
        if unit := re.match(rf" ?(?:{name})(?![a-z])", rest):
            half = Decimal("0.5") if _HALF.match(rest, unit.end()) else 0
            return (number + half) * factor
    return number * bare if _PADDING.fullmatch(rest) else None


def _labelled(text: str, labels: dict[str, str]) -> dict[str, Decimal] | None:
    """A number for each name: in the order of their labels, or with no labels in the usual one."""
    named = {name: found for name, label in labels.items() if (found := re.search(label, text))}
    if len(named) not in (0, len(labels)) or re.search(r"(?:^| )[-−]\d", text):
        return None
    names = sorted(named, key=lambda name: named[name].start()) or list(labels)
    # A comma parts numbers, as in "250,150,60", unless that makes too many of them.
    for pattern in (r"\d+(?:\.\d+)?", rf"(?=\d)(?:{NUMERAL})"):
        if len(numbers := re.findall(pattern, text)) == len(names):
            return dict(zip(names, map(amount_of, numbers), strict=True))
    return None


def _measure(name: str, amount: Decimal | None) -> Values | None:
    if amount is None:
        return None
    values: Values = {name: scaled(amount, 1)}
    return None if out_of_range(values) else values


def _is_only_a_number(text: str) -> bool:
    return re.fullmatch(r"[\d\W]+", text) is not None
