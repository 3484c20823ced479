"""The content security policy, and the other headers that keep health data on its own page."""

import re
from base64 import b64encode
from hashlib import sha256
from typing import Final

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY: Final = (
    "default-src 'self'; script-src 'self'{hashes}; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; frame-src 'none'; object-src 'none'; "
    "frame-ancestors 'none'; form-action 'self'"
)
_INLINE_SCRIPT: Final = re.compile(rb"<script(?![^>]*\bsrc=)[^>]*>(.*?)</script>", re.DOTALL)


class SecurityHeaders:
    """A page is held back until it is whole, to allow just its own inline scripts by their hashes.

    Those are marimo's, which it cannot start without. No user's text is in a page as it is served.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["x-content-type-options"] = "nosniff"
                headers["referrer-policy"] = "same-origin"
                headers["content-security-policy"] = _POLICY.format(hashes="")
                if headers.get("content-type", "").startswith("text/html"):
                    held.append(message)
                    return
            if not held:
                await send(message)
                return
            held.append(message)
            if not message.get("more_body"):
                await _send_page(held, send)

        await self._app(scope, receive, send_with_headers)


async def _send_page(messages: list[Message], send: Send) -> None:
    page = b"".join(message.get("body", b"") for message in messages)
    digests = (
        b64encode(sha256(script).digest()).decode() for script in _INLINE_SCRIPT.findall(page)
    )
    headers = MutableHeaders(scope=messages[0])
    headers["content-security-policy"] = _POLICY.format(
        hashes="".join(f" 'sha256-{each}'" for each in digests)
    )
    headers["cache-control"] = "no-store"
    for message in messages:
        await send(message)
