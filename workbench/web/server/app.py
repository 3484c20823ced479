"""The whole site as one ASGI app: the doors, the static files and the mounted notebooks."""

from pathlib import Path
from typing import Final

from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from workbench.practice.settings import read_settings
from workbench.shipped import notebooks_folder
from workbench.web.apps.navigation import SCREENS
from workbench.web.server.doors import Doors
from workbench.web.server.downloads import download_routes
from workbench.web.server.guard import Guard
from workbench.web.server.head_start import HeadStart
from workbench.web.server.headers import SecurityHeaders
from workbench.web.server.notebooks import Notebooks
from workbench.web.site import Site
from workbench.web.uploads import UPLOAD_PATH, receive_upload

_STATIC: Final = Path(__file__).parents[1] / "static"
_STYLESHEETS: Final = (
    "marimo",
    "base",
    "layout",
    "review",
    "meals",
    "opinions",
    "coach",
    "uploads",
)
_HEAD: Final = "".join(
    [
        *(f'<link rel="stylesheet" href="/static/{name}.css">' for name in _STYLESHEETS),
        '<link rel="icon" href="/static/icon.svg">',
        '<script src="/static/before-marimo.js"></script>',
        '<script type="module" src="/static/app.js"></script>',
    ]
)


def build_app(site: Site) -> ASGIApp:
    notebooks = Notebooks((notebooks_folder() / f"{each.app}.py" for each in SCREENS), _HEAD)
    routes = [
        *Doors().routes(),
        *download_routes(),
        Route(UPLOAD_PATH, receive_upload, methods=["POST"]),
        Route("/favicon.ico", lambda _: RedirectResponse("/static/icon.svg")),
        notebooks.frontend,
        Mount("/static", StaticFiles(directory=_STATIC)),
        Mount("/", notebooks.app),
    ]
    app = HeadStart(Starlette(routes=routes, lifespan=notebooks.lifespan), SCREENS)
    return SecurityHeaders(Guard(app, site, read_settings(site.home.path).language))
