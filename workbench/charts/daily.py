"""Weight, intake and expenditure, each from one customer's rows of the trend-days frame.

Charts of the same rows line up when stacked; `show_days=False` leaves the dates to the lowest.
They have no width until the caller gives one, and hold nothing that a customer wrote.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any, Final

import altair as alt
import polars as pl

from pipelines.records.units import BP_PER_WHOLE
from workbench.charts.annotations import draw_changes, draw_goal_weight, draw_projection
from workbench.charts.canvas import Canvas, Extent, extent_of
from workbench.charts.day_axis import AT, DAY_MS
from workbench.charts.style import (
    ACCENT,
    ACCENT_SOFT,
    ALERT,
    AMBER_SOFT,
    DASHES,
    INK,
    LINE,
    VIOLET,
    Symbol,
)
from workbench.wording.phrases import Phrases

Paths = Mapping[Symbol, pl.DataFrame]  # projections, each with the look that it is drawn in

_MOST_DAILY_BARS: Final = 150
_MOST_VALUES_A_LABEL: Final = 3

_WEIGH_IN: Final = Symbol("weigh_in", "circle", "#7d8b99")
_TREND: Final = Symbol("trend", LINE, ACCENT)
_GOAL: Final = Symbol("goal", "square", AMBER_SOFT)
_OUTLIER: Final = Symbol("outlier", "triangle-up", ALERT)
_EATEN: Final = Symbol("eaten", "square", ACCENT_SOFT)
_WEEKLY: Final = Symbol("weekly_mean", "square", ACCENT_SOFT)
_PARTIAL: Final = Symbol("partial", "circle", "white", stroke="#9a6700")
_TARGET: Final = Symbol("target", DASHES, INK)
_ESTIMATE: Final = Symbol("estimate", LINE, ACCENT)
_LIKELY: Final = Symbol("likely", "square", "#dbeae9")
_MARKS: Final = (
    Symbol("period", "diamond", "#b0467d"),
    Symbol("away", "triangle-right", "#3563b0"),
    Symbol("ill", "cross", VIOLET),
)

_WEIGHT_KG: Final = pl.col("weight_g") / 1_000
_ENERGY: Final = pl.col("energy_kcal")
_OUTSIDE_GAPS: Final = pl.when(~pl.col("is_in_gap"))  # a null breaks a line


@dataclass(frozen=True)
class GoalCorridor:
    """The weekly rates of change that the goal allows, and the day that they count from."""

    starts_on: date
    low_bp: int
    high_bp: int


def weight_chart(
    days: pl.DataFrame,
    say: Phrases,
    *,
    goal: GoalCorridor | None = None,
    goal_weight_g: int | None = None,
    steps_kcal: Mapping[date, int] = {},
    paths: Mapping[Symbol, pl.DataFrame] = {},
    height: int = 190,
    show_days: bool = True,
) -> alt.LayerChart:
    """A goal that starts before the first trend in `days` fans out from that trend.

    A path is drawn as far as `days` go, so the caller adds empty days for it.
    """
    days = _with_range(days, pl.col("trend_weight_g") / 1_000, pl.col("trend_sd_g") / 1_000)
    corridor = _corridor(days, goal)
    paths = {
        look: path.join(days, on="day", how="semi").sort("day") for look, path in paths.items()
    }
    canvas = Canvas(days, say, _weight_extent(days, corridor, paths))
    tips = {"weigh_in": _WEIGHT_KG, "trend": pl.col("estimate")}

    band = {"type": "area", "color": AMBER_SOFT, "opacity": 0.75, "clip": True}
    canvas.draw(corridor, band, symbol=_GOAL, y=pl.col("low"), y2=pl.col("high"))
    draw_changes(canvas, steps_kcal)
    draw_goal_weight(canvas, goal_weight_g)
    _draw_range(canvas, days, symbol=None)
    dot = _WEIGH_IN.mark(size=26 if len(days) <= _MOST_DAILY_BARS else 7) | {"opacity": 0.8}
    samples = days.filter(pl.col("sample_g").is_not_null())
    canvas.draw(samples, dot, symbol=_WEIGH_IN, tips=tips, y=_WEIGHT_KG)
    _draw_estimate(canvas, days, _TREND)
    for look, path in paths.items():
        draw_projection(canvas, path, look)
    _draw_outliers(canvas, days.filter("weight_outlier"), _WEIGHT_KG, "{:,.1f}")
    _draw_marks(canvas, days)
    return canvas.chart(
        say("chart.weight"), height=height, show_days=show_days, if_empty=say("chart.no_weight")
    )


def plain_weight_chart(days: pl.DataFrame, say: Phrases) -> alt.LayerChart:
    """For a customer: only `sample_g` and `trend_weight_g`, with the latest trend written out."""
    weight, trend = pl.col("sample_g") / 1_000, pl.col("trend_weight_g") / 1_000
    extent = extent_of(days.select(weight, trend).get_columns(), at_least=2)
    canvas = Canvas(days, say, extent.widened(extent.size / 8))
    canvas.draw(days.drop_nulls("sample_g"), _WEIGH_IN.mark(size=26), symbol=_WEIGH_IN, y=weight)
    _draw_estimate(canvas, days.with_columns(estimate=trend), _TREND)
    if not (latest := days.drop_nulls("trend_weight_g").tail(1)).is_empty():
        label = pl.lit(say.format(latest["trend_weight_g"].item(), "kg"))
        text = {"type": "text", "color": ACCENT, "fontSize": 13, "align": "left", "dx": 7}
        canvas.draw(latest, text, y=trend, text=label)
    return canvas.chart(
        say("chart.weight"), height=190, show_days=True, if_empty=say("chart.no_weight")
    )


def intake_chart(
    days: pl.DataFrame, say: Phrases, *, height: int = 70, show_days: bool = True
) -> alt.LayerChart:
    """A bar for each day or, where those would be too thin to see, for each week."""
    is_daily = len(days) <= _MOST_DAILY_BARS
    bars = days if is_daily else _weekly_means(days)
    partial = days.filter(pl.col("partial") & ~pl.col("intake_outlier"))
    heights = [bars["intake_kcal"], partial["energy_kcal"], days["target_kcal"]]
    canvas = Canvas(days, say, Extent(0, 1.12 * extent_of(heights, at_least=0).high or 2_000))

    if is_daily:
        _draw_daily_bars(canvas, days, partial)
    else:
        _draw_weekly_bars(canvas, bars)
    ring = _PARTIAL.mark(size=30 if is_daily else 12)
    canvas.draw(partial, ring, symbol=_PARTIAL, tips={"partial": _ENERGY}, y=_ENERGY)
    _draw_target(canvas, days)
    _draw_outliers(canvas, days.filter("intake_outlier"), _ENERGY, "{:,}")
    return canvas.chart(
        say("chart.intake"), height=height, show_days=show_days, if_empty=say("chart.no_intake")
    )


def expenditure_chart(
    days: pl.DataFrame, say: Phrases, *, height: int = 130, show_days: bool = True
) -> alt.LayerChart:
    days = _with_range(days, pl.col("expenditure_kcal"), pl.col("expenditure_sd_kcal"))
    canvas = Canvas(days, say, extent_of([days["low"], days["high"]], at_least=600).widened(30))

    _draw_estimate(canvas, days, _ESTIMATE)
    _draw_range(canvas, days, symbol=_LIKELY)
    tips = {"estimate": pl.col("estimate"), "from": pl.col("low"), "to": pl.col("high")}
    canvas.draw_tips(days.drop_nulls("estimate"), tips, y=pl.col("estimate"))
    return canvas.chart(
        say("chart.expenditure"),
        height=height,
        show_days=show_days,
        if_empty=say("chart.no_expenditure"),
    )


def _with_range(days: pl.DataFrame, estimate: pl.Expr, sd: pl.Expr) -> pl.DataFrame:
    """One standard deviation either way, which is what "±" means wherever we write it."""
    known = _OUTSIDE_GAPS.then(estimate)
    return days.with_columns(estimate=known, low=known - sd, high=known + sd)


def _corridor(days: pl.DataFrame, goal: GoalCorridor | None) -> pl.DataFrame:
    if goal is None:
        return days.clear()
    has_begun = pl.col("trend_weight_g").is_not_null().cum_sum() > 0
    ahead = days.filter(pl.col("day") >= goal.starts_on).filter(has_begun)
    start_kg = pl.col("trend_weight_g").first() / 1_000
    weeks = (pl.col("day") - pl.col("day").first()).dt.total_days() / 7
    return ahead.with_columns(
        low=start_kg * pl.lit(1 + goal.low_bp / BP_PER_WHOLE).pow(weeks),
        high=start_kg * pl.lit(1 + goal.high_bp / BP_PER_WHOLE).pow(weeks),
    )


def _weight_extent(days: pl.DataFrame, corridor: pl.DataFrame, paths: Paths) -> Extent:
    """Ordinary days set the scale. The goal and outliers may stretch it, but only so far."""
    outliers = days.filter("weight_outlier")["weight_g"] / 1_000
    ordinary = [days["sample_g"] / 1_000, days["low"], days["high"]]
    ordinary += [path[edge] / 1_000 for path in paths.values() for edge in ("low_g", "high_g")]
    extent = extent_of(ordinary, at_least=2)
    reach = extent.widened(extent.size / 2)
    for edge in (corridor["low"], corridor["high"]):
        extent = extent.including(edge.clip(reach.low, reach.high))
    extent = extent.including(outliers.filter(outliers.is_between(reach.low, reach.high)))
    return extent.widened(extent.size / 10)


def _weekly_means(days: pl.DataFrame) -> pl.DataFrame:
    weeks = days.group_by(week=pl.col("day").dt.truncate("1w"), maintain_order=True)
    return weeks.agg(
        pl.col("day").first(),
        pl.col("intake_kcal").mean().round().cast(pl.Int64),
        until=AT.last(),
    )


def _draw_range(canvas: Canvas, days: pl.DataFrame, symbol: Symbol | None) -> None:
    band = {"type": "area", "color": ACCENT, "opacity": 0.15}
    canvas.draw(days, band, symbol=symbol, y=pl.col("low"), y2=pl.col("high"))


def _draw_estimate(canvas: Canvas, days: pl.DataFrame, symbol: Symbol) -> None:
    width = 2.4 if len(days) <= _MOST_DAILY_BARS else 1.6
    line = {"type": "line", "color": ACCENT, "strokeWidth": width}
    rounded = {"strokeCap": "round", "strokeJoin": "round"}  # so that a lone day is a dot
    canvas.draw(days, line | rounded, symbol=symbol, y=pl.col("estimate"))


def _draw_outliers(canvas: Canvas, outliers: pl.DataFrame, value: pl.Expr, pattern: str) -> None:
    """One that lies off the scale is drawn at its edge, and an arrow by its value says so."""
    inside = canvas.extent.widened(-canvas.extent.size / 25)
    y = value.cast(pl.Float64).clip(inside.low, inside.high)
    canvas.draw(outliers, _OUTLIER.mark(size=70), symbol=_OUTLIER, tips={"outlier": value}, y=y)

    arrow = pl.when(value < y).then(pl.lit(" ↓")).when(value > y).then(pl.lit(" ↑"))
    label = value.map_elements(pattern.format, pl.String) + arrow.fill_null("")
    _label_runs(canvas, outliers.select("day", y=y, label=label))


def _label_runs(canvas: Canvas, points: pl.DataFrame) -> None:
    """Points that lie close together share a label, which sits on the side that has room."""
    if points.is_empty():
        return
    is_high = pl.col("y") > canvas.extent.low + canvas.extent.size / 2
    is_apart = pl.col("day").diff().dt.total_days() > canvas.days.length / 6
    points = points.with_columns(is_high=is_high)
    points = points.with_columns(run=is_apart.fill_null(True).cum_sum().over("is_high"))
    is_early = AT.first() < canvas.days.middle_ms
    place = pl.col("day", "y")
    runs = points.group_by("is_high", "run", maintain_order=True).agg(
        pl.when(is_early).then(place.last()).otherwise(place.first()),
        pl.col("label").unique(maintain_order=True).head(_MOST_VALUES_A_LABEL).str.join(", "),
        is_early=is_early,
    )
    text = {"type": "text", "color": ALERT, "fontSize": 11, "fontWeight": "bold"}
    channels: dict[str, Any] = {"y": pl.col("y"), "text": pl.col("label")}
    canvas.draw(runs.filter("is_early"), text | {"align": "left", "dx": 8}, **channels)
    canvas.draw(runs.filter(is_early=False), text | {"align": "right", "dx": -8}, **channels)


def _draw_marks(canvas: Canvas, days: pl.DataFrame) -> None:
    """Along the foot of the chart, each kind above those that share a day with it."""
    level = pl.lit(0)
    for symbol in _MARKS:
        y = canvas.extent.low + level * canvas.extent.size / 22
        tips = {"marked": pl.lit(canvas.say(f"chart.{symbol.name}"))}
        canvas.draw(days.filter(symbol.name), symbol.mark(size=45), symbol=symbol, tips=tips, y=y)
        level += pl.col(symbol.name).cast(pl.Int64)


def _draw_daily_bars(canvas: Canvas, days: pl.DataFrame, partial: pl.DataFrame) -> None:
    half_ms = DAY_MS * 38 // 100
    place = {"x": AT - half_ms, "x2": AT + half_ms, "y": _ENERGY, "y2": pl.lit(0)}
    tips = {"eaten": _ENERGY}
    if days["target_kcal"].is_not_null().any():
        tips["target"] = pl.col("target_kcal")
    solid = {"type": "rect", "color": ACCENT_SOFT}
    canvas.draw(days.drop_nulls("intake_kcal"), solid, symbol=_EATEN, tips=tips, **place)
    hollow = {"type": "rect", "fill": "white", "stroke": _PARTIAL.stroke, "strokeWidth": 0.7}
    canvas.draw(partial, hollow, symbol=None, tips={"partial": _ENERGY}, **place)


def _draw_weekly_bars(canvas: Canvas, weeks: pl.DataFrame) -> None:
    mean = pl.col("intake_kcal")
    canvas.draw(
        weeks.drop_nulls("intake_kcal"),
        {"type": "rect", "color": ACCENT_SOFT},
        symbol=_WEEKLY,
        tips={"weekly_mean": mean},
        x=AT - DAY_MS // 4,
        x2=pl.col("until") + DAY_MS // 4,
        y=mean,
        y2=pl.lit(0),
    )


def _draw_target(canvas: Canvas, days: pl.DataFrame) -> None:
    """Two points a day, so that each target spans its whole bar, even if it stands alone."""
    target = pl.col("target_kcal")
    if len(days) > _MOST_DAILY_BARS:  # like the bars; a carb cycle's steps would be a blur
        target = target.mean().over(pl.col("day").dt.truncate("1w"))
    sides = pl.DataFrame({"side_ms": [-DAY_MS // 2, DAY_MS // 2]})
    steps = days.select("day", target).join(sides, how="cross", maintain_order="left_right")
    line = {"type": "line", "color": INK, "strokeWidth": 1.2, "strokeDash": [4, 3]}
    canvas.draw(steps, line, symbol=_TARGET, x=AT + pl.col("side_ms"), y=pl.col("target_kcal"))
