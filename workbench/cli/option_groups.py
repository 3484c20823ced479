"""Options that several commands share, declared once. Typer has no such thing of its own."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Annotated, Any, Final

import typer

from pipelines.importers.options import (
    EARLIEST_YEAR,
    LATEST_YEAR,
    TALLEST_CM,
    IntakeDay,
    IntakeRows,
    WeightUnit,
)
from pipelines.ledger.home import Home
from workbench.cli.options import AsJson, By, DateOrderOption, OptionalReason, RevisionId
from workbench.cli.shell import Shell, shell_of

COLUMN_FIELDS: Final = (
    "customer, day, time, weight, kcal, protein, carbs, fat, body_fat, muscle, waist, ignore"
)


class OptionGroup:
    """A dataclass whose fields are written as a command's parameters would be."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the fields of each `OptionGroup` parameter, and hands the command the group."""
    signature = inspect.signature(command)
    groups: dict[str, type[OptionGroup]] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in signature.parameters.values():
        kind = parameter.annotation
        if isinstance(kind, type) and issubclass(kind, OptionGroup):
            groups[parameter.name] = kind
            parameters += inspect.signature(kind).parameters.values()
        else:
            parameters.append(parameter)

    @wraps(command)
    def run(**values: Any) -> None:
        for name, kind in groups.items():
            fields = inspect.signature(kind).parameters
            values[name] = kind(**{field: values.pop(field) for field in fields})
        command(**values)

    # By keyword, so that a group's options may stand before a required argument.
    flat = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters]
    vars(run)["__signature__"] = signature.replace(parameters=flat)
    run.__annotations__ = {each.name: each.annotation for each in flat}
    return run


@dataclass(frozen=True)
class OnRevision(OptionGroup):
    """What every command that acts on a revision is given."""

    ctx: typer.Context
    revision: RevisionId
    reason: OptionalReason = None
    as_json: AsJson = False
    by: By = None

    @property
    def shell(self) -> Shell:
        return shell_of(self.ctx)

    @property
    def home(self) -> Home:
        return self.shell.home

    @property
    def actor(self) -> str:
        return self.shell.actor(self.by)

    @cached_property
    def id(self) -> str:
        """The revision's, once its customer has been noted for the access log."""
        self.shell.owner_of(self.revision)
        return self.revision


@dataclass(frozen=True)
class LogOptions(OptionGroup):
    """What a user can say about log files that they do not say themselves."""

    weight_unit: Annotated[
        WeightUnit | None, typer.Option(help="The unit of weights that state none.")
    ] = None
    date_order: DateOrderOption = None
    year: Annotated[
        int | None,
        typer.Option(
            "--year",
            metavar="YEAR",
            min=EARLIEST_YEAR,
            max=LATEST_YEAR,
            help="The year of dates that have none.",
        ),
    ] = None
    intake_day: Annotated[
        IntakeDay, typer.Option(help="`before`: a row's intake is the previous day's.")
    ] = "same"
    intake_rows: Annotated[
        IntakeRows | None, typer.Option(help="A day's several intakes are meals, or corrections.")
    ] = None
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADER", help=f"What a column holds: {COLUMN_FIELDS}."),
    ] = None
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one sheet of a workbook to read.")
    ] = None
    height: Annotated[
        list[int] | None,
        typer.Option(
            metavar="CM", min=1, max=TALLEST_CM, help="Whose rows to take from a family's scale."
        ),
    ] = None
