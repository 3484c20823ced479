"""The pieces that printed results are made of. It loads no Polars."""

from collections.abc import Iterable, Sequence
from typing import Final

from rich.console import Console
from rich.text import Text

from pipelines.history.customer import Damaged
from workbench.cli.shell import Shell
from workbench.reports.parts import Figure, Table

_COLUMNS: Final = 80


def column_headers(shell: Shell, *names: str) -> list[str]:
    return [shell.say(f"column.{name}") for name in names]


def print_section(shell: Shell, title: str, lines: Sequence[str], bullet: str = "- ") -> None:
    """Under a bold title, or not at all if there are no lines."""
    if lines:
        shell.print(f"\n{title}", style="bold")
        shell.print("\n".join(bullet + line for line in lines))


def print_rows(shell: Shell, title: str, rows: Sequence[Sequence[str]]) -> None:
    """A table with a bold title and no headers, or nothing if there are no rows."""
    if rows:
        shell.print(f"\n{title}", style="bold")
        shell.table([""] * len(rows[0]), rows)


def print_table(shell: Shell, table: Table) -> None:
    """A header's last word goes on a line of its own, which keeps the columns narrow."""
    headers = ["\n".join(header.rsplit(" ", 1)) for header in table.headers]
    shell.table(headers, table.rows, align=" ".ljust(len(headers), ">"))


def print_lines(shell: Shell, sentences: list[str], *, after_blank: bool = True) -> None:
    """Each sentence is wrapped, and begins a line."""
    if sentences and after_blank:
        shell.print()
    for sentence in sentences:
        for line in Text(sentence).wrap(Console(), _COLUMNS):  # Hangul takes two columns
            shell.print(line.plain.rstrip())


def print_figures(shell: Shell, figures: Iterable[Figure]) -> None:
    shell.table(["", "", ""], [(each.label, each.value, each.note) for each in figures])


def warn_of_damage(shell: Shell, damaged: Iterable[Damaged]) -> None:
    for each in damaged:
        shell.warn(f"{each.key}: {shell.say.refusal(each.damage)}")
