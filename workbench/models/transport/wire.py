"""What lies under the vendors' clients, and sees each request as it is about to leave.

The clients take headers from the environment, and would read a reply of any length. So the headers
are written anew here, and the reply is read here, up to a limit.
"""

import ssl
from contextlib import aclosing
from functools import cache
from typing import Final

import httpx2

from workbench.models.failures import ModelFailure
from workbench.models.transport.endpoints import Endpoint, is_prohibited

MAX_BODY_BYTES: Final = 1_000_000
_ANTHROPIC_VERSION: Final = "2023-06-01"


def http_client(endpoint: Endpoint, key: str | None) -> httpx2.AsyncClient:
    return httpx2.AsyncClient(
        transport=_Wire(endpoint, key), follow_redirects=False, trust_env=False
    )


@cache
def _tls() -> ssl.SSLContext:
    """Made once, since reading the certificates costs more than all the rest of a call."""
    return httpx2.create_ssl_context(trust_env=False)


class _Wire(httpx2.AsyncHTTPTransport):
    def __init__(self, endpoint: Endpoint, key: str | None) -> None:
        super().__init__(verify=_tls(), trust_env=False)
        self._endpoint = endpoint
        self._key = key

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        self._require_as_configured(request.url)
        own = httpx2.Request(
            request.method,
            request.url,
            headers=self._headers(),
            content=await request.aread(),
            extensions=request.extensions,
        )
        async with aclosing(await super().handle_async_request(own)) as response:
            # An error's body may quote the prompt or the key, and its status says enough.
            body = await _bounded(response) if response.is_success else b""
        return httpx2.Response(response.status_code, content=body)

    def _require_as_configured(self, url: httpx2.URL) -> None:
        if is_prohibited(host=url.host):
            raise ModelFailure("model_prohibited")
        configured = httpx2.URL(self._endpoint.base_url)
        if (url.scheme, url.netloc) != (configured.scheme, configured.netloc):
            raise ModelFailure("model_host_unlisted", allowed=self._endpoint.base_url)

    def _headers(self) -> dict[str, str]:
        headers = {
            "Accept": "application/json",
            "Accept-Encoding": "identity",  # a few compressed bytes could pass for a small reply
            "Content-Type": "application/json",
            "User-Agent": "coachbench",
        }
        if self._key is None:
            return headers
        if self._endpoint.api == "messages":
            return headers | {"X-Api-Key": self._key, "Anthropic-Version": _ANTHROPIC_VERSION}
        return headers | {"Authorization": f"Bearer {self._key}"}


async def _bounded(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise ModelFailure("model_reply_too_large", limit=MAX_BODY_BYTES)
    return bytes(body)
