"""Reads answers as people type them, in Korean and English. What is in doubt is None: ask again."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Final

from pipelines.records.observations import out_of_range
from pipelines.records.units import scaled
from workbench.checkin.subjects import is_about_exercise
from workbench.prose.numerals import NUMERAL, amount_of

Values = dict[str, bool | int | str]  # by the name of a measure, or of a note
Reader = Callable[[str], Values | None]

MAX_CHARACTERS: Final = 1_000

_NATIVE_NUMERALS: Final = ("한", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열")
_MACRO_LABELS: Final = {
    "carbs_g": r"탄(?:수(?:화물)?)?|c(?:arb(?:ohydrate)?s?)?",
    "protein_g": r"단(?:백질?)?|p(?:ro(?:tein)?)?",
    "fat_g": r"지방?|f(?:ats?)?",
}
_SCORE_LABELS: Final = {"appetite": "식욕|appetite|hunger", "stress": "스트레스|stress"}
# Crying and laughing (ㅠ, ㅜ, ㅋ, ㅎ) are here as `tidied` normalises them.
_CLOSING: Final = " .!~^;\u1172\u116e\u110f\u1112😭😢🥲😅🙏"
_LEAST_BARE_KCAL: Final = 400
_HOURS_BY_COLON: Final = range(3, 10)  # "11:30" and "1:30" are more often bedtimes

# All that may stand around an amount. Any other word could change its meaning: "3잔", "300 초과".
_PADDING: Final = (
    r"[^\w+]|[ㄱ-ㅣᄀ-ᇿ]|오늘[은도]?|대략|대충|아마|약|한|총|딱|정도|쯤|가량|네요|이네요"
    r"|이?[에예]요|이?요|입니다|임|[이였]었?어요"
    r"|(?:[것거] ?)?같(?:아요|습니다|음)|인|듯(?:해요|합니다)?"
    r"|(?:나왔|먹었|마셨|잤|했)(?:어요?|습니다|네요|음)|나온|먹은|마신|잔 ?(?=듯|[것거])"
    r"|나옴|먹음|마심|about|around|approx(?:imately)?|roughly|maybe|ish|today|or so|i think"
    r"|(?:in )?total|it was|it['’]s"
)
_CUT_SHORT: Final = re.compile(r"천 ?(?:\d\d?|[일이삼사오육칠팔구])$")  # is "2천3" 2,300?
_HOURS_AND_MINUTES: Final = re.compile(
    r"(?<![\d.,])(\d\d?) ?(:|시간|h|hrs?|hours?) ?([0-5]?\d)(?!\d)(?: ?(?:분|m(?:in(?:ute)?s?)?))?"
)
_UNKNOWN: Final = re.compile(
    r"(?:잘 ?)?(?:모름|몰라요?|모르겠(?:어요?|습니다|네요|음))"
    r"|[안못] ?(?:(?:쟀|재 ?봤)(?:어요?|습니다|네요|음)|잼|재 ?봄)"
    r"|기억 ?(?:이 )?안 ?(?:나요?|남)|패스|건너뛰기"
    r"|(?:i )?(?:don['’]?t|do not) know|not sure|unknown|no idea|idk|skip"
)
_NOTHING: Final = re.compile(
    r"(?:딱히 |특이 ?사항 ?|통증 ?)?없(?:음|어요?|습니다|었어요|네요|다)|아니[오요]|x"
    r"|no|none|nope|nothing|n/a|no pain"
)
_RESTED: Final = (
    r"휴식(?! ?[후뒤])|쉼|쉬[었어]|쉬는 ?날|오프(?!닝)|안 ?[함했감갔]|[하가]지 ?않[았음]"
    r"|(?<!통증 )없[음어었습]"
    r"|\b(?:rest(?:ed)?(?: day)?|(?:day )?off|no (?:workout|training|exercise|gym)"
    r"|did(?:n['’]?t| not) (?:train|work ?out|exercise|go))\b"
)
_MISSED: Final = (
    r"(?:[하가]지 ?)?못 ?[함했감갔]|패스|스킵"
    r"|\b(?:skipped|missed|could(?:n['’]?t| not)(?: train| go)?)\b"
)
_NO_TRAINING: Final = re.compile(
    rf"(?:(?:{_RESTED})|(?P<missed>{_MISSED}))"
    r"(?: ?(?:일|날|중|했|함|이었|였|이에|이|입니다|습니다|어|네|음|요|다| yesterday))*+"
)
# What may come before that: a short reason, in which nothing was done, and words that add nothing.
_BEFORE_NO_TRAINING: Final = re.compile(
    r"(?:어제[는도]? ?)?(?P<reason>(?:[가-힣]+(?<![고데만]) ){0,3}[가-힣]+(?:서|라|로|때문에) ?)?"
    r"(?:(?:어제|운동|헬스장?)[은는을를도]?|그냥|아예|하루|푹|아무것도|\bi\b|yesterday| )*+"
)
_FELL_SHORT: Final = re.compile(
    r"(?:계획|예정)보다 ?(?:적|덜|짧|못)|절반만|(?:below|less than) (?:the )?plan|cut (?:it )?short"
)
_BRISTOL: Final = re.compile(  # "2번 갔어요" is how often, and no type
    r"(?:브리스톨|bristol|type) ?([1-7])(?!\d)|([1-7])(?:형|번?,(?!\d)|번?(?:이고|인데))"
)
_BLOATED: Final = re.compile(r"(?<![가-힣])가스|팽만|더부룩|bloat|\bgas(?:sy)?\b")
_DENIED: Final = re.compile(r"없|않|안(?! ?좋)|괜찮|\bno\b|\bnot\b|n['’]t")


@dataclass(frozen=True)
class Amount:
    """A reader of one measure: a single number, with one of its units or with none."""

    field: str
    units: Mapping[str, int | Decimal]  # a pattern for each, and its size in the stored unit
    subject: str  # a pattern for the words, besides padding, that may stand around the number
    bare: int = 1  # the size of the unit that a bare number is in

    def __call__(self, text: str) -> Values | None:
        amount = self.found_in(tidied(text))
        if amount is None:
            return None
        values: Values = {self.field: scaled(amount, 1)}
        return None if out_of_range(values) else values

    def found_in(self, plain: str) -> Decimal | None:
        """In the stored unit, and not yet rounded."""
        around = f"(?:{self.subject}|{_PADDING})*+"
        found = re.fullmatch(rf"{around}(?<![-−.,])({NUMERAL})(\D*)", plain)
        if found is None or _CUT_SHORT.search(found[1]):
            return None
        number, rest, factor = amount_of(found[1]), found[2], Decimal(self.bare)
        for name, size in self.units.items():
            if unit := re.match(rf" ?(?:{name})(?![a-z])( ?반| and a half)?", rest):
                number += Decimal("0.5") if unit[1] else 0
                rest, factor = rest[unit.end() :], Decimal(size)
                break
        return number * factor if re.fullmatch(around, rest) else None


_OF_YESTERDAY: Final = r"어제[는도]?|하루에?|yesterday|i had"
_WEIGHT: Final = Amount(
    "weight_g",
    {
        r"kgs?|kilo(?:gram)?s?|[킬키]로(?:그[램람])?": 1_000,
        r"lbs?|pounds?|파운드": Decimal("453.59237"),
    },
    r"(?:체중|몸무게)[은는]?|아침에?|공복에?|(?:this )?morning|(?:i )?weigh(?:t|ed)",
    bare=1_000,
)
_CALORIES: Final = Amount(
    "energy_kcal",
    {r"k?cal(?:orie)?s?|(?:[킬키]로 ?)?칼(?:로리)?": 1},
    rf"{_OF_YESTERDAY}|칼로리는?|섭취량?|calories|(?:i )?ate",
)
_WATER: Final = Amount(
    "water_ml",
    {r"ml|cc|millilit(?:er|re)s?|[밀미]리(?:리터)?": 1, r"l|lit(?:er|re)s?|리터": 1_000},
    rf"{_OF_YESTERDAY}|물[은만]?|수분|(?:of )?water|(?:i )?drank",
)
_SLEEP: Final = Amount(
    "sleep_min",
    {r"h|hrs?|hours?|시간": 60, r"m|mins?|minutes?|분": 1},
    rf"{_OF_YESTERDAY}|어젯밤|수면|잠은?|푹|밖에 ?못|(?:i )?slept|(?:of )?sleep|last night",
    bare=60,
)


def tidied(text: str) -> str:
    """For comparing: plain digits and letters, lower case, and no closing punctuation or tears."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(_CLOSING)


