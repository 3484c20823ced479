"""Templates to HTML. Everything is escaped, and nothing ever passes through Markdown."""

from base64 import b64encode
from typing import Any, Final

import altair as alt
import marimo as mo
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from pipelines.importers.files import limits
from pipelines.records import authority, observations, practice, units
from pipelines.records.adaptive import WeekChart
from workbench.charts.images import week_chart_png
from workbench.wording.history import access_text
from workbench.wording.languages import own_names
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text


def _with_line_breaks(text: str) -> Markup:
    """marimo may join the lines of its output, but leaves these entities alone."""
    return escape(text).replace("\n", Markup("&#10;"))


def _chart_url(chart: WeekChart) -> str:
    return f"data:image/png;base64,{b64encode(week_chart_png(chart)).decode()}"


_TEMPLATES: Final = Environment(
    loader=PackageLoader("workbench.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["lines"] = _with_line_breaks
_TEMPLATES.filters["sentence"] = lambda finding, say: say.finding(finding)
_TEMPLATES.globals.update(
    LANGUAGES=own_names(),
    LOADS=units.LOADS,
    WEEKDAYS=units.WEEKDAYS,
    PURPOSES=authority.PURPOSES,
    MARKS=observations.MARKS,
    ROLES=practice.ROLES,
    LIMITS=limits,
    chart_url=_chart_url,
    access_text=access_text,
    targets_text=targets_text,
)


def render(template: str, say: Phrases, /, **context: object) -> str:
    return _TEMPLATES.get_template(template).render(say=say, **context)


def chart_html(chart: alt.LayerChart) -> Markup:
    """A live chart, as wide as its place on the page."""
    fitted: Any = chart.properties(width="container")
    return Markup(mo.as_html(fitted).text)
