"""The pieces that printed results are made of. It loads no Polars."""

from collections.abc import Iterable, Sequence

from pipelines.history.customer import Damaged
from workbench.cli.shell import Shell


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


def warn_of_damage(shell: Shell, damaged: Iterable[Damaged]) -> None:
    for each in damaged:
        shell.warn(f"{each.key}: {shell.say.refusal(each.damage)}")
