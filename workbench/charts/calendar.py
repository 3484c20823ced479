"""Each day's intake against its target, as a calendar in which a weekly habit shows as a column."""

from typing import Any, Final

import altair as alt
import polars as pl

from pipelines.candidates.gates import ADHERENCE_BP
from pipelines.frames import divide
from pipelines.records.units import BP_PER_WHOLE, WEEKDAYS
from workbench.charts.assembly import layer_of, plain_chart
from workbench.charts.style import INK, titled_axis
from workbench.wording.phrases import Phrases

MOST_WEEKS: Final = 12
_ROW_PX: Final = 21
# A sign and a colour for each kind of day.
_LOOKS: Final = {
    "within": ("✓", "#bfe0da"),
    "over": ("▲", "#f6d3a8"),
    "under": ("▼", "#c9d9f0"),
    "partial": ("?", "#f6e9c6"),
    "untargeted": ("○", "#dfe5ea"),
    "unlogged": ("", "#f1f3f5"),
}


def adherence_calendar(days: pl.DataFrame, say: Phrases) -> alt.LayerChart:
    monday = pl.col("day").dt.truncate("1w")
    recent = days.filter(monday.rank("dense", descending=True) <= MOST_WEEKS)
    cells = [_cell(say, day) for day in _judged(recent.with_columns(monday=monday))]
    weekdays = [say(f"weekday.{each}") for each in WEEKDAYS]
    title = say("chart.calendar")
    place = {
        "x": {
            "field": "weekday",
            "type": "ordinal",
            "scale": {"domain": weekdays},
            "axis": {"title": None, "labelAngle": 0},
        },
        "y": {"field": "week", "type": "ordinal", "sort": None, "axis": titled_axis(title)},
    }
    tips = [{"field": name, "title": say(f"chart.{name}")} for name in ("date", "eaten", "target")]
    fill = {"field": "fill", "type": "nominal", "scale": None}
    box = {"type": "rect", "stroke": "white", "strokeWidth": 2}
    sign = {"type": "text", "fontSize": 10, "color": INK}
    layers = [
        layer_of(cells, box, place | {"fill": fill, "tooltip": tips}),
        layer_of(cells, sign, place | {"text": {"field": "text"}, "tooltip": tips}),
    ]
    height = _ROW_PX * len({cell["week"] for cell in cells})
    return plain_chart(layers, title, height)


def _judged(days: pl.DataFrame) -> list[dict[str, Any]]:
    ratio_bp = divide(BP_PER_WHOLE * pl.col("energy_kcal"), pl.col("target_kcal"))
    kind = (
        pl.when(pl.col("energy_kcal").is_null())
        .then(pl.lit("unlogged"))
        .when("partial")
        .then(pl.lit("partial"))
        .when(ratio_bp.is_null())
        .then(pl.lit("untargeted"))
        .when(ratio_bp > BP_PER_WHOLE + ADHERENCE_BP)
        .then(pl.lit("over"))
        .when(ratio_bp < BP_PER_WHOLE - ADHERENCE_BP)
        .then(pl.lit("under"))
        .otherwise(pl.lit("within"))
    )
    columns = ("day", "monday", "energy_kcal", "target_kcal")
    return days.select(*columns, ratio_bp=ratio_bp, kind=kind).to_dicts()


def _cell(say: Phrases, day: dict[str, Any]) -> dict[str, str]:
    sign, fill = _LOOKS[day["kind"]]
    is_off = day["kind"] in ("over", "under")
    return {
        "week": f"{day['monday'].month}/{day['monday'].day}",
        "weekday": say(f"weekday.{WEEKDAYS[day['day'].weekday()]}"),
        "fill": fill,
        "text": sign + (say.format(day["ratio_bp"], "pct0") if is_off else ""),
        "date": say.format(day["day"], "date"),
        "eaten": say.format(day["energy_kcal"], "n"),
        "target": say.format(day["target_kcal"], "n"),
    }
