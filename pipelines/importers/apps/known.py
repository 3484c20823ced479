"""Every app whose export is recognised.

To add one, add an `App` to `APPS`. Most need only their `signs`. One whose file is no table, or a
table of an odd shape, also gets a function here.
"""

import re
from dataclasses import replace
from typing import Final

import polars as pl

from pipelines.importers.apps import apple_health
from pipelines.importers.cells.dates import as_utc
from pipelines.importers.cells.headers import key_of
from pipelines.importers.files.grids import Grid, delimited, grid_of
from pipelines.importers.files.sources import Source
from pipelines.importers.layout.table import App, Table
from pipelines.records.findings import Refusal


def _cronometer_metrics_as_columns(table: Table) -> Table:
    """Its biometrics have a row for each metric, and every row has a unit of its own."""
    metrics = {"weight_g": "Weight", "body_fat_bp": "Body Fat", "waist_mm": "Waist"}
    amount = table.under("amount")
    is_bare = amount.str.contains(r"\d$")
    with_unit = pl.when(is_bare).then(amount + " " + table.under("unit")).otherwise(amount)
    for field, metric in metrics.items():
        # One that was synced names its source, as in "Weight (Google Fit)".
        is_it = table.under("metric").str.contains(rf"(?i)^{metric}( size)?\s*(\(.*\))?$")
        cells = pl.when(is_it).then(with_unit.str.strip_chars())
        table = table.with_cells(field, cells, metric)
    return table


def _fatsecret_days(source: Source) -> Grid:
    """Its report lists days, and indented under each its meals, foods and servings.

    Those lines are emptied before it is read as CSV, since a serving may hold a stray quote. A line
    with a year before its numbers is a day's, even if it has gained a space.
    """
    indented = r'(?<![^\r\n])"? (?![^\r\n]*(?<![\d,;\t])20\d\d\b)[^\r\n]*'
    return delimited(re.sub(indented, "", source.text()), source.report)


def _fitbit_weigh_ins(source: Source) -> Grid:
    """A JSON array, in which a weight that was typed in has the day's last second as its time."""
    rows = []
    for entry in source.json(list[dict[str, object]]):
        time = None if entry.get("time") == "23:59:59" else entry.get("time")
        rows.append([entry.get("date"), time, entry.get("weight"), entry.get("fat")])
    return grid_of(["date", "time", "weight", "body fat"], enumerate(rows, 1))


def _garmin_dates_filled_down(table: Table) -> Table:
    """Each date is on a row of its own, above the times of that day's weigh-ins."""
    if "time" in table.columns:
        return table  # someone has given every row its date
    first, written = table.columns["day"], table.text("day")
    is_clock = written.str.contains(r"^(1899-12-3\d |\D{0,3})\d\d?:\d\d")
    above = pl.when(~is_clock & (written != "")).then(written).forward_fill()
    dated = table.with_cells("day", above, first.header)
    return replace(dated, columns=dated.columns | {"time": first})


def _samsung_renames(**plain_names: str) -> dict[str, str]:
    """Only these columns are read. Some versions put the table's name before each."""
    names = {"starttime": "date", **plain_names}
    prefix = "(comsamsunghealth(weight|nutrition|foodintake))?"
    return {prefix + key: name for key, name in names.items()} | {".*": ""}


def _samsung_times_in_utc(table: Table) -> Table:
    """Its times are in UTC, though they do not say so."""
    table = table.with_cells("day", as_utc(table.text("day")), table.columns["day"].header)
    # Rows may end in a comma too many, which is no sign that their cells have shifted.
    return replace(table, body=replace(table.body, separator=None))


def _zepp_rows_of_one_person(table: Table) -> Table:
    """One scale's export can hold a whole family, told apart only by their heights."""
    height = table.under("height").str.extract(r"^([1-9][0-9]{1,2})\b").cast(pl.Int64)
    heights = table.body.cells.select(height).to_series().drop_nulls().unique().sort()
    wanted = table.options.heights_cm
    if any(each in heights for each in wanted):
        return table.where(height.is_in(wanted))
    if len(heights) > 1 or (wanted and len(heights)):
        raise Refusal("table_several_people", heights=tuple(map(str, heights[:10])))
    return table


GENERAL: Final = App("table", is_typed=True)  # whatever no app wrote
_OPENSCALE_SHARES: Final = {"fat": "body fat", "muscle": "muscle (%)"}

