"""Keeps other web sites and oversized bodies away from a server that has no login."""

import re

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from bridge.sandbox.api.exchange import failure, is_upload

# Room for the longest text that Telegram reads, at three characters for each escaped byte.
MAX_BODY_BYTES = 128 * 1024
# Room for the largest file that a bot may download, and a little more to be refused by it.
MAX_UPLOAD_BYTES = 21 * 1024 * 1024

# Any other name may be a site that pointed its own DNS record at loopback.
_LOOPBACK_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        answer = _refuse_strangers(request) or _refuse_large_bodies(request) or self._app
        await answer(scope, receive, send)


def _refuse_strangers(request: Request) -> Response | None:
    host = request.headers.get("host", "")
    if not _LOOPBACK_HOST.fullmatch(host):
        return failure(403, "Host must be 127.0.0.1 or localhost")
    if request.headers.get("origin") not in (None, f"http://{host}"):
        return failure(403, "Origin must be the sandbox itself")
    # An image tag on another site sends no Origin, and the Bot API acts on a GET.
    from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    if from_elsewhere and request.url.path != "/":
        return failure(403, "other sites may link only to the chat page")
    return None


def _refuse_large_bodies(request: Request) -> Response | None:
    if "transfer-encoding" in request.headers:
        return failure(411, "a body needs a Content-Length")
    limit = MAX_UPLOAD_BYTES if is_upload(request) else MAX_BODY_BYTES
    if int(request.headers.get("content-length", 0)) > limit:
        return failure(413, f"a body may hold at most {limit} bytes")
    return None
