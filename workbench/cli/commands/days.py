"""Commands on customers' days: look, correct and mark."""

from datetime import date
from typing import Annotated, Final

import typer

from pipelines.records.observations import MARKS, Mark, Marked
from workbench.cli.options import (
    AsJson,
    AsOf,
    By,
    Key,
    KnownAt,
    Reason,
    parse_day,
    parse_kilograms,
)
from workbench.cli.shell import shell_of
from workbench.cli.usage import Misused

app = typer.Typer()

_CLEARABLE: Final = {
    "weight": "weight_g",
    "kcal": "energy_kcal",
    "protein": "protein_g",
    "carbs": "carbs_g",
    "fat": "fat_g",
}


@app.command()
def days(
    ctx: typer.Context,
    key: Key,
    as_of: AsOf = None,
    known_at: KnownAt = None,
    as_json: AsJson = False,
) -> None:
    """Show a customer's days, from their first observation to their last."""
    from workbench.cli.documents.days import day_rows
    from workbench.insight.reading import read_one
    from workbench.wording.days import DAY_COLUMNS, day_cells

    shell = shell_of(ctx)
    frame = read_one(shell.home, shell.customer(key), as_of, known_at).recorded_days
    if as_json:
        shell.json(day_rows(frame))
    elif frame.is_empty():
        shell.tell("cli.no_days", key=key)
    else:
        headers = [shell.say(f"column.{name}") for name in DAY_COLUMNS]
        shell.table(headers, day_cells(shell.say, frame), align="=>>>>>>")


@app.command()
def correct(
    ctx: typer.Context,
    key: Key,
    day: Annotated[date, typer.Argument(parser=parse_day, metavar="DAY")],
    weight: Annotated[int | None, typer.Option(parser=parse_kilograms, metavar="KG")] = None,
    kcal: int | None = None,
    protein: int | None = None,
    carbs: int | None = None,
    fat: int | None = None,
    clear: Annotated[
        list[str] | None,
        typer.Option(metavar="VALUE", help=f"Make unknown: {', '.join(_CLEARABLE)} or all."),
    ] = None,
    by: By = None,
) -> None:
    """Enter or correct a day's weight and intake. The old value stays in the ledger."""
    from workbench.diary.corrections import correct_day

    shell = shell_of(ctx)
    cleared = list(_CLEARABLE) if clear == ["all"] else clear or []
    if not set(cleared) <= set(_CLEARABLE):
        raise Misused("choose", "--clear", choices=(*_CLEARABLE, "all"))
    given = dict(zip(_CLEARABLE.values(), (weight, kcal, protein, carbs, fat), strict=True))
    values: dict[str, int | None] = {_CLEARABLE[name]: None for name in cleared}
    values |= {name: value for name, value in given.items() if value is not None}
    if not values:
        raise Misused("no_value")
    changed = correct_day(shell.home, shell.customer(key), day, values, shell.actor(by))
    shell.done("done_to.day_recorded", changed=changed, day=day)


@app.command()
def mark(
    ctx: typer.Context,
    key: Key,
    mark: Annotated[Mark, typer.Argument(metavar="MARK", help=", ".join(MARKS))],
    first: Annotated[date, typer.Argument(parser=parse_day, metavar="FROM")],
    last: Annotated[date | None, typer.Argument(parser=parse_day, metavar="[TO]")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the mark back.")] = False,
    by: By = None,
) -> None:
    """Mark days that are not ordinary, or confirm a value that only looks wrong."""
    from workbench.diary.marks import mark_days

    shell = shell_of(ctx)
    marked = Marked(mark=mark, day=first, last_day=last or first, removed=remove)
    changed = mark_days(shell.home, shell.customer(key), marked, shell.actor(by))
    phrase = "done_to.unmarked" if remove else "done_to.marked"
    shell.done(phrase, changed=changed, mark=mark, day=first, count=marked.day_count)


@app.command()
def resolve(
    ctx: typer.Context,
    key: Key,
    reason: Reason,
    keep: Annotated[
        str | None, typer.Option(metavar="ID", help="The side of a fork that is right.")
    ] = None,
    by: By = None,
) -> None:
    """Set aside the corrections that conflict. `customer show` lists them."""
    from workbench.diary.corrections import resolve_conflicts

    shell = shell_of(ctx)
    count = resolve_conflicts(shell.home, shell.customer(key), keep, reason, shell.actor(by))
    shell.done("done_to.resolved", changed=bool(count), count=count)
