"""What all charts share: colours, axes, the legend, and a quick way to become an Altair chart.

Layers are plain Vega-Lite. Altair's classes check every piece against the schema, which takes
longer than all else on a review card, so the tests make that check instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import altair as alt
import msgspec
import polars as pl

from workbench.charts.day_axis import AT, DayAxis, Spec
from workbench.wording.phrases import Phrases

ACCENT: Final = "#0f766e"
ACCENT_SOFT: Final = "#b3d5d0"
AMBER_SOFT: Final = "#f6e3b4"
ALERT: Final = "#b42318"
INK: Final = "#10282b"
MUTED: Final = "#5b6b78"
GRID: Final = "#e8ecef"

LINE: Final = "M-1.4,-0.2H1.4V0.2H-1.4Z"
DASHES: Final = "M-1.4,-0.15H-0.3V0.15H-1.4ZM0.3,-0.15H1.4V0.15H0.3Z"

LOOKS: Final = ("shape", "fill", "stroke")  # of a symbol
OWN_LEGENDS: Final[Spec] = {"scale": dict.fromkeys(LOOKS, "independent")}

_AXIS_PX: Final = 42  # the same for every chart, so that stacked ones line up
_NOTEBOOK_PX: Final = 680
_FONT: Final = (
    "'Apple SD Gothic Neo', 'Malgun Gothic', 'Noto Sans CJK KR', Arial, "
    "'Noto Sans CJK JP', sans-serif"  # the one that a report embeds
)
_CONFIG: Final[Spec] = {
    "font": _FONT,
    "view": {"stroke": None},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelPadding": 5,
    },
    "legend": {
        "labelColor": MUTED,
        "labelFontSize": 11,
        "layout": {"expr": "{top: {anchor: 'end'}}"},
    },
}
_SETTINGS: Final[Spec] = {
    "config": _CONFIG,
    "background": "transparent",
    "padding": {"left": 0, "right": 2, "top": 2, "bottom": 2},
    # Without `ast`, Vega compiles expressions with eval, which our pages forbid.
    "usermeta": {"embedOptions": {"actions": False, "renderer": "svg", "ast": True}},
}


@dataclass(frozen=True)
class Symbol:
    """One entry of a legend. No two in a chart differ by colour alone."""

    name: str  # of a phrase in `table`
    shape: str
    fill: str
    stroke: str = "transparent"
    table: str = "chart"

    def mark(self, size: int) -> Spec:
        look = {"shape": self.shape, "fill": self.fill, "stroke": self.stroke, "strokeWidth": 1}
        return {"type": "point", "size": size, "opacity": 1, **look}


@dataclass(frozen=True)
class Extent:
    low: float
    high: float

    @property
    def size(self) -> float:
        return self.high - self.low

    def widened(self, by: float) -> "Extent":
        return Extent(self.low - by, self.high + by)

    def including(self, values: pl.Series) -> "Extent":
        known = values.drop_nulls().to_list()
        return Extent(min([self.low, *known]), max([self.high, *known]))


class Canvas:
    """Gathers the layers of one chart, and a legend of only those that have something to show."""

    def __init__(
        self, days: pl.DataFrame, say: Phrases, extent: Extent, legend_side: str = "top"
    ) -> None:
        self.say = say
        self._legend_side = legend_side
        self.extent = extent
        self.days = DayAxis.of(days)
        self._layers: list[Spec] = []
        self._symbols: list[Symbol] = []

    def draw(
        self,
        rows: pl.DataFrame,
        mark: Spec,
        *,
        symbol: Symbol | None = None,
        tips: dict[str, pl.Expr] | None = None,
        **channels: pl.Expr,
    ) -> None:
        """A layer with `y`, and any of `x`, `x2`, `y2` and `text`. Its `x` is the day by default.

        `tips` maps phrases in `[chart]` to the numbers or words that the tooltip shows.
        """
        if rows.is_empty():
            return
        data = rows.with_columns(**{"x": AT, **channels}).select(*{"x": None, **channels})
        if data["y"].is_null().all():
            return
        encoding: Spec = {name: _channel(name) for name in channels if name != "x"}
        if tips is not None:
            day = pl.col("day").dt.strftime(self.say("chart.tooltip_day"))
            shown = rows.with_columns(**{"date": day, **tips}).select(*{"date": None, **tips})
            data = data.hstack([self._words(column) for column in shown])
            encoding["tooltip"] = [self._tip(name) for name in shown.columns]
        self._add(data.rename({"x": "at"}).to_dicts(), mark, encoding)
        if symbol and symbol not in self._symbols:
            self._symbols.append(symbol)

    def draw_tips(self, rows: pl.DataFrame, tips: dict[str, pl.Expr], y: pl.Expr) -> None:
        """A line has one tooltip for all its days, so each day gets a point that cannot be seen."""
        self.draw(
            rows, {"type": "point", "size": 120, "filled": True, "opacity": 0}, tips=tips, y=y
        )

    def chart(self, title: str, *, height: int, show_days: bool, if_empty: str) -> alt.LayerChart:
        layers = self._placed(title, show_days) if self._layers else [self._notice(if_empty)]
        return plain_chart(layers, title, height)

    def _add(self, rows: list[Spec], mark: Spec, encoding: Spec) -> None:
        # A screen reader is given the chart's description, not a label for each of 2,000 dots.
        mark = {"aria": False, **mark}
        self._layers.append({"data": {"values": rows}, "mark": mark, "encoding": encoding})

    def _placed(self, title: str, show_days: bool) -> list[Spec]:
        x = self.days.encoding(self.say, is_labelled=show_days)
        y = self._value_axis(title)
        placed = [
            {**layer, "encoding": {**layer["encoding"], "x": x, "y": y}} for layer in self._layers
        ]
        legend = legend_of(self._symbols, self.say, self._legend_side)
        return [*placed, legend] if self._symbols else placed

    def _value_axis(self, title: str) -> Spec:
        axis = titled_axis(title) | {"format": ",~f"}
        scale = {"domain": [self.extent.low, self.extent.high], "nice": False, "zero": False}
        return {"field": "y", "type": "quantitative", "scale": scale, "axis": axis, "stack": None}

    def _notice(self, text: str) -> Spec:
        mark = {"type": "text", "text": text, "color": MUTED, "fontSize": 12}
        return {"data": {"values": [{}]}, "mark": mark}

    def _tip(self, name: str) -> Spec:
        return {"field": name, "type": "nominal", "title": self.say(f"chart.{name}")}

    def _words(self, values: pl.Series) -> pl.Series:
        """Whole numbers are kcal, and others kg."""
        pattern = "{:,} kcal" if values.dtype.is_integer() else "{:,.1f} kg"
        if values.dtype.is_numeric():
            values = pl.Series(values.name, [v if v is None else pattern.format(v) for v in values])
        return values.cast(pl.String).fill_null(self.say("common.unknown"))


class _PlainChart(alt.LayerChart):
    """Its layers stay dictionaries, which are neither copied deeply nor checked unless asked."""

    def __init__(self, **spec: Any) -> None:
        alt.TopLevelLayerSpec.__init__(self, **spec)

    def to_dict(self, validate: bool = False, **options: Any) -> Spec:
        if validate or not all(isinstance(layer, dict) for layer in self.layer):
            return super().to_dict(validate, **options)
        # Altair would inspect every number on its way out, which takes half of all the time.
        ignore = [*(options.pop("ignore", None) or ()), "layer"]
        spec = super().to_dict(False, ignore=ignore, **options)
        return spec | {"layer": msgspec.to_builtins(self.layer)}


def plain_chart(layers: list[Spec], description: str, height: int, **more: Spec) -> alt.LayerChart:
    return _PlainChart(layer=layers, height=height, description=description, **_SETTINGS, **more)


class _NotebookChart(alt.LayerChart):
    """Beside or above another chart, it keeps its own legend."""

    def __and__(self, other: Any) -> Any:
        return alt.vconcat(self, other, resolve=OWN_LEGENDS)

    def __or__(self, other: Any) -> Any:
        return alt.hconcat(self, other, resolve=OWN_LEGENDS)


def standalone(chart: alt.LayerChart) -> alt.LayerChart:
    """An ordinary Altair chart with a width, for a notebook, whose user may well add to it.

    Altair joins no charts that have settings of a whole page, so each layer carries its own look.
    """
    spec = chart.to_dict()
    for layer in spec["layer"]:
        for name, channel in layer.get("encoding", {}).items():
            if "axis" in channel:
                channel["axis"] = _CONFIG["axis"] | channel["axis"]
            if name == "y":  # stacked charts have no one `height` to count ticks by
                channel.get("axis", {}).pop("tickCount", None)
            if name in LOOKS and channel["legend"]:
                channel["legend"] |= {"orient": "bottom", "columns": 0}
    own = {name: value for name, value in spec.items() if name not in ("$schema", *_SETTINGS)}
    parsed = alt.LayerChart.from_dict(own | {"width": _NOTEBOOK_PX, "view": _CONFIG["view"]})
    return _NotebookChart(**{name: parsed[name] for name in (*own, "width", "view")})


def titled_axis(title: str) -> Spec:
    """A left axis whose title lies above it, and so serves as the chart's."""
    return {
        "title": title,
        "titleAngle": 0,
        "titleAlign": "left",
        "titleBaseline": "bottom",
        "titleX": -_AXIS_PX,
        "titleY": -10,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "minExtent": _AXIS_PX,
        "maxExtent": _AXIS_PX,
        "tickCount": {"expr": "max(2, round(height / 32))"},
    }


