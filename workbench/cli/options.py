"""The arguments and options that several commands share."""

from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated

import typer

from pipelines.importers.options import DateOrder
from pipelines.records.units import Language, scaled
from workbench.cli.usage import Misused
from workbench.times import read_moment


def parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Misused("day", text=text) from None


def parse_moment(text: str) -> datetime:
    try:
        return read_moment(text)
    except ValueError:
        raise Misused("moment", text=text) from None


def parse_kilograms(text: str) -> int:
    try:
        return scaled(Decimal(text), 1_000)
    except (InvalidOperation, ArithmeticError, ValueError):
        raise Misused("weight", text=text) from None


HomePath = Annotated[
    Path | None,
    typer.Option("--home", envvar="COACHBENCH_HOME", metavar="DIR", help="The practice's folder."),
]
Lang = Annotated[
    Language | None,
    typer.Option("--lang", envvar="COACHBENCH_LANG", help="The language to answer in."),
]
By = Annotated[
    str | None,
    typer.Option("--by", metavar="NAME", help="Who is acting; by default, the system user."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Key = Annotated[str, typer.Argument(metavar="KEY", help="The customer's key.")]
OnlyCustomer = Annotated[
    str | None, typer.Option("--customer", metavar="KEY", help="Only this customer.")
]
RevisionId = Annotated[
    str, typer.Argument(metavar="REVISION", help="A revision's id, from `queue`.")
]
Reason = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why, for the record.")]
OptionalReason = Annotated[
    str | None, typer.Option("--reason", metavar="TEXT", help="Why, for the record.")
]
AsOf = Annotated[
    date | None,
    typer.Option("--as-of", parser=parse_day, metavar="DAY", help="Use the days up to this one."),
]
KnownAt = Annotated[
    datetime | None,
    typer.Option(
        "--known-at", parser=parse_moment, metavar="TIME", help="Drop all that was recorded later."
    ),
]
Port = Annotated[
    int, typer.Option("--port", min=0, max=65_535, help="The port; 0 picks a free one.")
]

LogFiles = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Tables, apps' exports, or zips of them.")
]
ReportPath = Annotated[
    Path | None,
    typer.Option("--report", metavar="OUT.html", help="Also write a report, with charts."),
]
DateOrderOption = Annotated[
    DateOrder | None,
    typer.Option("--date-order", help="The order of dates that could be read two ways."),
]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Show what would be done, and write nothing.")
]
Yes = Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")]
