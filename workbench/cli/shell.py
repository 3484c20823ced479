"""A command's surroundings: its home, its language, who is acting, and where output goes.

Results go to standard output, and everything else to standard error. Text is never read as markup.
"""

import getpass
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Final, TypeVar

import msgspec
import typer
from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text
from typer.core import TyperGroup

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.units import Language
from workbench.cli.usage import usage_in
from workbench.inputs import one_line
from workbench.practice.access_log import record_access
from workbench.practice.settings import default_home_path, default_language, read_settings
from workbench.wording.phrases import Phrases

T = TypeVar("T")

_CONTROL: Final = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_COMMAND: Final = "coachbench.command"
_PIPED_WIDTH: Final = 160


@dataclass(frozen=True)
class Shell:
    """It notes each customer whom it hands out, and writes them to the access log at the end."""

    named_home: Path | None
    named_language: Language | None
    named_actor: str | None = None
    _touched: list[str | None] = field(default_factory=list)

    @property
    def home_path(self) -> Path:
        return (self.named_home or default_home_path()).expanduser().absolute()

    @cached_property
    def home(self) -> Home:
        home = Home.open(self.home_path)
        read_settings(home.path)  # so that a slip in them is reported, and not just ignored
        return home

    @cached_property
    def say(self) -> Phrases:
        return Phrases(self.named_language or default_language(self.home_path))

    def actor(self, by: str | None) -> str:
        return one_line(by or self.named_actor or getpass.getuser(), "by")

    def customer(self, key: str) -> Ledgers:
        return self.note_access(self.home.customer(key))

    def everyone(self) -> list[Ledgers]:
        self.note_everyone()
        return self.home.customers()

    def owner_of(self, revision_id: str) -> Ledgers:
        return self.note_access(self.home.owner_of(revision_id))

    def note_access(self, ledgers: Ledgers) -> Ledgers:
        self._touched.append(ledgers.id)
        return ledgers

    def note_everyone(self) -> None:
        self._touched.append(None)

    def log_access(self, ctx: typer.Context) -> None:
        """For a command that has succeeded: a refusal has shown nothing, and writes nothing."""
        action = " ".join(["coachbench", *ctx.command_path.split()[1:]])
        for customer in dict.fromkeys(self._touched):
            record_access(self.home, self.actor(ctx.params.get("by")), "", action, customer)

    def confirm(self, question: str) -> None:
        """Refuses unless somebody at a terminal says yes."""
        if not sys.stdin.isatty():
            raise Refusal("confirmation_needed", question=question)
        if not typer.confirm(question, err=True):
            raise Refusal("not_confirmed")

    def ask_secret(self, label: str, *, twice: bool) -> str:
        answer = typer.prompt(self.say(label), hide_input=True, confirmation_prompt=twice, err=True)
        return str(answer)

    def print(self, text: str = "", style: str = "") -> None:
        _console().print(_plain(text, style), soft_wrap=True)

    def tell(self, name: str, /, **params: object) -> None:
        """Prints a phrase."""
        self.print(self.say(name, **params))

    def done(self, name: str, /, *, changed: bool, **params: object) -> None:
        """Says the phrase or, after a repeat, that nothing has changed."""
        self.tell(name if changed else "cli.nothing_changed", **params)

    def warn(self, text: str) -> None:
        _console(stderr=True).print(_plain(text), soft_wrap=True)

    def json(self, value: object) -> None:
        typer.echo(msgspec.json.encode(value))

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[str]], align: str = "") -> None:
        """`align` has a character for each column: `>` for numbers, `=` for what must not wrap."""
        table = Table(
            box=box.SIMPLE_HEAD, show_header=any(headers), show_edge=False, pad_edge=False
        )
        for header, way in zip(headers, align.ljust(len(headers)), strict=True):
            justify: Any = "right" if way == ">" else "left"
            table.add_column(_plain(header), justify=justify, no_wrap=way == "=", overflow="fold")
        for row in rows:
            table.add_row(*map(_plain, row))
        _console().print(table)

    def progress(self, items: Sequence[T], name: str) -> Iterable[T]:
        """The items, counted by a bar under the phrase `name` if there is a terminal."""
        console = _console(stderr=True)
        if not console.is_terminal:
            return items
        return track(items, self.say(name), console=console, transient=True)

    def reading(self, shards: Sequence[T]) -> Iterable[T]:
        """The progress of reading everyone's ledgers."""
        return self.progress(shards, "shards.reading")


class Commands(TyperGroup):
    """An expected failure is a sentence and exit status 1, with no traceback."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with usage_in(partial(_phrases_for, ctx)):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> None:
        try:
            with usage_in(partial(_phrases_for, ctx)):
                super().invoke(ctx)
            if command := ctx.meta.get(_COMMAND):
                shell_of(ctx).log_access(command)
        except Refusal as refusal:
            _refuse(ctx.obj, refusal)
        except OSError as error:
            if error.filename is None:
                raise
            _refuse(
                ctx.obj, Refusal("system_error", path=str(error.filename), cause=error.strerror)
            )


def shell_of(ctx: typer.Context) -> Shell:
    """It also notes which command is running, for the access log to name."""
    ctx.meta.setdefault(_COMMAND, ctx)
    shell: Shell = ctx.obj
    return shell


def _phrases_for(ctx: typer.Context) -> Phrases:
    """From the options read so far, since bad usage can come before there is a shell."""
    home = ctx.params.get("home")
    return Shell(Path(home) if home else None, ctx.params.get("lang")).say


def _refuse(shell: Shell, refusal: Refusal) -> None:
    shell.warn(shell.say.refusal(refusal))
    raise typer.Exit(1)


def _console(*, stderr: bool = False) -> Console:
    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, width=None if is_terminal else _PIPED_WIDTH)


def _plain(text: str, style: str = "") -> Text:
    return Text(_CONTROL.sub(" ", text), style)
