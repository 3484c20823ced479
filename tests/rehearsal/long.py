"""Plays all twelve weeks, and exits 1 if a promise is broken. See `--help`."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from pipelines.records.units import KST
from tests.crash.rig.rig import folder_in_memory
from tests.rehearsal import promises
from tests.rehearsal.show import Show
from tests.rehearsal.stage import Stage
from tests.rehearsal.stories import TWELVE_WEEKS
from tests.support import savings
from tests.support.builders import START
from tests.support.review_topic import STAFF_ROOM


def rehearse(
    out: Annotated[Path | None, typer.Option(help="A folder for the transcripts.")] = None,
    keep: Annotated[
        list[int] | None, typer.Option(help="Copy the home there, before this day's review.")
    ] = None,
    seed: int = 1,
):
    if keep and not out:
        raise typer.BadParameter("--keep needs --out.")
    savings.collect_less_garbage()
    with folder_in_memory() as folder, Stage(folder, TWELVE_WEEKS.first_day) as stage:
        show = Show(stage, TWELVE_WEEKS, seed)

        def before_review(day):
            typer.echo(f"D+{day}", err=True)
            if day in (keep or ()):
                shutil.copytree(stage.home.path, out / f"home-{day}")
                write_transcripts(show, out)

        try:
            show.play(before_review)
        finally:
            if out:
                write_transcripts(show, out)
    raise typer.Exit(report(show))


def write_transcripts(show, out):
    sandbox = show.stage.sandbox
    texts = {"desk": show.desk.diary, "bridge": show.stage.bridge_log}
    texts["review-topic"] = map(_bubble, sandbox.messages(STAFF_ROOM))
    for key, customer in show.customers.items():
        texts[key] = [*map(_bubble, sandbox.messages(customer.seat.chat_id))]
        texts[key] += [f"--- by hand\n{text}" for text in show.desk.copied[key]]
    out.mkdir(parents=True, exist_ok=True)
    for name, lines in texts.items():
        (out / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def report(show):
    """Returns whether anything is wrong."""
    print(f"{len(show.stage.sandbox.messages())} messages in the chats")
    print(f"{sum(map(len, show.desk.approved.values()))} revisions approved")
    print(f"{len(show.replays.done)} decisions replayed")
    print(f"Steps taken on the queue: {dict(show.desk.cleared)}")
    checks = (
        promises.wrongly_received,
        promises.wrong_charts,
        promises.wrong_targets,
        promises.wrong_holds,
        promises.unwanted_prompts,
        promises.dead_ends,
        promises.never_met,
        promises.decided_otherwise,
    )
    faults = {check.__name__: check(show) for check in checks}
    for name, found in faults.items():
        print(f"{name}: {found or 'none'}")
    return any(faults.values())


def _bubble(message):
    moment = message.sent_at.astimezone(KST)
    heading = f"D+{(moment.date() - START).days + 1} {moment:%a %H:%M}"
    if not message.from_bot:
        return f">>> {heading} {message.text}"
    buttons = "".join(f"\n[{'] ['.join(each.text for each in row)}]" for row in message.keyboard)
    return f"--- {heading}{' (chart)' if message.photo else ''}\n{message.text}{buttons}"


if __name__ == "__main__":
    typer.run(rehearse)
