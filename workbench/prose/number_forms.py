"""Every form in which prose states a number, and the number words that count nothing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Final

from workbench.prose import numerals
from workbench.prose.measures import ANY_UNIT, ENGLISH_PORTIONS, MEASURED, WORD_END, Unit
from workbench.prose.numerals import DIGITS, NATIVE, SINO, SINO_DIGIT, SINO_MYRIADS

_MONTHS: Final = (
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
)  # fmt: skip
# With its endings, since "decrease" is no month.
_MONTH: Final = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DAY_WORDS: Final = {
    "이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "엿새": 6, "열흘": 10, "보름": 15, "fortnight": 14,
}  # fmt: skip
_MULTIPLES: Final[dict[str, Decimal | int]] = {
    "halv": Decimal("0.5"),
    "doubl": 2,
    "tripl": 3,
    "절": 2,
}
_FREQUENCIES: Final = {"once": 1, "twice": 2, "thrice": 3}
_STARTS: Final = "(?<![가-힣])"
HALF: Final = Decimal("0.5")

# Number words that count nothing, as in 한 걸음씩, 만일 and "one step at a time". A week is among
# them, as the name of the period that every plan is about.
_KOREAN_IDIOMS: Final = (
    r"한 ?주(?!먹)|일주일|한 ?걸음|하루 ?이틀|(?:삼시 ?)?세 ?끼",
    r"[두세네] ?번째|두 번 다시|두 마리 토끼",
    r"한 ?끼(?:도| 한 끼|[를가는]?(?: 정도)? (?:실수|놓|많이|과식|때문|망|흐트|어긋))",
    r"한 번(?:에|도| 더|쯤|의|만 [더해])|(?<!하루 )(?<![에주] )한 ?번(?!만|씩)",
    r"한 분 한 분|[한쉰] 날|만일|만회|만점|천장|천일염",
    r"십분 [활발이]|백분율|백 ?[번배] (?:말|낫|나[아은]|옳|공감|이해)",
    r"(?:습관|것|거|중|가지|기록|목표|하나|차근|천천히) 하나|(?<![\d,.])119(?=[에를나로])",
)
_TAKING: Final = (
    "eat", "have", "add", "take", "drink", "only", "to", "about", "with", "lose", "lost", "skip",
    "include", "do", "try", "point", "and", "ty", "hundred", "thousand", "least", "most", "for",
)  # fmt: skip
_ENGLISH_IDIOMS: Final = (
    # By itself "one" is mostly a pronoun. It counts before a unit, or after a word of taking.
    "".join(f"(?<!{word} )" for word in _TAKING)
    + rf"(?<!-)one\b(?!(?: [a-z]+)?[ -](?:{ANY_UNIT})|[ -](?:hundred|thousand|point|third|quarter"
    r"|half|fifth|tenth|and a|or two|to ))",
    r"one(?: (?:more|small|simple|single|good|bad|big|quick|last|high|heavy|tough|rough|off))?"
    r"[ -](?:of|thing|step|week|weigh-in|reading|number|habit|change|tweak|adjustment|goal|focus"
    r"|request|tip|note|reason|way|another|off)\b",
    r"one (?:day|meal|night|morning) (?:at a|does|is|won|will)",
    r"one (?:bad|big|high|heavy|tough|rough|off|missed) (?:day|meal|night|morning)",
    r"(?:two|three) (?:small |simple )?(?:things|reasons|of us)\b|(?:day|week) or two|think twice",
    r"double[- ](?:check|down)|(?:first|second|latter|other) half\b|half(?: the battle|-hearted)",
    r"only one (?:who|that|to)\b|zero in\b|thanks a million",
    r"an? (?:glass|bottle|plate|portion|serving)\b",
    r"(?:call|dial) (?:119|911)\b",
)
_LIST_NUMBER: Final = r"(?m:^ ?\d[.)](?= [^\W\d]))"
IDIOMS: Final = re.compile(
    rf"{_STARTS}(?:{'|'.join(_KOREAN_IDIOMS)})|\b(?:{'|'.join(_ENGLISH_IDIOMS)})|{_LIST_NUMBER}",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Form:
    """One way of writing a number. Without a unit of its own, it has that of the words after it."""

    example: str  # which a test requires this form to be the one to read
    pattern: str
    amount: Callable[[str], Decimal | int]
    unit: Unit | None = None


def _numbers_in(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"\d+", text)]


def _first_number(text: str) -> int:
    return _numbers_in(text)[0]


def _date_amount(text: str) -> int:
    names = [at for at, name in enumerate(_MONTHS, 1) if name in text.lower()]
    month, day = [*names, *_numbers_in(text)]
    return 100 * month + day


def _fraction_amount(text: str) -> Decimal:
    above, below = _numbers_in(text)
    return Decimal(above) / below


def _korean_fraction_amount(text: str) -> Decimal:
    below, above = (numerals.amount_of(each.strip()) for each in text.split("분의"))
    return above / (below or 1)


def _unreadable(example: str, pattern: str) -> Form:
    return Form(example, pattern, lambda _: 0, "unreadable")


def _sino_korean(example: str, pattern: str) -> Form:
    return Form(example, pattern, numerals.sino_amount)


def _word_in(amounts: Mapping[str, Decimal | int]) -> Callable[[str], Decimal | int]:
    return lambda text: next(amounts[word] for word in amounts if word in text.lower())


_UNIT_NEXT: Final = rf"(?=여? ?(?:{ANY_UNIT}))"
_MEASURE_NEXT: Final = rf"(?=여? ?(?:{MEASURED}|리터))"
_ORDINAL: Final = "(?:st|nd|rd|th)?"
_DAY: Final = r"\d\d?(?![\d,.]\d|\d)"
_YEAR: Final = r"20\d\d"
_COMMON_COUNTERS: Final = "끼|공기|그릇|시간|번|잔|컵|개|배|달"
_EATING: Final = "드[시세셔]|먹|추가|곁들|챙|빼|마[시셔]"

_DAYS_AND_DATES: Final = (
    Form("D+29", r"(?:D ?\+ ?|\bday )\d{1,4}(?![\d,.]\d|\d)", _first_number, "program_day"),
    Form("2026년", rf"{_YEAR}(?:년|[-./] ?(?=\d\d?[-./] ?\d))", _first_number, "year"),
    Form(
        "2026-03-30",
        rf"(?:(?<={_YEAR}[-./])|(?<={_YEAR}\. ))\d\d?[-./] ?\d\d?",
        _date_amount,
        "date",
    ),
    Form("3월 30일", rf"\d\d?월 ?{_DAY}일?", _date_amount, "date"),
    Form(
        "March 30th", rf"\b{_MONTH}\.? {_DAY}{_ORDINAL}(?! ?(?:{MEASURED}))", _date_amount, "date"
    ),
    Form("30 March", rf"\d\d?{_ORDINAL} (?:of )?{_MONTH}", _date_amount, "date"),
    # With a unit after it, it is an amount.
    Form(
        "March 30, 2026", rf"(?<=[\da-z][,a-z] )20[23][1-9]\b(?![.,]\d|{_UNIT_NEXT})", int, "year"
    ),
    Form(
        "in week 3.",
        r"\b(?:week|month) \d{1,2}\b(?![.,]\d)(?= [a-z]{2}\b|[.,:!]|$)",
        _first_number,
        "other",
    ),
    Form("사흘", "|".join(_DAY_WORDS), _word_in(_DAY_WORDS), "days"),
)
_RATIOS: Final = (
    Form("6/7 days", r"\d(?=/7 ?(?:days|일))", int, "days"),
    Form(
        "3.2/5", r"\d\.\d(?=/5\b| out of 5\b)|(?<=\.\d/)5\b|(?<=\.\d out of )5\b", Decimal, "score"
    ),
    Form("1/4 cup", rf"\d{{1,3}}(?:⁄|/(?=\d+(?: of|{_UNIT_NEXT})))[1-9]\d?", _fraction_amount),
    Form("3/30", r"\d\d?/\d\d?(?!\d)", _date_amount, "date"),
    Form(
        "3분의 1",
        rf"(?:\d{{1,3}}|{SINO}|{SINO_DIGIT}) ?분의 ?(?:\d{{1,3}}|{SINO_DIGIT})",
        _korean_fraction_amount,
        "other",
    ),
)
_UNREADABLE: Final = (
    _unreadable("5:3:2", r"\d{13,}|\d+(?::\d+)+"),
    _unreadable("1.2.3", r"(?!\d{1,3}(?:,\d{3})+(?:\.\d+)?(?![.,]?\d))\d+(?:[.,]\d+){2,}"),
    _unreadable(
        "수백 칼로리", rf"{_STARTS}(?:(?:수|몇 ?)[십백천만]+|{SINO_DIGIT}{{2}}[십백천]){_UNIT_NEXT}"
    ),
    _unreadable(
        "두세 번", rf"{_STARTS}(?:한두|두세|두어|서너|너덧|네댓|네다섯|대여섯|예닐곱){_UNIT_NEXT}"
    ),
    _unreadable(
        "a few hundred", r"\b(?:a )?(?:few|couple(?: of)?|several) (?:hundred|thousand|dozen)"
    ),
    _unreadable("hundreds", r"\b(?:hundred|thousand|dozen)s\b"),
    _unreadable("a couple of kilos", rf"\ba couple(?: of)?(?= (?:{MEASURED}|{ENGLISH_PORTIONS}))"),
)
# The shorter a numeral in Hangul, the more it takes to tell it from a word: 이, 오일, 구분, 백미.
_SINO_KOREAN: Final = (
    _sino_korean("2천 100", rf"(?=\d)(?:{SINO}|{SINO_MYRIADS}{_UNIT_NEXT})"),
    _sino_korean(
        "이천백 칼로리", rf"{_STARTS}(?:{numerals.SINO_DECIMAL}|{SINO_MYRIADS}|{SINO}){_UNIT_NEXT}"
    ),
    _sino_korean("하루천팔백칼로리", rf"(?=[가-힣][^ 칼킬키그퍼프]){SINO}{_MEASURE_NEXT}"),
    _sino_korean(
        "천팔백으로",
        rf"{_STARTS}(?=.{SINO_DIGIT}?[십백천]|십[삼사오육칠팔구]){SINO}(?!(?<=이)[에라])(?:{WORD_END})",
    ),
    _sino_korean("오 킬로", rf"{_STARTS}(?!이 ?칼로리){SINO_DIGIT}{_MEASURE_NEXT}"),
    _sino_korean(
        "삼 주", rf"{_STARTS}[삼사오육칠팔구](?= (?:일|분|주|회|개월|인분)(?:{WORD_END}))"
    ),
    _sino_korean("이주일", rf"{_STARTS}[이삼사](?=주일|주간|인분)|(?<=주 ){SINO_DIGIT}(?= ?회)"),
)
_NATIVE_KOREAN: Final = (
    Form(
        "두 공기",
        rf"{_STARTS}(?:{NATIVE})(?= (?:{ANY_UNIT})|(?:{_COMMON_COUNTERS})(?:{WORD_END}))",
        numerals.native_amount,
    ),
    Form(
        "바나나 하나 드세요",
        rf"{_STARTS}(?:하나|둘|셋|넷)(?=(?:[를을만씩]| 정도)*(?: [가-힣]+){{0,2}}? (?:{_EATING}))",
        numerals.native_amount,
        "other",
    ),
    Form(
        "반 공기",
        rf"{_STARTS}반(?= |공기|그릇|컵|잔|개|줌|년|인분|봉지|킬로){_UNIT_NEXT}",
        lambda _: HALF,
    ),
    Form(
        "절반", rf"{_STARTS}(?:절반|반(?=으로|만|씩|쯤| 정도| 이[상하]))", lambda _: HALF, "other"
    ),
)
_ENGLISH: Final = (
    Form(
        "double it",
        r"\b(?:halv|doubl|tripl)(?:e[ds]?|ing)\b|[곱갑]절",
        _word_in(_MULTIPLES),
        "other",
    ),
    Form(
        "twice",
        r"\b(?:twice|thrice|once(?= (?:(?:a|per|every) (?:day|week|month)|daily|weekly)\b))\b",
        _word_in(_FREQUENCIES),
        "times",
    ),
    Form("two thirds", rf"\b(?:{numerals.ENGLISH_FRACTION})", numerals.english_fraction_amount),
    Form("twenty-one hundred", rf"\b{numerals.ENGLISH}", numerals.english_amount),
    Form(
        "a cup",
        rf"\ban?(?= (?:extra |full |whole )?(?:kilo(?:gram)?\b|hour\b|{ENGLISH_PORTIONS}))",
        lambda _: 1,
    ),
)

# Where several begin at one place, the first is taken. No pattern may have a capturing group.
FORMS: Final = (
    *_DAYS_AND_DATES,
    *_RATIOS,
    *_UNREADABLE,
    Form("2.1k", rf"(?:{DIGITS})k\b", lambda text: 1_000 * numerals.digits_amount(text[:-1])),
    *_SINO_KOREAN,
    *_NATIVE_KOREAN,
    *_ENGLISH,
    Form("2,100", DIGITS, numerals.digits_amount),
)
