"""What a number in prose measures, from the words around it."""

import re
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
    "weeks",
    "hours",
    "times",
    "score",
    "program_day",
    "date",
    "year",
    "other",
    "unreadable",  # a quantity, but with no one value: "수백 칼로리", "1.2.3"
]

# What may follow a Korean number or unit without making it part of another word.
PARTICLE: Final = (
    r"(?:[은는이가을를도만씩의에과와로인였예입쯤째간당]|으로|까지|부터|보다|정도|가량|밖에|라[서고도면]"
    r"|나\b|대[로를에]?\b|내외|안팎|미만|동안|넘|치\b|더\b|마다)"
)
WORD_END: Final = rf"(?![가-힣])|(?={PARTICLE})"

PORTIONS: Final = (
    r"공기|그릇|접시|[숟젓]가락|숟갈|스푼|큰술|작은술|스쿱|컵|잔|병|캔|팩|봉지|조각|토막|덩이|덩어리|주먹|줌"
    r"|인분|끼니?|개월|개|알|장|쪽|모|줄|마리|봉|통|입|모금|리터|밀리(?:리터|그램)?|미터|센티(?:미터)?|인치"
    r"|파운드|걸음|보|바퀴|층|세트|배|달|분|초|시|살|원|년|할"
)
ENGLISH_PORTIONS: Final = (
    r"(?:pound|lb|ounce|oz|stone|cup|glass|bowl|plate|scoop|slice|serving|portion|handful|fistful"
    r"|(?:table|tea)?spoon(?:ful)?|tbsp|tsp|(?:milli)?lit(?:re|er)|gallon|pint|mile|inch|bottle"
    r"|(?:kilo|centi)?met(?:re|er))(?:e?s)?\b"
)
UNITS: Final[dict[Unit, str]] = {
    "kcal": r"kcals?|(?:kilo)?cal(?:orie)?s?\b|(?:킬로|키로)? ?칼로리",
    "kg": r"kgs?|kilo(?:gram)?s?\b|(?:킬로|키로)(?!미터)(?:그램)?",
    "g": r"grams?\b|g(?![a-z])|그램|그람",
    "pct": r"%|per ?cent\b|퍼센트|프로(?!그|틴|필|젝)",
    "program_day": r"일 ?[차째]",
    "weeks": rf"weeks?\b|주일?(?!차)(?:{WORD_END})",
    "days": rf"days?\b|nights?\b|mornings?\b|(?:일|밤|날)(?:{WORD_END})",
    "hours": r"hours?\b|hrs?\b|h\b|시간",
    "times": rf"times\b|weigh-?ins?\b|sessions?\b|workouts?\b|(?:회|번|차례)(?:{WORD_END})",
    "score": rf"점(?:{WORD_END})",
    "other": (
        rf"(?:step|min(?:ute)?|month|year|meal)s?\b|(?:m[lg]|[ck]?m|l|[ap]\.?m)(?![a-z])"
        rf"|{ENGLISH_PORTIONS}|(?:킬로미터|주차|{PORTIONS})(?:{WORD_END})"
    ),
}
MEASURED: Final = "|".join(UNITS[unit] for unit in ("kcal", "kg", "g", "pct"))
ANY_UNIT: Final = "|".join(UNITS.values())

_FILLER: Final = r"(?:(?:more|fewer|less|extra|full|whole|straight|logged|daily|training) )?"
_UNIT_AFTER: Final = {
    unit: re.compile(rf"(?: {_FILLER}|-|여 ?)?(?:{pattern})", re.IGNORECASE)
    for unit, pattern in UNITS.items()
}
# Of a thing that has no name here, as in "7 eggs", "60 jumping jacks" and "150미리".
_COUNTS_SOMETHING: Final = re.compile(
    rf"(?!{PARTICLE})[^\W\d_]+"
    r"| (?!(?:is|was|as|this|plus|minus|less|across|versus|vs|means|seems|looks|keeps|gives|stays"
    r"|remains|and|or|to|of|in|on|for|from|a|per|so|which|that|while|with|but|if|starting)\b)"
    r"(?:[a-z-]+ )?[a-z-]+s\b",
    re.IGNORECASE,
)
MACROS: Final[dict[Unit, str]] = {
    "protein": r"protein|단백질?|(?<![가-힣])단(?![가-힣])",
    "carbs": r"carb(?:ohydrate)?s?|탄수(?:화물)?|(?<![가-힣])탄(?![가-힣])",
    "fat": r"(?<!body )\bfats?(?![a-z]| loss)|(?<![체저무])지방|(?<![가-힣])지(?![가-힣])",
}
_LINKING: Final = r"(?:[은는이가을를도:]| (?:is|at|to|of|target|목표[는를]?|하루에?))* ?"
SENTENCE_END: Final = re.compile(r"[!?\n]|\.(?!\d)")
_NEARBY: Final = 80  # characters


def unit_after(text: str, end: int) -> tuple[Unit | None, int]:
    """The unit that is written after the number which ends there, and where it ends in turn."""
    for unit, pattern in _UNIT_AFTER.items():
        if found := pattern.match(text, end):
            return unit, found.end()
    return None, end


def implied_unit(text: str, start: int, end: int, written: Unit | None) -> Unit | None:
    """For grams and bare numbers, which take their meaning from the words around them."""
    before = SENTENCE_END.split(text[max(0, start - _NEARBY) : start])[-1]
    after = text[end : end + _NEARBY]
    if macro := _macro_beside(before, after):
        return macro
    if written == "g":
        return _last_macro(before) or "g"
    return "other" if _COUNTS_SOMETHING.match(after) else None


def _macro_beside(before: str, after: str) -> Unit | None:
    """As in "150 g of protein", then "단백질은 150g", and then "150g protein"."""
    for template, text in (
        (r"^ (?:of|in|from|for) (?:daily |your )?(?:{})", after),
        (rf"(?:{{}}){_LINKING}$", before),
        (r"^(?:의| more| less)? (?:{})(?:[을를이은과]|\b)", after),
    ):
        for macro, name in MACROS.items():
            if re.search(template.format(name), text, re.IGNORECASE):
                return macro
    return None


def _last_macro(before: str) -> Unit | None:
    named = [
        (found.start(), macro)
        for macro, name in MACROS.items()
        for found in re.finditer(name, before, re.IGNORECASE)
    ]
    return max(named)[1] if named else None
