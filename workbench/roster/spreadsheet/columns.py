"""The columns of a roster sheet: how each is named, how its cells are read, and where they go.

A cell that cannot be read is passed on as it is, for the customer's form to refuse.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import Final, TypeVar

from pipelines.importers.cells.amounts import STORED_PER_UNIT, DecimalMark, number_and_unit
from pipelines.importers.cells.headers import key_of
from pipelines.records.units import LANGUAGES, WEEKDAYS
from workbench.wording.phrases import Phrases

T = TypeVar("T")
Reader = Callable[[str, DecimalMark], object]

_SEXES: Final = {"female": "f|female|woman|여|여자|여성", "male": "m|male|man|남|남자|남성"}
_LANGUAGES: Final = {each: Phrases(each)("language.in_a_sheet") for each in LANGUAGES}
_YES_OR_NO: Final = {
    True: "y|yes|true|1|o|예|네|임신|중지",
    False: "n|no|false|0|x|아니[오요]|해당없음",
}
_LOADS: Final = {
    "high": "high|고|고강도|높음|상",
    "medium": "medium|중|중강도|보통",
    "low": "low|저|저강도|낮음|하",
}
_WEEKDAYS: Final = {
    weekday: f"{weekday}([a-z]*day)?|{korean}(요일)?"
    for weekday, korean in zip(WEEKDAYS, "월화수목금토일", strict=True)
}
_NONE: Final = ("없음", "해당없음", "none", "no", "x")
# No goal is this close to zero, so it is a cell that shows -0.5% and holds -0.005.
_SHARE_BELOW: Final = Fraction(2, 100)


def _text(cell: str, _: DecimalMark) -> str:
    return " ".join(cell.split())


def _list(cell: str, _: DecimalMark) -> list[str]:
    parts = (part.strip() for part in re.split("[,;，、\r\n]", cell))
    return [part for part in parts if part and key_of(part) not in _NONE]


def _one_of(patterns: Mapping[T, str], cell: str, _: DecimalMark) -> T | str:
    fitting = (value for value, pattern in patterns.items() if re.fullmatch(pattern, key_of(cell)))
    return next(fitting, cell)


def _amount(unit: str, cell: str, mark: DecimalMark) -> object:
    match number_and_unit(cell, mark):
        case (number, "lb") if unit == "kg":
            return float(number * STORED_PER_UNIT["lb"] / STORED_PER_UNIT["kg"])
        case (number, written) if written in ("", unit):
            return int(number) if number.denominator == 1 else float(number)
    return cell


def _rate(cell: str, mark: DecimalMark) -> object:
    match number_and_unit(cell, mark):
        case (number, "") if abs(number) < _SHARE_BELOW:
            return float(100 * number)
        case (number, "" | "%"):
            return float(number)
    return cell


def _rates(cell: str, mark: DecimalMark) -> list[object]:
    return [_rate(part.strip(" []"), mark) for part in re.split("[~～;]| to |, ", cell)]


def _digits(pattern: str, cell: str, _: DecimalMark) -> object:
    """Strictly: a spreadsheet shortens a long id to 1.00123E+12, which is somebody else's."""
    found = re.fullmatch(pattern, unicodedata.normalize("NFKC", cell).replace("−", "-"))
    # In brackets, or the form would still take the cell for a number.
    return int(found[1].replace(",", "")) if found else f"({cell})"


def _clock(cell: str, _: DecimalMark) -> str:
    found = re.fullmatch(r"(?:1899-12-3\d )?(\d\d?:\d\d)(:00)?", cell)  # as a workbook holds it
    return found[1] if found else cell


_id: Final = partial(_digits, r"(-?[0-9][0-9,]{0,24})(\.0+)?")
_year: Final = partial(_digits, r"(1,?9[0-9]{2}|2,?0[0-9]{2})([0-9]{4}|\D.*)?")
_week: Final = partial(_digits, r"([0-9]{1,2})(\.0+| ?주 ?차?)?")


@dataclass(frozen=True)
class SheetColumn:
    name: str  # its headers are this, and the phrase `roster_column.<name>` in any language
    path: str  # in the customer's form; "week." stands for one of the programme's weeks
    read: Reader | None  # None for a date, which is read together with the sheet's other dates
    also: str = ""  # a pattern for the keys of further headers
    in_template: bool = True

    @property
    def section(self) -> str:
        """The table of the form that it belongs in, or "" for the top one."""
        return self.path.rpartition(".")[0]

    @property
    def field(self) -> str:
        return self.path.rpartition(".")[2]


