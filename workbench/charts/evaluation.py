"""The pictures of an evaluation. A rule has the same symbol in all of them."""

from collections.abc import Sequence
from functools import partial
from typing import Final

import altair as alt
import polars as pl

from pipelines.evaluation.backtest import Backtest
from pipelines.evaluation.coaching_rules import OURS
from pipelines.evaluation.scores import Score
from workbench.charts.assembly import layer_of, plain_chart
from workbench.charts.canvas import Canvas, extent_of
from workbench.charts.style import (
    ACCENT,
    ALERT,
    AMBER,
    DASHES,
    INK,
    LINE,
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
from workbench.wording.phrases import Phrases

_rule: Final = partial(Symbol, table="rule")
_SYMBOLS: Final = (
    _rule("never", "cross", MUTED),
    _rule("weekly_means", "triangle-up", ALERT),
    _rule("smoothing", "triangle-down", VIOLET),
    _rule("regression", "diamond", AMBER),
    _rule("basic_filter", "square", "#7fa7d6"),
    _rule(OURS, "circle", ACCENT),
    _rule("oracle", "circle", "white", stroke=INK),
)
_ROW_PX: Final = 28


def misses_chart(scores: Sequence[Score], say: Phrases) -> alt.LayerChart:
    """A row for each cohort, with each rule's miss along it."""
    rows = [
        {"cohort": say(f"simulated.{each.cohort}"), "rule": each.rule, "miss": each.miss_kcal}
        for each in scores
    ]
    title = say("evaluate_column.miss")
    x = {"field": "miss", "type": "quantitative", "axis": axis_below(title) | {"grid": True}}
    y = _named_rows("cohort") | {"axis": {"title": None, "grid": True, "labelLimit": 130}}
    layers = [_points(rows, x, y), legend_of(_SYMBOLS, say, "bottom")]
    height = _ROW_PX * len({each.cohort for each in scores})
    return plain_chart(layers, title, height, resolve=OWN_LEGENDS)


def weeks_chart(scores: Sequence[Score], say: Phrases) -> alt.LayerChart:
    """How each rule's miss goes, week by week, in one cohort."""
    rows: list[Spec] = [
        {"week": week, "rule": each.rule, "miss": miss_kcal}
        for each in scores
        for week, miss_kcal in enumerate(each.weekly_miss_kcal, 1)
    ]
    title = say("evaluate.weeks_title", cohort=scores[0].cohort)
    scale = {"domain": [1, len(scores[0].weekly_miss_kcal)], "nice": False}
    axis = axis_below(say("evaluate.week")) | {"tickMinStep": 1, "tickCount": 12}
    x = {"field": "week", "type": "quantitative", "scale": scale, "axis": axis}
    y = {"field": "miss", "type": "quantitative", "axis": titled_axis(title)}
    lines = [
        layer_of(
            [row for row in rows if row["rule"] == symbol.name],
            {"type": "line", "color": _ink(symbol), "strokeWidth": 1.2},
            {"x": x, "y": y},
        )
        for symbol in _SYMBOLS
    ]
    layers = [*lines, _points(rows, x, y, 45), legend_of(_SYMBOLS, say, "bottom")]
    return plain_chart(layers, title, 220, resolve=OWN_LEGENDS)


def errors_chart(backtest: Backtest, say: Phrases) -> alt.LayerChart:
    """Each method's median error as a bar, with a line for its interval."""
    rows = [
        {
            "method": say(f"rule.{each.method}"),
            "fill": ACCENT if each.method == OURS else "#b8c2ca",
            "error": each.error_g / 1_000,
            "low": (each.error_low_g or each.error_g) / 1_000,
            "high": (each.error_high_g or each.error_g) / 1_000,
        }
        for each in backtest.accuracy
    ]
    title = say("evaluate_column.error")
    x = {"field": "error", "type": "quantitative", "axis": axis_below(title) | {"grid": True}}
    y = _named_rows("method") | {"axis": {"title": None}}
    fill = {"field": "fill", "type": "nominal", "scale": None}
    bars = {"mark": {"type": "bar", "height": 16}, "encoding": {"x": x, "y": y, "fill": fill}}
    intervals = {
        "mark": {"type": "rule", "color": INK},
        "encoding": {"x": x | {"field": "low"}, "x2": {"field": "high"}, "y": y},
    }
    layers = [{"data": {"values": rows}, **layer} for layer in (bars, intervals)]
    return plain_chart(layers, title, _ROW_PX * len(rows))


def forecasts_chart(forecasts: pl.DataFrame, say: Phrases) -> alt.LayerChart:
    """For one person: what was forecast from each day, beside what came."""
    calendar = forecasts.upsample("day", every="1d")  # so that a line breaks where it has no day
    in_kg = calendar.select("day", pl.col("change_g", "regression", OURS) / 1_000)
    extent = extent_of(in_kg.drop("day").get_columns(), at_least=2)
    canvas = Canvas(in_kg, say, extent.widened(extent.size / 20), legend_side="bottom")
    for column, symbol, look in (
        ("regression", _rule("regression", DASHES, AMBER), {"strokeDash": [3, 2]}),
        ("change_g", Symbol("came", LINE, INK), {}),
        (OURS, _rule(OURS, LINE, ACCENT), {"strokeWidth": 2.2}),
    ):
        mark = {"type": "line", "color": symbol.fill, "strokeWidth": 1, **look}
        canvas.draw(in_kg, mark, symbol=symbol, y=pl.col(column))
    return canvas.chart(say("evaluate.forecasts_title"), height=200, show_days=True, if_empty="")


def _points(rows: list[Spec], x: Spec, y: Spec, size: int = 80) -> Spec:
    mark = {"type": "point", "size": size, "opacity": 1, "strokeWidth": 1}
    return layer_of(rows, mark, {"x": x, "y": y, **looks_of(_SYMBOLS, "rule")})


def _named_rows(field: str) -> Spec:
    return {"field": field, "type": "nominal", "sort": None}


def _ink(symbol: Symbol) -> str:
    return symbol.fill if symbol.stroke == "transparent" else symbol.stroke
