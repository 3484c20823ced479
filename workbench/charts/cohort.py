"""Everyone at once. Each chart carries a brush, whose fields are those of a `Selection`."""

from typing import Final

import altair as alt
import polars as pl

from pipelines.candidates.gates import ADHERENCE_BP
from pipelines.cohort.rows import Standing
from workbench.charts.assembly import layer_of, plain_chart
from workbench.charts.canvas import extent_of
from workbench.charts.style import (
    ACCENT,
    ACCENT_SOFT,
    ALERT,
    AMBER,
    MUTED,
    OWN_LEGENDS,
    VIOLET,
    Spec,
    Symbol,
    axis_below,
    legend_of,
    looks_of,
    titled_axis,
)
from workbench.insight.selection import PLOTTED
from workbench.wording.phrases import Phrases

_HEIGHT: Final = 230
_MOST_NAMED: Final = 8
_NAME_OFFSET_PX: Final = 11
_NAME_REACH: Final = 0.1  # from its dot, as a share of either axis
_MOST_WITH_DOUBT: Final = 100
_MANY: Final = 300
_SYMBOLS: Final[dict[Standing, Symbol]] = {
    "needs_review": Symbol("needs_review", "triangle-up", ALERT),
    "dropping_out": Symbol("dropping_out", "triangle-down", VIOLET),
    "drifting": Symbol("drifting", "diamond", AMBER),
    "watching": Symbol("watching", "circle", "white", stroke=MUTED),
    "on_track": Symbol("on_track", "circle", ACCENT),
}


def progress_scatter(cohort: pl.DataFrame, say: Phrases) -> alt.LayerChart:
    """Left or right of the band, the plan is not followed; above or below it, it does not fit."""
    points = _points(cohort, say)
    title = say("chart.off_goal")
    x = _linear("intake_pct", points, (70, 130), axis_below(say("chart.intake_pct")))
    y = _linear("off_goal_pct", points, (-0.6, 0.6), titled_axis(title))
    symbols = [each for standing, each in _SYMBOLS.items() if standing in points["standing"]]
    tips = [{"field": name, "title": say(f"chart.{name}")} for name in ("name", "rate", "eaten")]
    size, opacity = (14, 0.5) if len(points) > _MANY else (80, 0.9)
    mark = {"type": "point", "size": size, "opacity": opacity, "strokeWidth": 1}
    encoding = {"x": x, "y": y, **looks_of(symbols, "standing"), "tooltip": tips}
    dots = layer_of(points.to_dicts(), mark, encoding) | {"params": [_brush("x", "y")]}
    legend = legend_of(symbols, say, "bottom")  # on a phone, the title takes all of the top
    layers = [*_guides(x, y), *_doubts(points, x, y), dots, *_names(points, x, y), legend]
    return plain_chart(layers, title, _HEIGHT, resolve=OWN_LEGENDS)


def coverage_bars(cohort: pl.DataFrame, say: Phrases) -> alt.LayerChart:
    active = cohort.filter(pl.col("standing") != "inactive").drop_nulls("coverage_days")
    counts = active.group_by(coverage="coverage_days").len("customers").sort("coverage")
    title = say("chart.customers")
    x = {
        "field": "coverage",
        "type": "quantitative",
        "scale": {"domain": [-0.5, 7.5], "nice": False},
        "axis": axis_below(say("chart.coverage")) | {"values": list(range(8)), "tickCount": 8},
    }
    y_axis = titled_axis(title) | {"tickMinStep": 1, "format": ",d"}
    bars = {
        "data": {"values": counts.to_dicts()},
        "mark": {"type": "bar", "color": ACCENT_SOFT, "width": {"expr": "width / 10"}},
        "encoding": {
            "x": x,
            "y": {"field": "customers", "type": "quantitative", "axis": y_axis},
            "tooltip": [{"field": "customers", "title": title}],
        },
        "params": [_brush("x")],
    }
    return plain_chart([bars], title, _HEIGHT)


