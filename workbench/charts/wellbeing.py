"""Small charts of what is recorded beside weight and food, and decides nothing."""

from dataclasses import dataclass
from typing import Final

import altair as alt
import polars as pl

from workbench.charts.canvas import Canvas, extent_of
from workbench.charts.style import ACCENT
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Measure:
    column: str  # also names its title, in `[chart]`
    per_unit: int  # stored units in the one that people read
    least_range: float


MEASURES: Final = (
    Measure("sleep_min", 60, least_range=4),
    Measure("condition", 1, least_range=4),
    Measure("waist_mm", 10, least_range=4),
    Measure("body_fat_bp", 100, least_range=4),
    Measure("muscle_g", 1_000, least_range=2),
)


def measure_chart(days: pl.DataFrame, say: Phrases, measure: Measure) -> alt.LayerChart:
    value = pl.col(measure.column) / measure.per_unit
    known = days.drop_nulls(measure.column)
    extent = extent_of(known.select(value).get_columns(), at_least=measure.least_range)
    canvas = Canvas(days, say, extent.widened(extent.size / 10))
    canvas.draw(known, {"type": "line", "color": ACCENT, "strokeWidth": 1, "opacity": 0.4}, y=value)
    dot = {"type": "point", "filled": True, "color": ACCENT, "size": 22, "opacity": 1}
    canvas.draw(known, dot, tips={measure.column: value.round(1).cast(pl.String)}, y=value)
    return canvas.chart(say(f"chart.{measure.column}"), height=80, show_days=True, if_empty="")
