"""Reads a column of dates as days and times in Seoul.

A cell that starts with a four-digit year or names its month speaks for itself. All the others
share one order, which every one of them must fit: no order is ever guessed cell by cell.
"""

from datetime import datetime, time
from typing import Final, get_args

import polars as pl

from pipelines.importers.options import DateOrder
from pipelines.records.findings import Refusal
from pipelines.records.units import KST

_ORDERS: Final[tuple[DateOrder, ...]] = get_args(DateOrder)
_SERIAL_ZERO: Final = datetime.fromisoformat("1899-12-30")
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
_MONTH: Final = f"({'|'.join(_MONTHS)})[a-z]*"
_WEEKDAY: Final = (
    r"\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b\)?|\(?[월화수목금토일]요일\)?"
    r"|[(\[][월화수목금토일][)\]]|\s[월화수목금토일](\s|$)"
)
_CLOCK: Final = (
    r"t?(?<before>오전|오후|am|pm)?\s*(?<hour>\d{1,2}):(?<minute>\d\d)(:(?<second>\d\d)([.,]\d+)?)?"
    r"\s*(?<after>오전|오후|am|pm)?\s*(?<zone>z|utc|gmt|kst)?"
    r"((?<sign>[+-])(?<zone_hour>[01]?\d):?(?<zone_minute>[0-5]\d)?)?$"
)
# Applied in turn, these leave a date as three numbers, the year first wherever that is certain.
_REWRITES: Final = (
    (r"^(\d+\W+\d+\W+\d+)\.?[월화수목금토일]$", "${1}"),
    (r"^(\d\d)\s*년", "20${1}년"),
    (r"^((?:19|20)\d\d)(\d\d)(\d\d)$", "${1}-${2}-${3}"),
    (r"^(\d\d)(\d\d)(\d\d|\d{4})$", "${1}-${2}-${3}"),
    (r"(\d)(?:st|nd|rd|th)\b", "${1}"),
    (rf"^(\d\d?)\W*{_MONTH}\W*(\d{{4}})$", "${3}-${2}-${1}"),
    (rf"^(\d\d?)\W*{_MONTH}\W*(\d\d)$", "20${3}-${2}-${1}"),
    (rf"^{_MONTH}\W*(\d\d?)\W+(\d{{4}})$", "${3}-${1}-${2}"),
    (rf"^{_MONTH}\W*(\d\d?)\W+(\d\d)$", "20${3}-${1}-${2}"),
    (rf"^(\d{{4}})\W*{_MONTH}\W*(\d\d?)$", "${1}-${2}-${3}"),
    *((rf"^(\d{{4}})-{name}-", f"${{1}}-{number}-") for number, name in enumerate(_MONTHS, 1)),
)
_THREE_NUMBERS: Final = r"^(?<a>\d{1,4})[-./년\s]+(?<b>\d\d?)[-./월\s]+(?<c>\d{1,4})\s*일?$"


def read_dates(
    cells: pl.Series, order: DateOrder | None, usual: DateOrder | None = None
) -> pl.DataFrame:
    """`day` and `time` for each cell. The day is null where the cell cannot be read.

    `usual` is the order that the file's app writes, which is taken if it fits every cell.
    """
    cells = cells.alias("cell")
    parts = _parts(cells.unique(maintain_order=True))
    readings = parts.with_columns(_day_in(each).alias(each) for each in _ORDERS)
    day = pl.when(_year_first()).then("ymd").otherwise(order or _settle_order(readings, usual))
    moments = readings.select("cell", moment=_moment(day), zoned=pl.col("offset").is_not_null())
    # Spreadsheets give every plain date a midnight, at which nobody was weighed.
    clock = pl.col("moment").dt.time()
    timed = pl.col("zoned") | (clock != time.min)
    days = moments.select("cell", day=pl.col("moment").dt.date(), time=pl.when(timed).then(clock))
    return cells.to_frame().join(days, on="cell", how="left", maintain_order="left").drop("cell")