def is_unknown(text: str) -> bool:
    return _UNKNOWN.fullmatch(tidied(text)) is not None


def is_a_question(text: str) -> bool:
    """A sentence that asks something, unlike a hesitant "1800 정도?"."""
    plain = tidied(text)
    return plain.endswith("?") and len(plain.split()) > 2


def has_words(text: str) -> bool:
    return re.search(r"[^\W\d]{2}", text) is not None


def weight(text: str) -> Values | None:
    text = re.sub(r"(\d) ?[킬키]로 ?(\d)(?!\d)", r"\1.\2kg", tidied(text))
    return _WEIGHT(text)


def calories(text: str) -> Values | None:
    text = re.sub(r"(?<=[천백])이(?=에?요)", " ", tidied(text))  # the 이 of "2천이요" is no 2
    kcal = _CALORIES.found_in(text)
    if kcal is not None and 0 < kcal < _LEAST_BARE_KCAL:
        # "2.300", or a weight that was sent twice because its answer was slow to come.
        has_unit = any(re.search(unit, text) for unit in _CALORIES.units)
        if kcal % 1 or not has_unit:
            return None
    return _CALORIES(text)


def water(text: str) -> Values | None:
    """Nobody drinks 100 litres, so from there a bare number is in millilitres."""
    text = _in_digits(tidied(text), "리터")
    is_large = (_WATER.found_in(text) or 0) >= 100
    return replace(_WATER, bare=1 if is_large else 1_000)(text)


