"""The `coachbench-bridge` command."""

import asyncio
from typing import Annotated

import typer

from pipelines.records.findings import Refusal
from workbench.cli.options import By, HomePath, Lang, Port
from workbench.cli.shell import Commands, Shell, shell_of

app = typer.Typer(cls=Commands, no_args_is_help=True, pretty_exceptions_enable=False)


@app.callback()
def coachbench_bridge(
    ctx: typer.Context, home: HomePath = None, lang: Lang = None, by: By = None
) -> None:
    """Delivers approved revisions to Telegram. The token comes from COACHBENCH_TELEGRAM_TOKEN."""
    ctx.obj = Shell(home, lang, by)


@app.command()
def run(
    ctx: typer.Context,
    once: Annotated[bool, typer.Option("--once", help="Empty the outbox and exit.")] = False,
    recover_only: Annotated[
        bool,
        typer.Option("--recover-only", help="Settle what the last bridge left, and send nothing."),
    ] = False,
) -> None:
    """Run the bridge. One runs for a home at a time."""
    from bridge import service

    asyncio.run(service.run(shell_of(ctx), once=once, recover_only=recover_only))


@app.command()
def check(
    ctx: typer.Context,
    chat: Annotated[int, typer.Option(metavar="ID", help="Your own chat with the bot.")],
    by: By = None,
) -> None:
    """Check the token, and record the test message that the delivery feature needs."""
    from bridge import service

    shell = shell_of(ctx)
    asyncio.run(service.check(shell, chat, shell.actor(by)))


@app.command()
def sandbox(
    ctx: typer.Context,
    port: Port = 0,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print only the address.")] = False,
) -> None:
    """Serve a stand-in for Telegram on this machine, with a chat page. It prints its address."""
    from bridge.sandbox import serve

    shell = shell_of(ctx)
    if not quiet:
        shell.warn(shell.say("bridge.sandbox_ready"))
    try:
        serve(port, announce=typer.echo)
    except OSError as error:
        raise Refusal("port_in_use", port=str(port), cause=error.strerror) from None


def main() -> None:
    app()
