"""Commands that get a revision to the customer, or settle one whose delivery is unknown."""

from typing import Annotated

import typer

from workbench.cli.commands.review import add_step
from workbench.cli.options import AsJson, By, OptionalReason, RevisionId
from workbench.cli.shell import shell_of

app = typer.Typer()

add_step(
    app, "send", "Ask the bridge to send an approved revision. It activates a plan if need be."
)
add_step(app, "reissue", "Make an undelivered revision again, for a new approval.")
add_step(app, "was_handed_over", "Record that you handed over what a restore has made unknown.")
add_step(app, "abandon", "Give up on an unknown delivery, with a reason.", needs_reason=True)


@app.command("hand-over")
def hand_over(
    ctx: typer.Context,
    revision: RevisionId,
    channel: Annotated[
        str, typer.Option(metavar="NAME", help="How you will pass it on.")
    ] = "by hand",
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Deliver an approved revision yourself: record that, and print the exact text to copy."""
    from workbench.cli.printing.revisions import show_step
    from workbench.review.actions import delivering

    shell = shell_of(ctx)
    outcome = delivering.hand_over(
        shell.home, shell.revision(revision), channel, shell.actor(by), reason
    )
    if as_json:
        show_step(shell, "hand_over", outcome, as_json)
        return
    # The text alone is the result, so that it can be piped to the clipboard.
    shell.warn(shell.say("did.hand_over" if outcome.changed else "did.hand_over_again"))
    typer.echo(outcome.tracked.content.message)


@app.command()
def reconcile(
    ctx: typer.Context,
    revision: RevisionId,
    chat: Annotated[int, typer.Option(metavar="ID", help="The chat in which you saw the message.")],
    message_id: Annotated[int, typer.Option(metavar="ID", help="The message's id there.")],
    topic: Annotated[int | None, typer.Option(metavar="ID", help="Its topic, in a forum.")] = None,
    attempt: Annotated[str | None, typer.Option(metavar="ID", help="Checked if given.")] = None,
    digest: Annotated[
        str | None, typer.Option(metavar="SHA256", help="Of its text; checked if given.")
    ] = None,
    reason: OptionalReason = None,
    as_json: AsJson = False,
    by: By = None,
) -> None:
    """Record your evidence that an unknown delivery did arrive."""
    from pipelines.records.authority import Destination
    from workbench.cli.printing.revisions import show_step
    from workbench.review.actions import settling
    from workbench.review.actions.settling import Evidence

    shell = shell_of(ctx)
    destination = Destination(chat_id=chat, topic_id=topic)
    evidence = Evidence(
        destination=destination, message_id=message_id, attempt=attempt, body_digest=digest
    )
    show_step(
        shell,
        "reconcile",
        settling.reconcile(shell.home, shell.revision(revision), evidence, shell.actor(by), reason),
        as_json,
    )
