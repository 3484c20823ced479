"""What a header means, in Korean or English, in any case and spacing, with or without a unit.

A name may be surrounded only by words known to be harmless. Looking for it anywhere in the header
would take "target weight" for a weigh-in and "운동 칼로리" for a day's food.
"""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Final, NamedTuple

from pipelines.records.observations import BODY_FIELDS, INTAKE_FIELDS, VALUE_FIELDS

# The last two are read only to be turned, by the row's weight, into body fat and muscle mass.
AMOUNT_FIELDS: Final = (*VALUE_FIELDS, "fat_mass_g", "muscle_bp")

_SPELLINGS: Final = {
    "kg": "kg kgs kilo kilos kilogram kilograms 킬로 키로 킬로그램",
    "lb": "lb lbs pound pounds 파운드",
    "g": "g gram grams 그램",
    "kcal": "kcal kcals cal cals calorie calories 칼로리 킬로칼로리",
    "kj": "kj kilojoule kilojoules",
    "%": "% percent percentage pct 퍼센트",
    "cm": "cm 센티 센치",
    "inch": "inch inches 인치",
}
UNITS: Final = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}

# The usual unit comes first.
UNITS_OF: Final = {
    "weight_g": ("kg", "lb", "g"),
    "energy_kcal": ("kcal", "kj"),
    "protein_g": ("g",),
    "carbs_g": ("g",),
    "fat_g": ("g",),
    "waist_mm": ("cm", "inch"),
    "body_fat_bp": ("%",),
    "muscle_g": ("kg", "lb"),
    "fat_mass_g": ("kg", "lb"),
    "muscle_bp": ("%",),
}

_PERSON: Final = "((고객|회원|수강생|참가자|참여자|사용자|내담자|응답자)님?)"
# When a row was written is its day only if nothing else says so.
_WHEN_SENT: Final = "timestamp|타임스탬프|(작성|제출|입력)(일|일자|일시|날짜)"
# Patterns for a header without its spaces and unit. Of a field's patterns, the earlier wins.
_NAMES: Final = {
    "customer": (
        "(customer|client|member|user|participant|subject|patient)(key|id|code)?"
        "|(고객|회원)(키|id|코드|번호|아이디)?",
        f"(customer|client|member|user|full)?name|person|{_PERSON}명?"
        f"|{_PERSON}?(이름|성명|성함|실명|닉네임)+|아이디",
    ),
    "email": ("email(address)?|(이메일|메일)(주소)?",),
    "day": (
        "date|날짜|날자|일자|년월일|연월일|(측정|기록|검사)일",
        "day|일시|datetime|dateandtime|measuredat",
        _WHEN_SENT,
    ),
    "time": ("time|시간|시각",),
    "zone": ("timeoffset|utcoffset|timezone",),
    "unit": ("(weight)?units?|(체중)?단위",),
    "meal": ("meal(type|name)?|끼니|식사(구분|종류)?|구분",),
    "food": ("foods?(name)?|(먹은)?(음식|메뉴|식품)(명|이름)?|먹은것|식단|식사내용|항목",),
    "weight_g": ("(body)?weight|bodymass|weighin|wt|bw|체중|몸무게",),
    "energy_kcal": ("energy|열량|에너지", "intake|섭취|섭취량"),
    "protein_g": ("proteins?|prot|단백질|단백|프로틴", "pro|p|단"),
    "carbs_g": ("carbs?|carbohydrates?|탄수화물|탄수", "cho|c|탄"),
    "fat_g": ("fats?|지방", "f|지"),
    "waist_mm": ("waist(circumference|size|line)?|허리(둘레|사이즈)?", "복부둘레|배둘레"),
    "body_fat_bp": ("bodyfat(rate|ratio)?|fat(rate|ratio)|pbf(bodyfat)?|bf|체지방[률율]",),
    "muscle_g": ("(smm)?skeletalmusclemass|smm|골격근량", "musclemass|근육량"),
    "fat_mass_g": ("(bfm)?(body)?fatmass|체지방량",),
    "muscle_bp": (),
}
# Without a unit, these could be a mass or a share.
_NAMES_WITH_UNIT: Final = {
    "body_fat_bp": "fat|체지방",
    "muscle_g": "(skeletal)?muscle|골격근|근육",
    "fat_mass_g": "(body)?fat|체지방",
    "muscle_bp": "(skeletal)?muscle(mass)?|(골격근|근육)[률율]?",
}
_NAMED_BY_UNIT: Final = {
    "kg": "weight_g",
    "lb": "weight_g",
    "kcal": "energy_kcal",
    "kj": "energy_kcal",
}

