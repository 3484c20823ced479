"""What the cells of the apps' notebooks call, to join a screen to its browser.

A marimo button cannot be trusted with an approval: its click reaches the button that the server
holds now, which after a change of card is another customer's. So the browser sends what it was
showing, as a `Command`, through a hidden text control.
"""

from collections.abc import Callable
from typing import Any, Concatenate, Final, ParamSpec, TypeVar, cast

import altair as alt
import marimo as mo
import msgspec

from workbench.web.apps.navigation import bar_html
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Command, Screen
from workbench.web.server.head_start import HeadStart

# marimo keeps only the latest value of a control, so a poll or a keystroke must not share one
# with a click. `static/channel.js` asks for each by its name.
_CHANNELS: Final = ("click", "preview", "poll")

P = ParamSpec("P")
S = TypeVar("S", bound=Screen)


def connected(kind: type[S]) -> tuple[Callable[[], S], mo.ui.array]:
    """Opens the screen. Returns its state and the controls through which commands reach it.

    The cell must give both a name, or marimo ignores them. Every cell that calls the state is
    drawn again after a command, but the cell that made the controls is not, so they last.
    """
    screen = opened(kind)
    get_screen, redraw = mo.state(screen)
    return get_screen, channels(screen, redraw)


def opened(kind: type[S]) -> S:
    """The screen for the request that is being served."""
    parameters = mo.query_params().to_dict()
    query = {name: value for name, value in parameters.items() if isinstance(value, str)}
    head_start: HeadStart = _handed_on("head_start")
    return head_start.opened(kind, _handed_on("visit"), query)


def channels(screen: S, redraw: Callable[[S], None]) -> mo.ui.array:
    def receive(message: str) -> None:
        try:
            command = msgspec.json.decode(message, type=Command)
        except msgspec.DecodeError:
            return
        _pass_on(command, screen, redraw)

    return mo.ui.array([mo.ui.text(debounce=False, on_change=receive) for _ in _CHANNELS])


def hidden(controls: mo.ui.array) -> mo.Html:
    inputs = (
        f'<div data-channel="{name}">{each.text}</div>'
        for name, each in zip(_CHANNELS, controls, strict=True)
    )
    return mo.Html(f"<div hidden>{''.join(inputs)}</div>")


def shown(
    screen: S, part: Callable[Concatenate[S, P], str], *args: P.args, **kwargs: P.kwargs
) -> mo.Html:
    """One part of the page. Left to marimo, a fault would be a blank, and its text in the log."""
    try:
        return mo.Html(part(screen, *args, **kwargs))
    except Exception as error:
        screen.log_fault(error)
        return mo.Html(screen.draw("broken.html"))


def bar(screen: Screen) -> mo.Html:
    return shown(screen, bar_html)


def brushable(
    name: str, chart: alt.LayerChart | None, screen: S, redraw: Callable[[S], None]
) -> mo.Html:
    """A chart whose brush reaches the screen as the command `brush`. The cell must name it."""
    if chart is None:
        return mo.Html("")

    def receive(_: object) -> None:
        ranges = flattened(control.selections.get("brush", {}))
        _pass_on(Command(do="brush", id=name, fields=ranges), screen, redraw)

    fitted: Any = chart.properties(width="container")
    control: Any = mo.ui.altair_chart(
        fitted, chart_selection=False, legend_selection=False, on_change=receive
    )
    return cast(mo.Html, control)


def _pass_on(command: Command, screen: S, redraw: Callable[[S], None]) -> None:
    if screen.handle(_handed_on("visit"), command):
        redraw(screen)


def _handed_on(name: str) -> Any:
    """What our middleware noted on the request that is being served, such as who made it."""
    request = mo.app_meta().request
    if request is None or name not in request.meta:
        raise RuntimeError("Open this app with `coachbench serve`, which puts a login before it.")
    return request.meta[name]