def axis_below(title: str) -> Spec:
    return {"title": title, "titleColor": MUTED, "titleFontSize": 12, "grid": False, "tickCount": 6}


def looks_of(symbols: Sequence[Symbol], field: str) -> Spec:
    """The channels that draw each row as the symbol that its `field` names."""
    names = [each.name for each in symbols]
    return {
        look: {
            "field": field,
            "type": "nominal",
            "scale": {"domain": names, "range": [getattr(each, look) for each in symbols]},
            "legend": None,
        }
        for look in LOOKS
    }


def legend_of(symbols: Sequence[Symbol], say: Phrases, side: str = "top") -> Spec:
    """A layer without rows, whose three scales merge into one legend."""
    labels = [say(f"{symbol.table}.{symbol.name}") for symbol in symbols]
    legend = {
        "title": None,
        "orient": side,
        "offset": 8,
        # Not `width`, which changes during layout and leaves a second row cut off.
        "columns": {"expr": "containerSize()[0] < 520 ? 3 : 8"},
        "columnPadding": 10,
        "symbolSize": 80,
        "symbolStrokeWidth": 1,
        "symbolOpacity": 1,
    }
    encoding = {
        look: {
            "field": "label",
            "type": "nominal",
            "scale": {"domain": labels, "range": [getattr(s, look) for s in symbols]},
            "legend": legend,
        }
        for look in LOOKS
    }
    return {"data": {"values": []}, "mark": {"type": "point"}, "encoding": encoding}


def _channel(name: str) -> Spec:
    return {"field": name, "type": "nominal"} if name == "text" else {"field": name}


def extent_of(columns: Sequence[pl.Series], *, at_least: float) -> Extent:
    """Holds every value, and is never so narrow that noise looks like a change."""
    values = [value for column in columns for value in column.drop_nulls()] or [0]
    extent = Extent(min(values), max(values))
    return extent.widened(max(at_least - extent.size, 0) / 2)
