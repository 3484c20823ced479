"""Draws reports as single HTML pages that run no script and fetch nothing."""

from dataclasses import dataclass
from functools import cache
from typing import Final

import altair as alt
import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from workbench.charts.font import font_face_for, load_font
from workbench.charts.style import Spec
from workbench.wording.phrases import Phrases

_WIDE_PX: Final = 780
_NARROW_PX: Final = 340


@dataclass(frozen=True)
class Picture:
    """Drawn twice, since a wide chart shrunk to fit a phone has labels too small to read."""

    description: str
    wide: Markup
    narrow: Markup


def picture_of(chart: alt.LayerChart) -> Picture:
    return Picture(str(chart.description), _svg(chart, _WIDE_PX), _svg(chart, _NARROW_PX))


def small_picture_of(chart: alt.LayerChart) -> Picture:
    """For half of a page, which is as wide as a phone."""
    svg = _svg(chart, _NARROW_PX)
    return Picture(str(chart.description), svg, svg)


def render(template: str, say: Phrases, **values: object) -> str:
    page = _templates().get_template(template).render(say=say, **values)
    return page.replace("<style>", f"<style>{font_face_for(page)}\n", 1)


def _svg(chart: alt.LayerChart, width: int) -> Markup:
    spec = chart.to_dict()
    spec.update(width=width, autosize={"type": "fit-x", "contains": "padding"})
    # Points that cannot be seen are there for tooltips, which a picture does not have.
    spec["layer"] = [layer for layer in spec["layer"] if layer["mark"].get("opacity") != 0]
    if width == _NARROW_PX:
        _fold_legends(spec)
    load_font()
    # Safe to embed: Vega escapes its text, and a report may run no script.
    return Markup(vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]))


def _fold_legends(spec: Spec) -> None:
    """A picture has no container by whose width a long legend could break its own rows."""
    for layer in spec["layer"]:
        for channel in layer.get("encoding", {}).values():
            legend = channel.get("legend") if isinstance(channel, dict) else None
            if legend and legend.get("orient") == "bottom":
                legend["columns"] = 2


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
