"""Commands that get a revision to the customer, or settle one whose delivery is unknown."""

from typing import Annotated

import typer

from pipelines.records.authority import Destination
from workbench.cli.commands.review import add_action
from workbench.cli.option_groups import OnRevision, with_groups

app = typer.Typer()

for _name, _summary in {
    "send": "Ask the bridge to send an approved revision. It activates a plan if need be.",
    "reissue": "Make an undelivered revision again, for a new approval.",
    "was_handed_over": "Record that you handed over what a restore has made unknown.",
    "abandon": "Give up on an unknown delivery, with a reason.",
}.items():
    add_action(app, _name, _summary)


@app.command("hand-over")
@with_groups
def hand_over(
    asked: OnRevision,
    channel: Annotated[
        str, typer.Option(metavar="NAME", help="How you will pass it on.")
    ] = "by hand",
) -> None:
    """Deliver an approved revision yourself: record that, and print the exact text to copy."""
    from workbench.cli.printing.revisions import show_outcome
    from workbench.review.actions import delivering

    shell = asked.shell
    outcome = delivering.hand_over(asked.home, asked.id, channel, asked.actor, asked.reason)
    if asked.as_json:
        show_outcome(shell, "hand_over", outcome, as_json=True)
        return
    # The text alone is the result, so that it can be piped to the clipboard.
    shell.warn(shell.say("did.hand_over" if outcome.changed else "did.hand_over_again"))
    typer.echo(outcome.tracked.content.message)


@app.command()
@with_groups
def reconcile(
    asked: OnRevision,
    chat: Annotated[int, typer.Option(metavar="ID", help="The chat in which you saw the message.")],
    message_id: Annotated[int, typer.Option(metavar="ID", help="The message's id there.")],
    topic: Annotated[int | None, typer.Option(metavar="ID", help="Its topic, in a forum.")] = None,
    attempt: Annotated[str | None, typer.Option(metavar="ID", help="Checked if given.")] = None,
    digest: Annotated[
        str | None, typer.Option(metavar="SHA256", help="Of its text; checked if given.")
    ] = None,
) -> None:
    """Record your evidence that an unknown delivery did arrive."""
    from workbench.cli.printing.revisions import show_outcome
    from workbench.review.actions import settling

    destination = Destination(chat_id=chat, topic_id=topic)
    evidence = settling.Evidence(
        destination=destination, message_id=message_id, attempt=attempt, body_digest=digest
    )
    outcome = settling.reconcile(asked.home, asked.id, evidence, asked.actor, asked.reason)
    show_outcome(asked.shell, "reconcile", outcome, asked.as_json)
