"""The one step that decides what each row is, and whose day it continues.

| Kind      | What it is                                                             |
|-----------|------------------------------------------------------------------------|
| `entry`   | A day, a weigh-in, a meal or a food                                    |
| `gap`     | A meal or a food whose energy is not given                             |
| `total`   | A day's own total, with its date                                       |
| `aside`   | A subtotal, an average, a target or exercise, which is never read      |
| `stray`   | Numbers among meals or foods, with no word that says what they are     |
| `heading` | A few words on a row of their own, such as a name                      |
| `empty`   | Nothing to read                                                        |
"""

from dataclasses import dataclass
from typing import Final

import polars as pl

from pipelines.importers.layout.table import Table
from pipelines.importers.log import DAY
from pipelines.records.observations import INTAKE_FIELDS

# What stands in place of a date or a name, in a row that sums up those above it.
SUMMARY: Final = (
    r"(?i)^\W*((grand |sub|weekly |monthly )?(totals?|sum|average|avg|mean)\b"
    r"|.{0,12}(합\s*계|총\s*계|소\s*계|총합|평\s*균)\W*$|계$)"
)

# These match a whole cell, without its spaces and punctuation, and with any word for an amount.
_MAIN_MEAL: Final = "breakfast|lunch|dinner|supper|(아침|점심|저녁)(식사)?|조식|중식|석식"
_MEAL: Final = (
    rf"{_MAIN_MEAL}|brunch|snacks?|meal\d|(pre|post)workout|아점|점저|(오전|오후)?간식\d?|야식"
    r"|(\d|첫|[첫둘셋넷]째|[첫두세네]번째)(끼니?|식사)|식사\d|운동[전후](식사|간식)?"
)
_SUM: Final = "(daily|day|grand)?totals?|sum|(하루|일일|오늘|일|총)*(합계|총계|총합|합산)"
_TOTAL: Final = f"{_SUM}|(하루|일일|오늘)?(총|전체|계|합)|하루|일일"
_PART_OR_PERIOD: Final = (
    rf"subtotal|소계|({_MEAL})(소계|합계|총|계|(sub)?total)"
    r"|(weekly|monthly|주간?|월간?|\d+(월|주차?))(평균|합계|average|total)"
)
_NOT_EATEN: Final = (
    "(하루|일일|daily)?(평균|목표|권장|남은|잔여|차이|기초대사|average|avg|goal|target|remaining)"
)
_EXERCISE: Final = (
    "운동|유산소|걷기|러닝|런닝|헬스|(운동)?(소모|소비)|exercise|workout|cardio|burned"
)
_AMOUNT: Final = "(섭취|칼로리|열량|량|치|kcal|calories|intake)*"
_NO_FOOD: Final = "x?|없음|안먹음|금식|단식|공복|결식|패스|none|skip(ped)?"
_NOT_KNOWN: Final = r"(?i)\?|모름|미기록|미입력|미측정|n/?a"
_NO_DATE: Final = r"^(\(?[월화수목금토일](요일)?\)?|[\"〃])?$"


@dataclass(frozen=True)
class Classified:
    frame: pl.DataFrame  # with `kind`, `names_meal`, and merged days and customers filled in
    lists_meals: bool


def classified(table: Table, dated: pl.DataFrame) -> Classified:
    """`dated` is the table's body, with the `customer` and `day` that each row states itself."""
    frame = dated.with_columns(
        kind=_kind_by_label(table),
        meal=table.text("meal"),
        names_meal=_says(table.text("meal"), _MEAL),
        has_intake=_any_filled(table, INTAKE_FIELDS),
        has_weight=_any_filled(table, ("weight_g",)),
        is_undated=table.text("day").str.contains(_NO_DATE) & pl.col("day").is_null(),
    )
    lists_meals = table.app.rows_are_meals or _lists_meals(table, frame)
    if table.app.is_typed or lists_meals:
        frame = _filled_down(table, frame, lists_meals=lists_meals)
    if table.app.is_typed and lists_meals:
        frame = frame.with_columns(meal=pl.col("meal").replace("", None))
        frame = frame.with_columns(pl.col("meal").forward_fill().over(DAY).fill_null(""))
        frame = frame.with_columns(kind=_kind_among_meals(table))
    is_empty = ~_any_filled(table, tuple(table.value_fields)) & ~is_kind("gap", "heading")
    return Classified(frame.with_columns(kind=_first({"empty": is_empty})), lists_meals)


def is_kind(*kinds: str) -> pl.Expr:
    return pl.col("kind").is_in(kinds)


def _kind_by_label(table: Table) -> pl.Expr:
    """An app's foods may have any name, so only its column of meals holds labels."""
    meal, food = table.text("meal"), table.text("food")
    labels = [meal, food] if table.app.is_typed else [meal]
    anywhere = table.other_texts() if table.app.is_typed else [meal]
    is_dated = pl.col("day").is_not_null()
    beside_foods = [table.text("day"), *table.other_texts(but=("food",))]
    sums_up = pl.any_horizontal(cell.str.contains(SUMMARY) for cell in beside_foods)
    is_total = _any_says(labels, _TOTAL) | _any_says(anywhere, _SUM)
    is_aside = (
        (~is_dated & sums_up)
        | (is_total & (~is_dated | _says(meal, _MEAL)))
        | _any_says(anywhere, _PART_OR_PERIOD)
        | _any_says([*labels, table.text("day")], _NOT_EATEN)
    )
    is_heading = _is_heading(table) if table.app.is_typed else pl.lit(False)
    kinds = {"aside": is_aside, "total": is_total, "heading": is_heading}
    return _first(kinds, otherwise=pl.lit("entry"))