def sleep(text: str) -> Values | None:
    text = _in_digits(tidied(text), "시간")
    if re.search(r"\d[.,](?!00)[0-5]\d", text):
        return None  # "7.30" is either hours and minutes, or a decimal
    if both := _HOURS_AND_MINUTES.search(text):
        hours, minutes = int(both[1]), int(both[3])
        if both[2] == ":" and hours not in _HOURS_BY_COLON:
            return None
        text = text.replace(both[0], f"{60 * hours + minutes}분")
    text = re.sub(r" and a half (hours?)", r" \1 and a half", text)
    return _SLEEP(text)


def macros(text: str) -> Values | None:
    text = tidied(text)
    amounts = _labelled(text, _MACRO_LABELS)
    if amounts is None or _is_a_ratio(text, sum(amounts.values(), Decimal(0))):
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
    if _NOTHING.fullmatch(plain) or re.fullmatch(r"(?:운동 ?)?(?:x|0(?: ?분| ?min)?)", plain):
        return {"trained": False, "training": "rest"}
    if _FELL_SHORT.search(plain):
        return {"trained": True, "training": text, "completion": "below_plan"}
    denial = _NO_TRAINING.search(plain)
    if denial is None:
        if _is_only_a_number(plain):
            return None
        # "야근" names no exercise, and says no more of whether there was any.
        return (
            {"trained": True, "training": text} if is_about_exercise(plain) else {"training": text}
        )
    if denial.end() < len(plain):
        # Only an amount that comes first shows that something was done: "5x5, 세트 사이 휴식 2분".
        has_amount = re.search(r"\d", plain[: denial.start()])
        return {"trained": True, "training": text} if has_amount else None
    before = _BEFORE_NO_TRAINING.fullmatch(plain[: denial.start()])
    if before is None:
        return None  # "하체 하고 유산소는 못했어요"
    if denial["missed"]:
        return {"trained": False, "training": text, "completion": "not_done"}
    return {"trained": False, "training": text if before["reason"] else "rest"}


def words(name: str) -> Reader:
    return lambda text: {name: text}


def words_or_nothing(name: str) -> Reader:
    return lambda text: {} if _NOTHING.fullmatch(tidied(text)) else {name: text}


def numbered_choice(text: str) -> str | None:
    """The digit of "4", "4점", "4번" or "4/5", which stands for the button with that number."""
    found = re.fullmatch(r"(\d)(?: ?(?:점|번|형|/ ?5))?(\D*)", tidied(text))
    return found[1] if found and re.fullmatch(f"(?:{_PADDING})*+", found[2]) else None


def _in_digits(text: str, unit: str) -> str:
    for count, word in enumerate(_NATIVE_NUMERALS, 1):
        text = re.sub(rf"(?<![가-힣]){word} ?{unit}", f"{count}{unit}", text)
    return text


def _is_a_ratio(text: str, total: Decimal) -> bool:
    if re.search(r"%|퍼센트|비율|ratio", text):
        return True
    if re.search(r"\d ?[:대] ?\d", text):
        return total <= 100
    return total in (10, 100) and not re.search(r"\d ?(?:g|그[램람])", text)


def _labelled(text: str, labels: dict[str, str]) -> dict[str, Decimal] | None:
    """A number for each name: in the order of their labels, or with no labels in the usual one."""
    names = _names_in(text, labels)
    if not names and re.fullmatch(rf"(?:\d|g|그[램람]|점|{_OF_YESTERDAY}|{_PADDING})*+", text):
        names = list(labels)
    if sorted(names) != sorted(labels) or re.search(r"(?:^| )[-−]\d", text):
        return None
    # A comma parts numbers, as in "250,150,60", unless that makes too many of them.
    for pattern in (r"\d+(?:\.\d+)?", rf"(?=\d)(?:{NUMERAL})"):
        if len(numbers := re.findall(pattern, text)) == len(names):
            return dict(zip(names, map(amount_of, numbers), strict=True))
    return None


def _names_in(text: str, labels: dict[str, str]) -> list[str]:
    """Whole words only, unlike the 단 of 식단. A heading like 탄단지 yields to single labels."""
    any_label = "|".join(f"(?P<{name}>{label})" for name, label in labels.items())
    singles: list[str] = []
    headings: list[str] = []
    for word in re.findall(r"[^\W\d]+", re.sub(r"(?<=\d) ?(?:g|그[램람]|점)", " ", text)):
        if re.fullmatch(f"(?:{any_label})+[은는이가도]?", word):
            names = [str(found.lastgroup) for found in re.finditer(any_label, word)]
            (singles if len(names) == 1 else headings).extend(names)
    return singles or headings


def _is_only_a_number(text: str) -> bool:
    return re.fullmatch(r"[\d\W]+", text) is not None