_ASKING: Final = (
    "today|your|what|was|is|of|in|please|enter|오늘|금일|의|[을를은는]|입력|적어|해|주세요|하세요"
    "|(얼마|몇|무엇)?(인가요|입니까)|몇|[이가]?어떻게되(시나요|세요|나요)|알려|필수|선택|숫자만"
)
_WHEN: Final = (
    _ASKING + "|measurement|measured|test|log|entry|record|측정|기록|검사|kst|yy|mm|dd|hh"
    "|할|한|요일|해당"
)
_WEIGHED: Final = (
    _ASKING + "|morning|fasted|fasting|current|scale|daily|아침|공복|기상|후|현재|측정|실제|actual"
    "|직후|일일|당일|기록"
)
_EATEN: Final = (
    _ASKING + "|yesterday|total|daily|intake|eaten|consumed|dietary|food|actual|macros|nutrition"
    "|어제|전날|총|하루|일일|섭취|먹은|한|량|합계|실제|영양소|식단"
)
_HARMLESS: Final = {
    "day": _WHEN,
    "time": _WHEN,
    "weight_g": _WEIGHED,
    "customer": _ASKING + "|본인|또는",
}
_HARMLESS_FOR: Final = (
    _HARMLESS | dict.fromkeys(INTAKE_FIELDS, _EATEN) | dict.fromkeys(BODY_FIELDS, _WEIGHED)
)

_LONGEST_HEADER: Final = 100
_DECORATION: Final = re.compile(
    r"^\s*\d+[.)]|\((예|e\.g|ex)\b.*\)|['’]s\b|/\s*(day|일)\b|소수점[^)]*|#\d+$"
)


class Rank(NamedTuple):
    """Of several headers for one field, the lowest is read."""

    is_guessed: bool = True  # from its name, since the user has not said what it holds
    is_when_sent: bool = False
    is_qualified: bool = False  # by harmless words
    place: int = 0  # of its pattern
    is_converted: bool = False  # from another unit than the usual

    @property
    def is_chosen(self) -> bool:
        return not self.is_guessed


@dataclass(frozen=True)
class Meaning:
    field: str
    unit: str | None
    rank: Rank


def words_of(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).casefold()
    plain = re.sub(r"\(in\)|(?<=waist.)in$", " inch", plain)  # elsewhere, "in" is a word
    return re.findall(r"[a-z]+|[^\W_a-z]+|%", _DECORATION.sub(" ", plain))


def key_of(header: str) -> str:
    """A header without its case, spacing and punctuation."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", header).casefold()) or header


def chosen_meaning(header: str, field: str) -> Meaning | None:
    """What a user says that a column holds. It outranks any name, but keeps the header's unit."""
    if field not in _NAMES:
        return None
    units = [UNITS[word] for word in words_of(header) if UNITS.get(word) in UNITS_OF.get(field, ())]
    return Meaning(field, units[-1] if units else None, Rank(is_guessed=False))


@lru_cache(maxsize=4_096)
def meaning_of(header: str) -> Meaning | None:
    """The field that a header names, if it names one in a unit that the field can have."""
    if len(header) > _LONGEST_HEADER:
        return None
    # "WeightKg" and "총칼로리" run a unit into the name.
    words = words_of(re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<!킬로)(?=칼로리)|(?<=칼로리)", " ", header))
    units = [UNITS[word] for word in words if word in UNITS]
    unit = units[-1] if units else None  # "Calories (kJ)" is in kJ
    name = "".join(word for word in words if word not in UNITS)
    for field in _NAMES:
        if unit is None or unit in UNITS_OF.get(field, ()):
            meaning = _as_field(field, name, unit)
            if meaning:
                return meaning
    return None


def _as_field(field: str, name: str, unit: str | None) -> Meaning | None:
    patterns = list(_NAMES[field])
    if unit and _NAMED_BY_UNIT.get(unit) == field:
        patterns.append("")  # "kcal" needs no other name
    if unit and field in _NAMES_WITH_UNIT:
        patterns.append(_NAMES_WITH_UNIT[field])
    harmless = f"({_HARMLESS_FOR.get(field, '')})*"
    converted = unit is not None and unit != UNITS_OF[field][0]
    for qualified, around in ((False, ""), (True, harmless)):
        for place, pattern in enumerate(patterns):
            if re.fullmatch(f"{around}({pattern}){around}", name):
                rank = Rank(
                    is_when_sent=pattern == _WHEN_SENT,
                    is_qualified=qualified,
                    place=place,
                    is_converted=converted,
                )
                return Meaning(field, unit, rank)
    return None
