"""Serves marimo's scripts and styles from memory, at one address for all the apps.

A page asks for some 250 of them at once. Left to marimo, each app has its own copy for the browser
to fetch, and every file is read on a thread and compressed again for every visitor.
"""

import mimetypes
from functools import cache
from pathlib import Path
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

_FOR_GOOD: Final = {"cache-control": "max-age=31536000, immutable"}  # they are named by their hash


class Frontend:
    def __init__(self, folder: Path) -> None:
        files = (path for path in folder.rglob("*") if path.is_file())
        self._files = {path.relative_to(folder).as_posix(): path for path in files}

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