# The order matters twice. A file is the first app's that it fits. And where two files of one zip
# describe the same meals, that of the later app wins.
APPS: Final = (
    App("myfitnesspal_nutrition", signs="date meal saturatedfat transfat", rows_are_meals=True),
    App(
        "cronometer_servings",
        signs="day foodname amount energyk(cal|j)",
        rows_are_meals=True,
    ),
    App(
        "cronometer_daily",
        signs="date energyk(cal|j) completed netcarbsg",
        renames={"group": "meal"},
        rows_are_meals=True,
    ),
    App(
        "cronometer_biometrics",
        signs="day|date metric unit amount",
        renames={"amount": "weight", "unit": ""},
        reshape=_cronometer_metrics_as_columns,
    ),
    App("macrofactor_food_log", signs="date foodname servingqty", rows_are_meals=True),
    App(
        "macrofactor",
        signs="date expenditure trendweight.*",
        sheets=("quickexport", "caloriesmacros", "scaleweight"),
    ),
    App("fatsecret", opening=rb"#\s*Food Diary Report", to_grid=_fatsecret_days),
    App(
        "samsung_food_intake",
        signs="comsamsunghealthfoodintake",
        renames=_samsung_renames(calorie="kcal"),
        reshape=_samsung_times_in_utc,
        rows_are_meals=True,
    ),
    App(
        "samsung_nutrition",
        signs="comsamsunghealthnutrition",
        renames=_samsung_renames(
            calorie="kcal", protein="protein (g)", carbohydrate="carbs (g)", totalfat="fat (g)"
        ),
        reshape=_samsung_times_in_utc,
        rows_are_meals=True,
    ),
    App(
        "samsung_weight",
        signs="comsamsunghealthweight",
        renames=_samsung_renames(
            weight="weight (kg)", bodyfat="body fat", skeletalmusclemass="muscle mass"
        ),
        reshape=_samsung_times_in_utc,
    ),
    App("apple_health", opening=apple_health.ROOT, to_grid=apple_health.records_as_grid),
    App("inbody", signs="날짜|date 측정장비|measurementdevice"),
    App("lookinbody", signs=r"\d+(testdatetime|검사일시)", renames={r"\d+protein|\d+단백질": ""}),
    App("withings", signs="date fatmass(kg|lb) hydration(kg|lb)"),
    App("renpho", signs="timeofmeasurement"),
    App(
        "zepp",
        signs="time weight fatrate bodywaterrate",
        renames={"musclerate": "muscle mass"},  # a mass, despite its name
        reshape=_zepp_rows_of_one_person,
        weight_unit="kg",
    ),
    App(
        "fitbit_json",
        opening=rb'\A(\xef\xbb\xbf)?\s*\[\s*\{(?=[^{}]*"logId")(?=[^{}]*"weight")',
        to_grid=_fitbit_weigh_ins,
        weight_unit="lb",
        date_order="mdy",
    ),
    App(
        "fitbit_csv",
        signs="body date weight bmi fat",
        renames={"fat": "body fat"},
        date_order="dmy",
    ),
    App(
        "garmin",
        signs="time weight change bmi",
        never=".*(calories|kcal|protein|칼로리).*",
        reshape=_garmin_dates_filled_down,
    ),
    App(
        "openscale_2",
        signs="datetime weight lbm|caliper1",
        renames=_OPENSCALE_SHARES | {"waist": "waist (cm)"},
        weight_unit="kg",
        date_order="dmy",
    ),
    App("openscale_3", signs="date time weight comment bodyfat water", renames=_OPENSCALE_SHARES),
    App("libra", signs=r"version\d+ date weighttrend"),
    App("google_forms", signs="타임스탬프", is_typed=True),
)


def app_by_opening(head: bytes) -> App | None:
    return next((app for app in APPS if app.opening and re.search(app.opening, head)), None)


def app_by_cells(grids: list[Grid]) -> App:
    """By the names of the sheets, or else by the cells near the top, or else `GENERAL`."""
    sheets = {key_of(grid.sheet) for grid in grids}
    for app in APPS:
        if sheets.intersection(app.sheets):
            return app
    keys = {key_of(cell) for grid in grids for _, cells in grid.top() for cell in cells}
    return next((app for app in APPS if _has_signs(app, keys)), GENERAL)


def _has_signs(app: App, keys: set[str]) -> bool:
    signs = [re.compile(sign) for sign in app.signs.split()]
    if app.never and any(re.fullmatch(app.never, key) for key in keys):
        return False
    return bool(signs) and all(any(map(sign.fullmatch, keys)) for sign in signs)
