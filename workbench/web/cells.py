"""Mounts the notebooks and serves their cells. With `marimo.css`, `channel.js` and
`before-marimo.js`, this is all that leans on marimo's internals.

A marimo button cannot be trusted with an approval: its click reaches the button that the server
holds now, which after a change of card is another customer's. So the browser sends what it was
showing, as a `Command`, through a hidden text control.
"""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeVar, cast

import altair as alt
import marimo as mo
import msgspec
from marimo._config import schema_utils
from markupsafe import Markup
from starlette.types import ASGIApp

from workbench.web.fields import flattened
from workbench.web.head_start import HeadStart
from workbench.web.screen import Command, Screen

# marimo keeps only the latest value of a control, so a poll or a keystroke must not share one
# with a click. The script asks for each by its name.
CHANNELS: Final = ("click", "preview", "poll")

FRONTEND_PATH: Final = "/static/frontend"
FRONTEND_FOLDER: Final = Path(mo.__file__).with_name("_static")

S = TypeVar("S", bound=Screen)

# marimo reads its settings several times for each app and page, and each time has msgspec evaluate
# the annotations of every one of their classes again. That was a tenth of the server's work.
_fields_of_class: Final = cache(msgspec.structs.fields)
vars(schema_utils)["fields"] = lambda value: _fields_of_class(
    value if isinstance(value, type) else type(value)
)


class Notebooks:
    """The notebooks as one ASGI app, each under its file's name."""

    def __init__(self, files: Iterable[Path], html_head: str) -> None:
        self._mounted: list[Any] = []
        builder = mo.create_asgi_app(quiet=True, html_head=html_head, asset_url=FRONTEND_PATH)
        for file in files:
            builder = builder.with_app(
                path=f"/{file.stem}", root=str(file), middleware=[self._kept]
            )
        self.app = builder.build()

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        """Each open page is a thread, which would keep the process alive after the server stops."""
        yield
        for app in self._mounted:
            await app.state.session_manager.shutdown()

    def _kept(self, app: ASGIApp) -> ASGIApp:
        self._mounted.append(app)
        return app


def opened(screen: type[S]) -> S:
    query = {
        name: value for name, value in mo.query_params().to_dict().items() if isinstance(value, str)
    }
    head_start: HeadStart = _handed_on("head_start")
    return head_start.opened(screen, _handed_on("visit"), query)


def channels(screen: S, redraw: Callable[[S], None]) -> mo.ui.array:
    """Assign the result to a name in the cell, or marimo will never call it."""

    def receive(message: str) -> None:
        try:
            command = msgspec.json.decode(message, type=Command)
        except msgspec.DecodeError:
            return
        if screen.handle(_handed_on("visit"), command):
            redraw(screen)

    return mo.ui.array([mo.ui.text(debounce=False, on_change=receive) for _ in CHANNELS])


def hidden(controls: mo.ui.array) -> mo.Html:
    inputs = (
        f'<div data-channel="{name}">{each.text}</div>'
        for name, each in zip(CHANNELS, controls, strict=True)
    )
    return mo.Html(f"<div hidden>{''.join(inputs)}</div>")


def chart_html(chart: alt.LayerChart) -> Markup:
    fitted: Any = chart.properties(width="container")
    return markup(mo.as_html(fitted))


def brushable(
    name: str, chart: alt.LayerChart | None, screen: S, redraw: Callable[[S], None]
) -> mo.Html:
    """Its brush reaches the screen as the command `brush`. Assign the result to a name."""
    if chart is None:
        return mo.Html("")

    def receive(_: object) -> None:
        ranges = flattened(control.selections.get("brush", {}))
        if screen.handle(_handed_on("visit"), Command(do="brush", id=name, fields=ranges)):
            redraw(screen)

    fitted: Any = chart.properties(width="container")
    control: Any = mo.ui.altair_chart(
        fitted, chart_selection=False, legend_selection=False, on_change=receive
    )
    return cast(mo.Html, control)


def markup(element: mo.Html) -> Markup:
    return Markup(element.text)


def _handed_on(name: str) -> Any:
    """What our middleware noted on the request that is being served, such as who made it."""
    request = mo.app_meta().request
    if request is None or name not in request.meta:
        raise RuntimeError("Open this app with `coachbench serve`, which puts a login before it.")
    return request.meta[name]
