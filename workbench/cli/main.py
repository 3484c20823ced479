"""The entry point of `coachbench`, which puts the commands together in the order of its help."""

import gc
import io
import sys
from importlib.metadata import version
from typing import Annotated, Final

import typer

from workbench.cli.commands import (
    analyze,
    care,
    catalog,
    coach,
    customer,
    days,
    deliveries,
    evaluate,
    imports,
    launch,
    meals,
    models,
    opinions,
    practice,
    proposals,
    review,
    review_topic,
    staff,
)
from workbench.cli.options import By, HomePath, Lang
from workbench.cli.shell import Commands, Shell

_OBJECTS_BETWEEN_COLLECTIONS: Final = 50_000  # a command makes many, and hardly a cycle

app = typer.Typer(cls=Commands, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"coachbench {version('coachbench')}")
        raise typer.Exit


@app.callback()
def coachbench(
    ctx: typer.Context,
    home: HomePath = None,
    lang: Lang = None,
    by: By = None,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Trends, plans and their review, for a nutrition coaching practice. Try `coachbench demo`."""
    ctx.obj = Shell(home, lang, by)


for _subject in (
    launch,
    analyze,
    evaluate,
    practice,
    catalog,
    staff,
    review_topic,
    customer,
    imports,
    days,
    proposals,
    review,
    opinions,
    meals,
    deliveries,
    coach,
    care,
    models,
):
    app.add_typer(_subject.app)


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A name that the output's encoding lacks must not make a recorded change look like a failure.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app()