def with_year(day: pl.Expr, year: int, order: DateOrder | None) -> pl.Expr:
    """Gives `12/2` and `12월 2일` a year. Not `12.1`, which a spreadsheet also makes of 12.10."""
    rest = r"(\s*\(.\))?$"
    day = day.str.replace(rf"^(\d\d?\s*월\s*\d\d?\s*일?){rest}", f"{year}년 ${{1}}")
    dated = f"{year}/${{1}}/${{2}}" if order == "ymd" else f"${{1}}/${{2}}/{year}${{3}}"
    return day.str.replace(rf"^(\d\d?)\s*[-/]\s*(\d\d?){rest}", dated)


def as_utc(cell: pl.Expr) -> pl.Expr:
    """Marks a time that states no zone as UTC, however a spreadsheet has rewritten it."""
    text = pl.coalesce(_from_serial(cell), cell)
    has_bare_clock = _plain(text).str.contains(r":\d\d([.,]\d+)?\s*(오전|오후|am|pm)?$")
    return pl.when(has_bare_clock).then(text + "Z").otherwise(cell)


def with_time(day: pl.Expr, clock: pl.Expr) -> pl.Expr:
    """A date's cell with the time from a column of its own, where that holds one."""
    clock = _plain(clock).str.replace(r"^1899-12-3\d ", "")  # how a workbook holds a bare time
    day = pl.coalesce(_from_serial(day), day).str.replace(r" 00:00:00$", "")
    usable = clock.str.contains(f"^{_CLOCK}") & ~day.str.contains(r":|^$|^\d{12}")
    return pl.when(usable).then(day + " " + clock).otherwise(day)


def _plain(text: pl.Expr) -> pl.Expr:
    """Lower case and half width, with every time of day written with colons."""
    return (
        text.str.normalize("NFKC")
        .str.to_lowercase()
        # A spreadsheet takes 20260302 and 20260302071000 for numbers, and formats them so.
        .str.replace(r"^(\d{8}|\d{14})[.,]0+$", "${1}")
        .str.replace(r"^(\d\d)[,. ](\d{3})[,. ](\d{3})(?:[,. ](\d{3})[,. ](\d{3}))?$", "$1$2$3$4$5")
        .str.replace(r"^(\d{8})[t_ ]?(\d\d)(\d\d)(\d\d)$", "${1} ${2}:${3}:${4}")
        .str.replace(r"^(\d{8})[t_ ]?(\d\d)(\d\d)$", "${1} ${2}:${3}")
        .str.replace(r"(\d)시\s*(\d)분$", "${1}:0${2}")
        .str.replace(r"(\d)시\s*(\d\d)분$", "${1}:${2}")
        .str.replace(r"(\d)시\s*반$", "${1}:30")
        .str.replace(r"(\d)시$", "${1}:00")
        .str.replace(r"(?:새벽|아침)\s*(\d\d?:)", "오전 ${1}")
        .str.replace(r"(?:저녁|밤)\s*(0?[6-9]:|1[01]:|1[89]:|2\d:)", "오후 ${1}")
        .str.replace(r"(?:점심|낮|저녁)\s*(0?[1-5]:|1[2-7]:)", "오후 ${1}")
    )


def _parts(cells: pl.Series) -> pl.DataFrame:
    """Each cell's three numbers `a`, `b` and `c`, its `clock`, and its `offset` from UTC."""
    text = _plain(pl.col("cell")).str.replace(_WEEKDAY, " ").str.strip_chars()
    frame = cells.to_frame().with_columns(text=text)
    frame = frame.with_columns(text=pl.coalesce(_from_serial(pl.col("text")), "text"))
    day = pl.col("text").str.replace(_CLOCK, "").str.strip_chars(" ,.")
    for pattern, replacement in _REWRITES:
        day = day.str.replace(pattern, replacement)
    frame = frame.select(
        "cell",
        numbers=day.str.extract_groups(_THREE_NUMBERS),
        clock=pl.col("text").str.extract_groups(_CLOCK),
    ).unnest("numbers", "clock")
    return frame.select("cell", "a", "b", "c", clock=_clock(), offset=_offset())


