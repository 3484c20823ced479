"""Serves a sandbox on 127.0.0.1, and stops promptly whatever its clients are waiting for."""

import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn
from msgspec import Struct
from starlette.requests import Request
from uvicorn.protocols.http.h11_impl import H11Protocol

from bridge.sandbox.app import build_app
from bridge.sandbox.world.state import Sandbox

LOOPBACK = "127.0.0.1"


class RunningSandbox(Struct, frozen=True):
    """`url` is the root, without a trailing slash: a client's base URL is `f"{url}/bot"`."""

    url: str
    sandbox: Sandbox


@contextmanager
def running(sandbox: Sandbox | None = None, port: int = 0) -> Iterator[RunningSandbox]:
    """Serve in a thread while the block runs. Port 0 picks a free one; a busy one is an OSError."""
    sandbox = sandbox or Sandbox()
    server = _Server(sandbox)
    with socket.create_server((LOOPBACK, port), backlog=1024) as listener:
        # Without this, each answer on a reused connection waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            _wait_until_started(server, thread)
            yield RunningSandbox(url, sandbox)
        finally:
            server.should_exit = True
            thread.join()


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGINT or SIGTERM, then return. `announce` gets the URL once it answers."""
    with suppress(KeyboardInterrupt), _interrupted_by_signals(), running(port=port) as served:
        announce(served.url)
        while True:
            time.sleep(1)


class _Server(uvicorn.Server):
    """Adds the one thing that faults need beyond ASGI: closing a connection with no answer."""

    def __init__(self, sandbox: Sandbox) -> None:
        config = uvicorn.Config(
            build_app(sandbox, self.hang_up),
            access_log=False,  # The token is in the path.
            log_config=None,
            lifespan="off",
            http=H11Protocol,
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
            # A connection closed just as a client reuses it would be a fault that nobody ordered.
            timeout_keep_alive=60,
        )
        super().__init__(config)

    def hang_up(self, request: Request) -> None:
        for connection in list(self.server_state.connections):
            if isinstance(connection, H11Protocol) and connection.client == request.client:
                connection.transport.abort()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for open requests, and a stall lasts as long as its connection.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _wait_until_started(server: _Server, thread: threading.Thread) -> None:
    while not server.started:
        if not thread.is_alive():
            raise RuntimeError("the sandbox's server stopped while starting")
        time.sleep(0.005)


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    # SIGINT is set too, because a shell starts a background job with it ignored.
    previous = {
        number: signal.signal(number, signal.default_int_handler)
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
