"""Makes Altair charts from layers of plain Vega-Lite.

Altair's classes check every piece against the schema, which takes longer than all else on a review
card, so the tests make that check instead.
"""

from typing import Any, Final

import altair as alt
import msgspec

from workbench.charts.style import GRID, LOOKS, MUTED, OWN_LEGENDS, Spec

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


def layer_of(rows: list[Spec], mark: Spec, encoding: Spec) -> Spec:
    # A screen reader is given the chart's description, not a label for each of 2,000 dots.
    return {"data": {"values": rows}, "mark": {"aria": False, **mark}, "encoding": encoding}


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