def _from_serial(text: pl.Expr) -> pl.Expr:
    days = text.str.extract(r"^(\d{5}([.,]\d+)?)$").str.replace(",", ".")
    seconds = (days.cast(pl.Float64, strict=False) * 86_400).round().cast(pl.Int64)
    return (pl.lit(_SERIAL_ZERO) + pl.duration(seconds=seconds)).dt.to_string("%F %T")


def _number(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False).fill_null(0)


def _clock() -> pl.Expr:
    """The time since midnight: zero if none is given, and null if it is no time of day."""
    half = pl.coalesce("before", "after")
    hour, minute, second = _number("hour"), _number("minute"), _number("second")
    hour = (
        pl.when(half.is_in(["pm", "오후"]) & (hour < 12))
        .then(hour + 12)
        .when(half.is_in(["am", "오전"]) & (hour == 12))
        .then(0)
        .otherwise(hour)
    )
    valid = (hour < 24) & (minute < 60) & (second < 60)
    return pl.when(valid).then(pl.duration(hours=hour, minutes=minute, seconds=second))


def _offset() -> pl.Expr:
    """Null for a time that is already Seoul's."""
    sign = pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    minutes = sign * (60 * _number("zone_hour") + _number("zone_minute"))
    stated = pl.col("sign").is_not_null() | pl.col("zone").is_in(["z", "utc", "gmt"])
    return pl.when(stated).then(pl.duration(minutes=minutes))


def _moment(day: pl.Expr) -> pl.Expr:
    written = day.cast(pl.Datetime("us")) + pl.col("clock")
    in_utc = (written - pl.col("offset")).dt.replace_time_zone("UTC")
    in_seoul = in_utc.dt.convert_time_zone(KST.key).dt.replace_time_zone(None)
    return pl.coalesce(in_seoul, written)


def _year_first() -> pl.Expr:
    return pl.col("a").str.len_chars() == 4


def _day_in(order: DateOrder) -> pl.Expr:
    year, month, day = (pl.col("abc"[order.index(part)]) for part in "ymd")
    # A future year still fits. Ruling it out would turn a sheet that is dated ahead, from
    # 26.12.20 to 27.01.05, into days of 2020 and 2005.
    short_year = pl.when(year.str.len_chars() == 2).then("20" + year)
    year = pl.coalesce(year.str.extract(r"^([12]\d{3})$"), short_year)
    return pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False)


def _fits_weekdays(readings: pl.DataFrame, order: DateOrder) -> bool:
    """Whether no day falls on another weekday than its cell names, as in `26.03.02(월)`."""
    numbers = {name: number for number, name in enumerate("월화수목금토일", 1)}
    named = pl.col("cell").str.extract(r"[(\[ ]([월화수목금토일])(요일)?[)\]]?$")
    weekday = named.replace_strict(numbers, default=None, return_dtype=pl.Int8)
    return readings.filter(weekday != pl.col(order).dt.weekday()).is_empty()


def _settle_order(readings: pl.DataFrame, usual: DateOrder | None) -> DateOrder:
    """The one order that fits every cell which any order fits."""
    open_cells = readings.filter(~_year_first(), pl.coalesce(_ORDERS).is_not_null())
    fitting = [order for order in _ORDERS if not open_cells[order].has_nulls()]
    if not fitting:
        misfits = [open_cells.filter(pl.col(order).is_null())["cell"][0] for order in _ORDERS]
        raise Refusal("table_dates_mixed", cells=tuple(dict.fromkeys(misfits)))
    # Days before slashes are no app's own. A spreadsheet wrote them, in an order that is unknown.
    is_rewritten = usual == "dmy" and open_cells["cell"].str.contains("/").any()
    if usual in fitting and not is_rewritten:
        return usual
    fitting = [order for order in fitting if _fits_weekdays(open_cells, order)] or fitting
    disputed = open_cells.filter(pl.min_horizontal(fitting) != pl.max_horizontal(fitting))
    if disputed.height:
        example = disputed.row(0, named=True)
        choices = tuple(f"--date-order {order} ({example[order]})" for order in fitting)
        raise Refusal("table_date_order", cell=example["cell"], choices=choices)
    return fitting[0]
