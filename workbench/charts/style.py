"""How every chart looks: its colours, its axes, and the symbols of its legend."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

from workbench.wording.phrases import Phrases

Spec = dict[str, Any]  # a piece of Vega-Lite

ACCENT: Final = "#0f766e"
ACCENT_SOFT: Final = "#b3d5d0"
AMBER: Final = "#b45309"
AMBER_SOFT: Final = "#f6e3b4"
ALERT: Final = "#b42318"
VIOLET: Final = "#7a4fb5"
INK: Final = "#10282b"
MUTED: Final = "#5b6b78"
GRID: Final = "#e8ecef"

LINE: Final = "M-1.4,-0.2H1.4V0.2H-1.4Z"
DASHES: Final = "M-1.4,-0.15H-0.3V0.15H-1.4ZM0.3,-0.15H1.4V0.15H0.3Z"

LOOKS: Final = ("shape", "fill", "stroke")  # of a symbol
OWN_LEGENDS: Final[Spec] = {"scale": dict.fromkeys(LOOKS, "independent")}

_AXIS_PX: Final = 42  # the same for every chart, so that stacked ones line up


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
