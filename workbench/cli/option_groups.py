"""Options that several commands share, declared once. Typer has no such thing of its own."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

import typer

from pipelines.ledger.home import Home
from workbench.cli.options import AsJson, By, OptionalReason, RevisionId
from workbench.cli.shell import Shell, shell_of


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
