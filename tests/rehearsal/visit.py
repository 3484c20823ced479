"""Serves a home that `long --keep` has copied, with its clock where it stood. See `--help`."""

from datetime import UTC, datetime, time
from pathlib import Path

import typer

from pipelines.ledger.home import Home
from pipelines.records.units import KST
from tests.rehearsal.desk import NAME
from tests.support.builders import PASSWORD, d
from workbench.bridge_process import BridgeProcess
from workbench.cli.launching.serving import serve_site, stopped_by_a_signal
from workbench.cli.shell import Shell
from workbench.web.site import Site


def visit(out: Path, day: int, port: int = 0):
    """With no bridge, so what is sent from here stays waiting."""
    behind = datetime.now(UTC) - datetime.combine(d(day), time(14, 5), KST)
    home = Home(out / f"home-{day}", lambda: datetime.now(UTC) - behind)
    typer.echo(f"Log in as {NAME}, with the password “{PASSWORD}”.", err=True)
    with stopped_by_a_signal():
        site = Site(home, BridgeProcess(home, "ko", {}))
        serve_site(Shell(home.path, "ko"), site, "127.0.0.1", port)


if __name__ == "__main__":
    typer.run(visit)