def _is_heading(table: Table) -> pl.Expr:
    is_alone = pl.sum_horizontal(pl.col(r"^\d+$") != "") == 1
    words = table.text("day").str.contains(r"^\W*\p{L}")
    return is_alone & words & pl.col("day").is_null() & ~table.text("day").str.contains(_NO_DATE)


def _lists_meals(table: Table, frame: pl.DataFrame) -> bool:
    """Whether the user says so, most rows name their meal, or most foods share a merged date."""
    if answer := table.options.intake_rows:
        return answer == "sum"
    eaten = frame.filter(is_kind("entry"), "has_intake")
    named = eaten.filter(pl.col("meal") != "")
    if 2 * named["names_meal"].sum() > named.height:
        return not _are_weigh_ins(table, eaten)
    is_labelled = "food" in table.columns or "meal" in table.columns
    return is_labelled and 2 * eaten["is_undated"].sum() > eaten.height


def _are_weigh_ins(table: Table, eaten: pl.DataFrame) -> bool:
    """Morning and evening may be two weigh-ins, each with the whole day's intake beside it."""
    intake = pl.concat_str([table.text(field) for field in INTAKE_FIELDS], separator=" ")
    rows = eaten.with_columns(pl.col("day").forward_fill(), intake=intake)
    is_pair = (pl.len() == 2) & pl.col("has_weight").all() & (pl.col("intake").n_unique() == 1)
    days = rows.group_by(DAY).agg(pl.len(), is_pair=is_pair).filter(pl.col("len") > 1)
    return not days.is_empty() and days["is_pair"].all()


def _filled_down(table: Table, frame: pl.DataFrame, *, lists_meals: bool) -> pl.DataFrame:
    """A merged cell has its text only in its first row."""
    is_worded = pl.any_horizontal(False, *(cell != "" for cell in table.other_texts()))
    answer = table.options.intake_rows
    if lists_meals:
        # Where foods are named, numbers beside no food are no part of the day.
        continues = is_worded | (table.text("food") == "").all()
    else:
        # If these are foods, the day then has several intakes, and the user is asked about them.
        may_be_food = pl.col("has_intake") & ~pl.col("has_weight") & is_worded
        continues = pl.col("names_meal") | (may_be_food & pl.lit(answer is None))
    continues &= pl.col("is_undated") & is_kind("entry")
    has_own_day = ~pl.col("is_undated") & (pl.col("day").is_not_null() | ~is_kind("aside"))
    above = pl.when(has_own_day).then(pl.int_range(pl.len())).forward_fill()
    shares_customer = continues | pl.lit(lists_meals)
    customer = pl.col("customer")
    return frame.with_columns(
        day=pl.when(continues).then(pl.col("day").gather(above)).otherwise("day"),
        customer=pl.when(shares_customer).then(customer.forward_fill()).otherwise(customer),
        kind=_first({"stray": continues & ~is_worded & pl.lit(answer is None)}),
    )


def _kind_among_meals(table: Table) -> pl.Expr:
    """A snack left blank was not eaten. Of a main meal left blank, that is not known."""
    energy, food, meal = table.text("energy_kcal"), table.text("food"), pl.col("meal")
    has_no_number = ~energy.str.contains(r"\d") & pl.lit("energy_kcal" in table.columns)
    is_main_meal_blank = (
        _says(meal, _MAIN_MEAL)
        & (energy == "")
        & (food == "")
        & ~pl.col("has_weight")
        & ~pl.col("has_intake").any().over(*DAY, "meal")
        & pl.col("has_intake").any().over(DAY)
    )
    was_eaten = ~_says(food, _NO_FOOD) | energy.str.contains(_NOT_KNOWN)
    is_exercise = _any_says([meal, food], _EXERCISE)
    is_gap = is_kind("entry") & has_no_number & (was_eaten | is_main_meal_blank)
    is_wordless = (table.text("meal") == "") & (food == "") & ~pl.col("has_weight")
    is_among_foods = (food != "").any().over(DAY) & pl.col("day").is_not_null()
    is_stray = is_kind("entry") & pl.col("has_intake") & is_wordless & is_among_foods
    return _first({"aside": is_exercise, "gap": is_gap, "stray": is_stray})


def _first(kinds: dict[str, pl.Expr], otherwise: pl.Expr | None = None) -> pl.Expr:
    """The first kind whose condition holds, or else the kind that the row has."""
    holding = (pl.when(holds).then(pl.lit(kind)) for kind, holds in kinds.items())
    return pl.coalesce(*holding, pl.col("kind") if otherwise is None else otherwise)


def _any_filled(table: Table, fields: tuple[str, ...]) -> pl.Expr:
    return pl.any_horizontal(~table.text(field).str.contains(r"^[-–—]*$") for field in fields)


def _any_says(cells: list[pl.Expr], words: str) -> pl.Expr:
    return pl.any_horizontal(False, *(_says(cell, words) for cell in cells))


def _says(cell: pl.Expr, words: str) -> pl.Expr:
    plain = cell.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"[\W_]", "")
    return plain.str.contains(f"^({words}){_AMOUNT}$")