def _points(cohort: pl.DataFrame, say: Phrases) -> pl.DataFrame:
    plotted = cohort.filter(pl.col("standing") != "inactive").with_columns(**PLOTTED)
    plotted = plotted.drop_nulls(["intake_pct", "off_goal_pct"])
    rates = [say("fact.rate_value", rate_bp=each) for each in plotted["rate_bp"]]
    eaten = [
        say("fact.adherence_value", intake_ratio_bp=each) for each in plotted["intake_ratio_bp"]
    ]
    sd_pct = pl.col("rate_sd_bp") / 100
    return plotted.select(
        "name", "standing", "intake_pct", "off_goal_pct", sd_pct=sd_pct
    ).with_columns(rate=pl.Series(rates, dtype=pl.String), eaten=pl.Series(eaten, dtype=pl.String))


def _linear(field: str, points: pl.DataFrame, around: tuple[float, float], axis: Spec) -> Spec:
    """A channel whose scale holds every point, and at least `around`."""
    extent = extent_of([points[field], pl.Series(around)], at_least=0)
    extent = extent.widened(extent.size / 12)
    scale = {"domain": [extent.low, extent.high], "nice": False, "zero": False}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def _guides(x: Spec, y: Spec) -> list[Spec]:
    """The intake that counts as following the plan, and the middle of the goal."""
    low, high = 100 - ADHERENCE_BP / 100, 100 + ADHERENCE_BP / 100
    band = {"type": "rect", "color": ACCENT, "opacity": 0.06}
    goal = {"type": "rule", "color": MUTED, "strokeDash": [4, 3]}
    return [
        layer_of([{"intake_pct": low, "until": high}], band, {"x": x, "x2": {"field": "until"}}),
        layer_of([{"off_goal_pct": 0}], goal, {"y": y}),
    ]


def _doubts(points: pl.DataFrame, x: Spec, y: Spec) -> list[Spec]:
    """A line through each dot, as far as its rate may well be off, unless they would be a blur."""
    if len(points) > _MOST_WITH_DOUBT:
        return []
    middle, sd = pl.col("off_goal_pct"), pl.col("sd_pct")
    ends = points.select("intake_pct", off_goal_pct=middle - sd, until=middle + sd)
    mark = {"type": "rule", "color": MUTED, "opacity": 0.35, "clip": True}
    encoding = {"x": x, "y": y, "y2": {"field": "until"}}
    return [layer_of(ends.to_dicts(), mark, encoding)]


def _names(points: pl.DataFrame, x: Spec, y: Spec) -> list[Spec]:
    """Of those who need attention, while they are few enough to read."""
    named = points.filter(~pl.col("standing").is_in(["on_track", "watching"]))
    if len(named) > _MOST_NAMED:
        return []
    rows = named.to_dicts()
    below = [row for row in rows if any(_would_cover(row, other, x, y) for other in rows)]
    above = [row for row in rows if row not in below]
    mark = {"type": "text", "color": MUTED, "fontSize": 11, "limit": 90}
    encoding = {"x": x, "y": y, "text": {"field": "name"}}
    return [
        layer_of(above, mark | {"dy": -_NAME_OFFSET_PX}, encoding),
        layer_of(below, mark | {"dy": _NAME_OFFSET_PX}, encoding),
    ]


def _would_cover(point: Spec, other: Spec, x: Spec, y: Spec) -> bool:
    """Whether a name above the point would lie on the other point."""

    def apart(channel: Spec) -> float:
        low, high = channel["scale"]["domain"]
        return float((other[channel["field"]] - point[channel["field"]]) / (high - low))

    return abs(apart(x)) < _NAME_REACH and 0 < apart(y) < _NAME_REACH


def _brush(*encodings: str) -> Spec:
    return {"name": "brush", "select": {"type": "interval", "encodings": list(encodings)}}
