"""The whole site as one ASGI app: the doors, the static files and the mounted notebooks."""

from pathlib import Path
from typing import Final

from starlette.applications import Starlette
from starlette.responses import RedirectResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from workbench.notebooks import notebooks_folder
from workbench.practice.settings import read_settings
from workbench.web.cells import FRONTEND_FOLDER, FRONTEND_PATH, Notebooks
from workbench.web.cohort.screen import CohortScreen
from workbench.web.customers.screen import CustomersScreen
from workbench.web.deliveries.screen import DeliveriesScreen
from workbench.web.doors import Doors
from workbench.web.downloads import download_routes
from workbench.web.frontend import Frontend
from workbench.web.guard import Guard
from workbench.web.head_start import HeadStart
from workbench.web.headers import SecurityHeaders
from workbench.web.practice.screen import PracticeScreen
from workbench.web.review.screen import ReviewScreen
from workbench.web.site import Site
from workbench.web.trends.screen import TrendsScreen
from workbench.web.uploads import UPLOAD_PATH, receive_upload
from workbench.web.what_if.screen import WhatIfScreen

_SCREENS: Final = (
    ReviewScreen,
    CustomersScreen,
    DeliveriesScreen,
    TrendsScreen,
    CohortScreen,
    WhatIfScreen,
    PracticeScreen,
)
_HERE: Final = Path(__file__).parent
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
    notebooks = Notebooks((notebooks_folder() / f"{each.app}.py" for each in _SCREENS), _HEAD)
    routes = [
        *Doors().routes(),
        *download_routes(),
        Route(UPLOAD_PATH, receive_upload, methods=["POST"]),
        Route("/favicon.ico", lambda _: RedirectResponse("/static/icon.svg")),
        Route(FRONTEND_PATH + "/{name:path}", Frontend(FRONTEND_FOLDER).serve),
        Mount("/static", StaticFiles(directory=_HERE / "static")),
        Mount("/", notebooks.app),
    ]
    app = HeadStart(Starlette(routes=routes, lifespan=notebooks.lifespan), _SCREENS)
    return SecurityHeaders(Guard(app, site, read_settings(site.home.path).language))
