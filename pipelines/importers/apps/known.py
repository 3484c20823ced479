"""Every app that is recognised. To add one, add an entry here and its name to the phrases."""

import re
from typing import Final

from pipelines.importers.apps import (
    apple_health,
    cronometer,
    fatsecret,
    fitbit,
    garmin,
    samsung_health,
    zepp,
)
from pipelines.importers.apps.app import App
from pipelines.importers.grids import Grid
from pipelines.importers.headers import key_of

GENERAL: Final = App("table", is_typed=True)

_OPENSCALE_SHARES: Final = {"fat": "body fat", "muscle": "muscle (%)"}

# Where two files of one zip describe the same meals, the one that stands later here wins.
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
        reshape=cronometer.with_a_column_for_each_metric,
    ),
    App("macrofactor_food_log", signs="date foodname servingqty", rows_are_meals=True),
    App(
        "macrofactor",
        signs="date expenditure trendweight.*",
        sheets=("quickexport", "caloriesmacros", "scaleweight"),
    ),
    App("fatsecret", opening=rb"#\s*Food Diary Report", to_grid=fatsecret.day_rows),
    App(
        "samsung_food_intake",
        signs="comsamsunghealthfoodintake",
        renames=samsung_health.renames(calorie="kcal"),
        reshape=samsung_health.with_times_in_utc,
        rows_are_meals=True,
    ),
    App(
        "samsung_nutrition",
        signs="comsamsunghealthnutrition",
        renames=samsung_health.renames(
            calorie="kcal", protein="protein (g)", carbohydrate="carbs (g)", totalfat="fat (g)"
        ),
        reshape=samsung_health.with_times_in_utc,
        rows_are_meals=True,
    ),
    App(
        "samsung_weight",
        signs="comsamsunghealthweight",
        renames=samsung_health.renames(
            weight="weight (kg)", bodyfat="body fat", skeletalmusclemass="muscle mass"
        ),
        reshape=samsung_health.with_times_in_utc,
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
        reshape=zepp.of_one_person,
        weight_unit="kg",
    ),
    App(
        "fitbit_json",
        opening=fitbit.OPENING,
        to_grid=fitbit.entries_as_grid,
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
        reshape=garmin.with_dates_filled_down,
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
