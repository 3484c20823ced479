"""What is drawn over a customer's days: changes of target, the goal weight, and the way ahead."""

from collections.abc import Mapping
from datetime import date
from typing import Final

import polars as pl

from workbench.charts.canvas import Canvas
from workbench.charts.day_axis import AT, DAY_MS
from workbench.charts.style import ACCENT, AMBER, DASHES, INK, MUTED, Symbol

PROJECTED: Final = Symbol("projected", DASHES, ACCENT)
SUPPOSED: Final = Symbol("supposed", "M-1.4,-0.3H1.4V0.3H-1.4Z", AMBER)
_CHANGE: Final = Symbol("plan_change", "M-0.15,-1.2H0.15V1.2H-0.15Z", MUTED)
_MOST_LABELLED_CHANGES: Final = 8


def draw_changes(canvas: Canvas, steps_kcal: Mapping[date, int]) -> None:
    """A line on the eve of each change, with its size, unless there are too many to read."""
    shown = {day: step for day, step in steps_kcal.items() if canvas.days.holds(day)}
    labels = [canvas.say("working.signed_kcal", kcal=step) for step in shown.values()]
    changes = pl.DataFrame({"day": list(shown), "label": labels})
    eve, top, label = AT - DAY_MS // 2, pl.lit(canvas.extent.high), pl.col("label")
    rule = {"type": "rule", "color": MUTED, "strokeWidth": 1.2}
    foot, tips = pl.lit(canvas.extent.low), {"plan_change": label}
    canvas.draw(changes, rule, symbol=_CHANGE, tips=tips, x=eve, y=top, y2=foot)
    if len(shown) <= _MOST_LABELLED_CHANGES:
        text = {"type": "text", "color": MUTED, "fontSize": 11, "align": "right", "dx": -4, "dy": 7}
        canvas.draw(changes, text, x=eve, y=top, text=label)


def draw_goal_weight(canvas: Canvas, weight_g: int | None) -> None:
    """Only where it is in view, since a distant goal would flatten all else."""
    if weight_g is None or not canvas.extent.low < weight_g / 1_000 < canvas.extent.high:
        return
    ends, y = pl.DataFrame({"day": [canvas.days.first, canvas.days.last]}), pl.lit(weight_g / 1_000)
    canvas.draw(ends, {"type": "line", "color": INK, "strokeWidth": 1, "strokeDash": [1, 3]}, y=y)
    text = {"type": "text", "color": INK, "fontSize": 11, "align": "left", "dy": -7}
    label = pl.lit(canvas.say("chart.goal_weight", weight_g=weight_g))
    canvas.draw(ends.head(1), text, y=y, text=label)


def draw_projection(canvas: Canvas, path: pl.DataFrame, symbol: Symbol) -> None:
    middle, low, high = (pl.col(name) / 1_000 for name in ("projected_g", "low_g", "high_g"))
    canvas.draw(path, {"type": "area", "color": symbol.fill, "opacity": 0.1}, y=low, y2=high)
    dashes = [5, 4] if symbol is PROJECTED else [1, 0]
    line = {"type": "line", "color": symbol.fill, "strokeWidth": 1.8, "strokeDash": dashes}
    canvas.draw(path, line, symbol=symbol, y=middle)
    canvas.draw_tips(path, {symbol.name: middle, "from": low, "to": high}, y=middle)
