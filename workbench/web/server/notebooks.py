"""Mounts the notebooks as marimo apps, and serves marimo's own scripts and styles."""

import mimetypes
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from typing import Any, Final

import marimo as mo
import msgspec
from marimo._config import schema_utils
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

_FRONTEND_PATH: Final = "/static/frontend"
_FRONTEND_FOLDER: Final = Path(mo.__file__).with_name("_static")
_FOR_GOOD: Final = {"cache-control": "max-age=31536000, immutable"}  # they are named by their hash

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
        builder = mo.create_asgi_app(quiet=True, html_head=html_head, asset_url=_FRONTEND_PATH)
        for file in files:
            builder = builder.with_app(
                path=f"/{file.stem}", root=str(file), middleware=[self._kept]
            )
        self.app = builder.build()
        self.frontend = Route(_FRONTEND_PATH + "/{name:path}", _Frontend().serve)

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        """Each open page is a thread, which would keep the process alive after the server stops."""
        yield
        for app in self._mounted:
            await app.state.session_manager.shutdown()

    def _kept(self, app: ASGIApp) -> ASGIApp:
        self._mounted.append(app)
        return app


class _Frontend:
    """Serves marimo's files from memory, at one address for all the apps.

    A page asks for some 250 of them at once. Left to marimo, each app has its own copy for the
    browser to fetch, and every file is read on a thread and compressed again for every visitor.
    """

    def __init__(self) -> None:
        files = (path for path in _FRONTEND_FOLDER.rglob("*") if path.is_file())
        self._files = {path.relative_to(_FRONTEND_FOLDER).as_posix(): path for path in files}

    async def serve(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._files:
            return Response(status_code=404)
        media_type, _ = mimetypes.guess_type(name)
        headers = _FOR_GOOD if name.startswith("assets/") else None
        return Response(_content(self._files[name]), media_type=media_type, headers=headers)


@cache
def _content(path: Path) -> bytes:
    return path.read_bytes()
