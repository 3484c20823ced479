"""Serves a site until it is stopped, with its bridge kept running beside it."""

import gc
import ipaddress
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import uvicorn

from pipelines.history.practice import read_practice
from pipelines.records.findings import Refusal
from workbench.agenda.noon import standing_in_for_the_bridge
from workbench.cli.shell import Shell
from workbench.practice.staff import has_operator
from workbench.web.server.app import build_app
from workbench.web.site import Site


@contextmanager
def stopped_by_a_signal() -> Iterator[None]:
    """Ctrl+C and SIGTERM both leave the block quietly, ending its child processes on the way."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, previous)


def serve_site(shell: Shell, site: Site, host: str, port: int) -> None:
    app = build_app(site)
    # The libraries' objects are there for good, and walking them made every large read slower.
    gc.freeze()
    # No access log: a link's token is in its address.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, timeout_graceful_shutdown=2, server_header=False
    )
    with (
        _listening(host, port) as listener,
        site.bridge.kept_running(),
        standing_in_for_the_bridge(site.home),
    ):
        _announce(shell, site, listener)
        uvicorn.Server(config).run(sockets=[listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise Refusal("port_in_use", port=f"{host}:{port}", cause=error.strerror) from None


def _announce(shell: Shell, site: Site, listener: socket.socket) -> None:
    """One link on standard output, and all else on standard error."""
    host, port, *_ = listener.getsockname()
    address = ipaddress.ip_address(host)
    name = "localhost" if address.is_unspecified else f"[{host}]" if address.version == 6 else host
    root = site.public_url or f"http://{name}:{port}"
    if not address.is_loopback and not site.is_secure:
        shell.warn(shell.say("serve.not_encrypted"))
    if not site.bridge.has_token:
        shell.warn(shell.say("serve.no_token"))
    if site.demo:
        shell.warn(shell.say("demo.ready"))
        shell.print(f"{root}/enter?token={site.link_token}")
    elif has_operator(read_practice(site.home)):
        shell.warn(shell.say("serve.ready"))
        shell.print(f"{root}/")
    else:
        shell.warn(shell.say("serve.first_run"))
        shell.print(f"{root}/setup?token={site.link_token}")
