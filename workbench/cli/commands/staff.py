"""`coachbench staff`: the accounts that can log in to the apps."""

import sys
from typing import Annotated

import typer

from pipelines.history.practice import read_practice
from pipelines.records.practice import Role
from pipelines.records.units import LARGEST_ID
from workbench.cli.options import By
from workbench.cli.shell import Shell, shell_of
from workbench.practice import staff

app = typer.Typer(name="staff", no_args_is_help=True, help="Accounts for the apps.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The name that they log in with.")]


@app.command()
def add(
    ctx: typer.Context,
    name: Name,
    role: Annotated[Role, typer.Option(help="An operator can do everything; a coach only reads.")],
    by: By = None,
) -> None:
    """Make an account. The password comes from a prompt, or from standard input."""
    shell = shell_of(ctx)
    added = staff.add_staff(shell.home, name, role, _password(shell), shell.actor(by))
    shell.tell("done_to.staff_added", name=added.name)


@app.command()
def password(ctx: typer.Context, name: Name, by: By = None) -> None:
    """Set a new password, which logs the account out everywhere."""
    shell = shell_of(ctx)
    member = staff.staff_named(read_practice(shell.home), name)
    staff.change_staff(
        shell.home,
        member.id,
        shell.actor(by),
        role=member.role,
        telegram_id=member.telegram_id,
        password=_password(shell),
    )
    shell.tell("done_to.staff_changed", name=member.name)


@app.command()
def telegram(
    ctx: typer.Context,
    name: Name,
    user_id: Annotated[
        int | None,
        typer.Argument(
            metavar="[ID]", min=1, max=LARGEST_ID, help="Leave it out to remove theirs."
        ),
    ] = None,
    by: By = None,
) -> None:
    """Set the Telegram user id with which an operator acts in the review topic."""
    shell = shell_of(ctx)
    member = staff.staff_named(read_practice(shell.home), name)
    changed = staff.change_staff(
        shell.home, member.id, shell.actor(by), role=member.role, telegram_id=user_id
    )
    shell.done("done_to.staff_changed", changed=changed, name=member.name)


@app.command()
def remove(ctx: typer.Context, name: Name, by: By = None) -> None:
    """Remove an account. It takes effect on pages that are open."""
    shell = shell_of(ctx)
    member = staff.staff_named(read_practice(shell.home), name)
    staff.remove_staff(shell.home, member.id, shell.actor(by))
    shell.tell("done_to.staff_removed", name=member.name)


@app.command("list")
def list_staff(ctx: typer.Context) -> None:
    """List the accounts."""
    shell = shell_of(ctx)
    members = read_practice(shell.home).staff.values()
    if members:
        shell.table(["", ""], [(each.name, shell.say(f"role.{each.role}")) for each in members])
    else:
        shell.tell("cli.no_staff")


def _password(shell: Shell) -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline(4 * staff.PASSWORD_CHARACTERS[1]).rstrip("\r\n")
    return shell.ask_secret("label.password", twice=True)