COLUMNS: Final = (
    SheetColumn(
        "key", "key", _text, "(customer|client|member)(key|id|code)?|id|(고객|회원)(번호|코드|id)"
    ),
    SheetColumn("name", "name", _text, "(display|full|customer)name|성명|고객명|회원명"),
    SheetColumn("sex", "sex", partial(_one_of, _SEXES), "gender"),
    SheetColumn(
        "birth_year", "birth_year", _year, "born|birth(date|day)|dateofbirth|생년(월일)?|출생년도"
    ),
    SheetColumn("height_cm", "height_cm", partial(_amount, "cm"), "height|키|신장(cm)?"),
    SheetColumn(
        "weight_kg", "weight_kg", partial(_amount, "kg"), "weight|(현재|시작)?(체중|몸무게)(kg)?"
    ),
    SheetColumn(
        "starts_on", "program.starts_on", None, "start(date|day)?|(프로그램)?시작(일|날짜)"
    ),
    SheetColumn("week", "week.week", _week),
    SheetColumn(
        "energy_kcal",
        "week.energy_kcal",
        partial(_amount, "kcal"),
        "(target|목표)?(energy|calories|kcal|열량|칼로리)(kcal)?",
    ),
    SheetColumn(
        "protein_g", "week.protein_g", partial(_amount, "g"), "(target|목표)?(protein|단백질)g?"
    ),
    SheetColumn("fat_g", "week.fat_g", partial(_amount, "g"), "(target|목표)?(fat|지방)g?"),
    SheetColumn(
        "carbs_g", "week.carbs_g", partial(_amount, "g"), "(target|목표)?(carbs|탄수화물)g?"
    ),
    SheetColumn("goal_from_pct", "program.goal_pct_per_week.from", _rate, "goal(low|min)(pct|%)?"),
    SheetColumn("goal_to_pct", "program.goal_pct_per_week.to", _rate, "goal(high|max)(pct|%)?"),
    SheetColumn(
        "goal_pct_per_week", "program.goal_pct_per_week", _rates, "goal", in_template=False
    ),
    SheetColumn(
        "goal_weight_kg", "program.goal_weight_kg", partial(_amount, "kg"), "goalweight|목표체중"
    ),
    SheetColumn("extended_through", "program.extended_through", None, "extension|연장(일|기한)?"),
    SheetColumn(
        "consent_health_data",
        "consent.health_data.granted_on",
        None,
        "healthdata(consent)?|건강정보동의",
    ),
    SheetColumn(
        "consent_telegram", "consent.telegram.granted_on", None, "telegramconsent|텔레그램동의"
    ),
    SheetColumn("consent_model", "consent.model.granted_on", None, "modelconsent|(ai|모델)동의"),
    SheetColumn("notice", "consent.notice", _text, "(consent)?notice(version)?"),
    SheetColumn("model_notice", "consent.model.notice", _text, in_template=False),
    SheetColumn("language", "language", partial(_one_of, _LANGUAGES), "언어"),
    SheetColumn("pregnant", "pregnant", partial(_one_of, _YES_OR_NO), "임신(여부)?"),
    SheetColumn("conditions", "conditions", _list, "기저질환|병력"),
    SheetColumn("review_weekday", "review_weekday", partial(_one_of, _WEEKDAYS)),
    SheetColumn("user_id", "telegram.user_id", _id),
    SheetColumn("chat_id", "telegram.chat_id", _id, "telegramid|텔레그램id"),
    SheetColumn("topic_id", "telegram.topic_id", _id),
    SheetColumn("prompt_at", "telegram.prompt_at", _clock),
    SheetColumn("paused", "standing.paused", partial(_one_of, _YES_OR_NO)),  # in no form
    *(
        SheetColumn(weekday, f"schedule.{weekday}", partial(_one_of, _LOADS), pattern)
        for weekday, pattern in _WEEKDAYS.items()
    ),
)


def column_headed(header: str) -> SheetColumn | None:
    key = key_of(header)
    others = (column for column in COLUMNS if column.also and re.fullmatch(column.also, key))
    return _by_own_header().get(key) or next(others, None)


@cache
def _by_own_header() -> dict[str, SheetColumn]:
    return {
        key_of(header): column
        for column in COLUMNS
        for header in (
            column.name,
            *(Phrases(each)(f"roster_column.{column.name}") for each in LANGUAGES),
        )
    }
