"""The canvas on which a chart of days is drawn, layer by layer."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import polars as pl

from workbench.charts.assembly import layer_of, plain_chart
from workbench.charts.day_axis import AT, DayAxis
from workbench.charts.style import MUTED, Spec, Symbol, legend_of, titled_axis
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Extent:
    """The lowest and highest value that an axis shows."""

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


def extent_of(columns: Sequence[pl.Series], *, at_least: float) -> Extent:
    """Holds every value, and is never so narrow that noise looks like a change."""
    values = [value for column in columns for value in column.drop_nulls()] or [0]
    extent = Extent(min(values), max(values))
    return extent.widened(max(at_least - extent.size, 0) / 2)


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
        self._layers.append(layer_of(data.rename({"x": "at"}).to_dicts(), mark, encoding))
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


def _channel(name: str) -> Spec:
    return {"field": name, "type": "nominal"} if name == "text" else {"field": name}
