"""Commands that start the apps, the demo, or a coach's own notebook."""

import re
from pathlib import Path
from typing import Annotated

import typer

from workbench.cli.options import Port
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused

app = typer.Typer()


def _root_url(text: str) -> str:
    root = text.lower().rstrip("/")
    if not re.fullmatch(r"https?://[a-z0-9.:\[\]-]+", root):
        raise Misused("root_url")
    return root


@app.command()
def demo(
    ctx: typer.Context,
    customers: Annotated[
        int, typer.Option(min=1, max=100_000, metavar="N", help="How many to simulate.")
    ] = 12,
    serve: Annotated[bool, typer.Option(help="Start the apps, the bridge and the sandbox.")] = True,
    port: Port = 0,
) -> None:
    """Build a demo practice of simulated customers, and print a link that opens it."""
    from workbench.cli.launching.demo import run_demo

    run_demo(shell_of(ctx), customers, port if serve else None)


@app.command()
def serve(
    ctx: typer.Context,
    port: Port = 8740,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    public_url: Annotated[
        str | None,
        typer.Option(
            parser=_root_url, metavar="URL", help="Where people reach it, if not on this machine."
        ),
    ] = None,
) -> None:
    """Serve the apps behind a login, and keep the bridge running if there is a token."""
    from pipelines.ledger.home import Home
    from workbench.bridge_process import BridgeProcess
    from workbench.cli.launching.serving import serve_site, stopped_by_a_signal
    from workbench.practice.settings import create_home
    from workbench.web.site import Site

    shell = shell_of(ctx)
    if not Home.is_at(shell.home_path):
        shell.warn(shell.say("serve.home_made", path=create_home(shell.home_path).path))
    site = Site(shell.home, BridgeProcess(shell.home, shell.say.language), public_url=public_url)
    with stopped_by_a_signal():
        serve_site(shell, site, host, port)


@app.command()
def notebook(
    ctx: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(metavar="[FILE]", help="If it does not exist, it starts as the starter."),
    ] = Path("coachbench_notebook.py"),
    port: Port = 0,
    browser: Annotated[bool, typer.Option(help="Open it in a browser.")] = True,
) -> None:
    """Open a notebook of your own in `marimo edit`, on this home's data."""
    from workbench.cli.launching.notebook import edit_notebook

    raise typer.Exit(edit_notebook(shell_of(ctx), file, port, browser=browser))
