"""Commands for a customer's chat: invites, the check-in, trainers, and what they wrote."""

from datetime import datetime, time
from pathlib import Path
from typing import Annotated

import typer

from pipelines.records.authority import DailyFlow
from pipelines.records.units import LARGEST_ID, Language
from workbench.cli.options import AsJson, By, Key
from workbench.cli.shell import Shell, shell_of
from workbench.cli.usage import Misused

app = typer.Typer()


def _parse_clock(text: str) -> time:
    try:
        return time.fromisoformat(f"{text.zfill(5)}:00")
    except ValueError:
        raise Misused("time_of_day", text=text) from None


FlowOption = Annotated[
    DailyFlow | None, typer.Option(help="The daily check-in: every question, or the first three.")
]
PromptAt = Annotated[
    time | None,
    typer.Option(parser=_parse_clock, metavar="HH:MM", help="When to prompt each day, in Seoul."),
]


@app.command()
def invite(
    ctx: typer.Context,
    key: Key,
    flow: FlowOption = None,
    prompt_at: PromptAt = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Print a link with which the customer joins the bot. It works once, and ends any before it."""
    from workbench.chat import invites

    shell = shell_of(ctx)
    invitation = invites.invite(shell.home, shell.customer(key), shell.actor(by), prompt_at, flow)
    if as_json:
        shell.json({"link": invitation.link, "expires_at": invitation.expires_at})
    else:
        _show_link(shell, invitation.link, invitation.expires_at)


@app.command("check-in")
def check_in(
    ctx: typer.Context,
    key: Key,
    flow: FlowOption = None,
    prompt_at: PromptAt = None,
    no_prompt: Annotated[bool, typer.Option("--no-prompt", help="Stop the daily prompt.")] = False,
    by: By = None,
) -> None:
    """Change which check-in is the customer's daily one, and when they are prompted."""
    from workbench.roster.chat import set_daily_flow, set_prompt_time

    if (prompt_at and no_prompt) or not (flow or prompt_at or no_prompt):
        raise Misused("check_in")
    shell = shell_of(ctx)
    ledgers, actor, changed = shell.customer(key), shell.actor(by), False
    if prompt_at or no_prompt:
        changed |= set_prompt_time(shell.home, ledgers, prompt_at, actor)
    if flow:
        changed |= set_daily_flow(shell.home, ledgers, flow, actor)
    shell.done("done_to.check_in", changed=changed)


@app.command()
def trainer(
    ctx: typer.Context,
    key: Key,
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="The trainer's.")] = None,
    telegram_id: Annotated[
        int | None,
        typer.Option(metavar="ID", min=1, max=LARGEST_ID, help="Without it, a link is printed."),
    ] = None,
    language: Annotated[Language, typer.Option(help="Of the trainer's messages.")] = "ko",
    remove: Annotated[bool, typer.Option("--remove", help="Leave them with no trainer.")] = False,
    by: By = None,
) -> None:
    """Give the customer a trainer, who then records their sessions in a chat with the bot."""
    from workbench.chat import invites

    if remove == (name is not None):
        raise Misused("trainer")
    shell = shell_of(ctx)
    ledgers, actor = shell.customer(key), shell.actor(by)
    if name is None:
        changed = invites.remove_trainer(shell.home, ledgers, actor)
        shell.done("done_to.no_trainer", changed=changed)
    elif telegram_id:
        changed = invites.assign_trainer(shell.home, ledgers, name, language, telegram_id, actor)
        shell.done("done_to.trainer", changed=changed, name=name)
    else:
        invitation = invites.invite_trainer(shell.home, ledgers, name, language, actor)
        _show_link(shell, invitation.link, invitation.expires_at)


@app.command()
def answers(
    ctx: typer.Context,
    key: Key,
    days: Annotated[int, typer.Option(min=1, max=3_660, help="How far back.")] = 14,
) -> None:
    """Show recent check-ins and sessions in full, with meals, symptoms and notes."""
    from workbench.case import read_case
    from workbench.checkin.recent import recent_check_ins

    shell = shell_of(ctx)
    check_ins = recent_check_ins(shell.say, read_case(shell.home, shell.customer(key)), days)
    for each in check_ins:
        shell.print(shell.say("inviting.check_in", day=each.day, title=each.title), style="bold")
        shell.table(["", ""], each.answers)
    if not check_ins:
        shell.tell("inviting.no_check_ins")


@app.command()
def messages(
    ctx: typer.Context,
    key: Key,
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save their photos in this folder.")
    ] = None,
    discard: Annotated[bool, typer.Option("--discard", help="Delete them once shown.")] = False,
    by: By = None,
) -> None:
    """Show what the customer wrote to the bot outside a check-in."""
    from pipelines.ledger import disk
    from workbench.chat.kept_messages import discard_messages, photo_of, readable_messages
    from workbench.shelf import Shelf

    shell = shell_of(ctx)
    shelf = Shelf(shell.home, shell.customer(key))
    shown = readable_messages(shelf)
    for each in shown:
        photo = f"[{shell.say('kept.photo')}] " if each.has_photo else ""
        shell.print(f"{shell.say.format(each.at)}  {photo}{each.text}")
        if photos and (data := photo_of(shelf, each.id)):
            photos.mkdir(disk.FOLDER_MODE, parents=True, exist_ok=True)
            disk.replace(photos / f"{each.id}.jpg", data)
    if not shown:
        shell.tell("kept.none")
    elif discard:
        shell.tell("kept.discarded", count=discard_messages(shelf, [each.id for each in shown]))


def _show_link(shell: Shell, link: str, until: datetime) -> None:
    shell.print(link)
    shell.warn(shell.say("inviting.link_made", until=until))
