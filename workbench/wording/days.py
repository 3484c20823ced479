"""A customer's days as rows of text."""

from typing import Final

import polars as pl

from pipelines.records.observations import MARKS
from workbench.wording.phrases import Phrases

DAY_COLUMNS: Final = (
    "date",
    "weight",
    "trend",
    "intake",
    "target",
    "macros",
    "expenditure",
    "remarks",
)
_JUDGMENTS: Final = ("weight_outlier", "intake_outlier", "partial", "mismatched")


def day_cells(say: Phrases, days: pl.DataFrame) -> list[list[str]]:
    """A cell for each of `DAY_COLUMNS`, for each of the trend days."""
    rows = []
    for day in days.iter_rows(named=True):
        macros = [day["carbs_g"], day["protein_g"], day["fat_g"]]
        remarks = [say(f"mark.{mark}") for mark in MARKS if day[mark]]
        remarks += [say(f"judged.{judgment}") for judgment in _JUDGMENTS if day[judgment]]
        rows.append(
            [
                day["day"].isoformat(),
                say.format(day["weight_g"], "kg"),
                say.format(day["trend_weight_g"], "kg"),
                say.format(day["energy_kcal"], "n"),
                say.format(day["target_kcal"], "n"),
                "/".join(say.format(each) for each in macros) if any(macros) else say.format(None),
                say.format(day["expenditure_kcal"], "n"),
                ", ".join(remarks),
            ]
        )
    return rows
