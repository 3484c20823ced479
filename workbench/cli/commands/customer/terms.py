"""Commands that show a customer, and change their terms, their standing and their flags."""

from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from workbench.cli.options import By, Key, Reason, parse_day
from workbench.cli.shell import shell_of

app = typer.Typer()

CustomerFile = Annotated[Path, typer.Argument(metavar="FILE", help="A customer, in TOML.")]


@app.command()
def update(
    ctx: typer.Context,
    key: Key,
    file: CustomerFile,
    replace_program: Annotated[
        bool, typer.Option("--replace-program", help="Let the file replace the current baseline.")
    ] = False,
    by: By = None,
) -> None:
    """Make a file the customer's terms. A consent that it leaves out is withdrawn.

    The chat and the consents that an invite brought are kept.
    """
    from workbench.case import read_case
    from workbench.chat.invites import with_what_they_gave
    from workbench.roster import enrolment
    from workbench.roster.form import read_customer_form
    from workbench.shelf import Shelf
    from workbench.wording.customers import change_line

    shell = shell_of(ctx)
    stated, home, ledgers = read_customer_form(file), shell.home, shell.customer(key)
    authority = read_case(home, ledgers).customer.authority
    form = with_what_they_gave(Shelf(home, ledgers), authority, stated)
    changes = enrolment.update(
        home,
        ledgers.id,
        form,
        shell.actor(by),
        replaces_program=replace_program,
        seen_rows=authority.rows,
    )
    if form != stated:
        shell.warn(shell.say("inviting.kept", key=key))
    shell.done("cli.updated", changed=bool(changes), key=key)
    for change in changes:
        shell.print(f"- {change_line(shell.say, change)}")


@app.command("list")
def list_customers(ctx: typer.Context) -> None:
    """List everyone, with their day and their active target."""
    from pipelines.history.customer import Damaged, read_customers
    from workbench.cli.printing.layout import column_headers
    from workbench.wording.customers import program_day_text
    from workbench.wording.targets import targets_text

    shell = shell_of(ctx)
    say, today = shell.say, shell.home.today()
    rows = []
    for each in read_customers(shell.everyone()):
        if isinstance(each, Damaged):
            rows.append([each.key, say("reason.ledger_damaged"), "", ""])
        else:
            active = targets_text(say, each.timeline.average_on(today))
            rows.append(
                [each.key, each.authority.profile.name, program_day_text(say, each, today), active]
            )
    if not rows:
        shell.tell("cli.no_customers")
        return
    shell.table(column_headers(shell, "key", "name", "day", "targets"), rows)


@app.command()
def show(ctx: typer.Context, key: Key) -> None:
    """Show a customer's terms, open safety flags and conflicts."""
    from pipelines.history.customer import read_customer
    from workbench.wording.customers import alert_lines, fork_sides, terms_lines

    shell = shell_of(ctx)
    customer = read_customer(shell.customer(key))
    say, today = shell.say, shell.home.today()
    lines = [*terms_lines(say, customer, today), *alert_lines(say, customer, today)]
    shell.table(["", ""], [*lines, *fork_sides(say, customer).items()])


@app.command()
def pause(ctx: typer.Context, key: Key, by: By = None) -> None:
    """Stop proposals and messages for a customer."""
    from workbench.roster.standing import set_paused

    shell = shell_of(ctx)
    changed = set_paused(shell.home, shell.customer(key), True, shell.actor(by))
    shell.done("done_to.paused", changed=changed)


@app.command()
def resume(ctx: typer.Context, key: Key, by: By = None) -> None:
    """End a pause."""
    from workbench.roster.standing import set_paused

    shell = shell_of(ctx)
    changed = set_paused(shell.home, shell.customer(key), False, shell.actor(by))
    shell.done("done_to.resumed", changed=changed)


@app.command()
def extend(
    ctx: typer.Context,
    key: Key,
    through: Annotated[
        date | None, typer.Option(parser=parse_day, metavar="DAY", help="By default, D+84.")
    ] = None,
    by: By = None,
) -> None:
    """Record the customer's approval to go on past D+28."""
    from workbench.roster import standing

    shell = shell_of(ctx)
    changed = standing.extend(shell.home, shell.customer(key), through, shell.actor(by))
    shell.done("done_to.extended", changed=changed)


@app.command()
def flag(
    ctx: typer.Context,
    key: Key,
    sign: Annotated[str, typer.Argument(help="What you heard or saw, in a few words.")],
    by: By = None,
) -> None:
    """Record a safety signal. It holds all coaching until it is cleared."""
    from workbench.diary.flags import raise_flag

    shell = shell_of(ctx)
    changed = raise_flag(shell.home, shell.customer(key), sign, shell.actor(by))
    shell.done("done_to.flagged", changed=changed)


@app.command()
def clear(
    ctx: typer.Context, key: Key, what: Literal["flags", "medical"], reason: Reason, by: By = None
) -> None:
    """Clear the open safety flags, or record a medical clearance."""
    from workbench.diary.flags import clear_flags
    from workbench.roster.standing import clear_medically
    from workbench.wording.customers import sign_texts

    shell = shell_of(ctx)
    ledgers, actor = shell.customer(key), shell.actor(by)
    if what == "flags":
        signs = clear_flags(shell.home, ledgers, reason, actor)
        shell.done("done_to.flags_cleared", changed=bool(signs), signs=sign_texts(shell.say, signs))
    else:
        changed = clear_medically(shell.home, ledgers, reason, actor)
        shell.done("done_to.medically_cleared", changed=changed)
