"""`coachbench review-topic`: where in Telegram the operators get their cards."""

from typing import Annotated

import typer

from pipelines.history.practice import read_practice
from pipelines.records.findings import Refusal
from pipelines.records.units import Language
from workbench.cli.options import By
from workbench.cli.shell import shell_of
from workbench.inputs import typed

app = typer.Typer(
    name="review-topic", no_args_is_help=True, help="The forum topic for review cards and alerts."
)


@app.command("set")
def set_topic(
    ctx: typer.Context,
    chat_id: Annotated[int, typer.Option("--chat", metavar="ID", help="The group's id.")],
    topic_id: Annotated[int, typer.Option("--topic", metavar="ID", help="The topic's id.")],
    language: Annotated[
        Language | None, typer.Option(help="Of the cards. By default, this command's.")
    ] = None,
    by: By = None,
) -> None:
    """Choose the topic. Its link, t.me/c/1234567890/2, means --chat -1001234567890 --topic 2."""
    from workbench.review_topic import topic

    shell = shell_of(ctx)
    fields = {
        "review_chat_id": chat_id,
        "review_topic_id": topic_id,
        "language": language or shell.say.language,
    }
    form = typed(fields, topic.TopicForm, Refusal("form_unusable"))
    changed = topic.open_review_topic(shell.home, form, shell.actor(by))
    shell.tell("review_topic.set" if changed else "review_topic.tried_again")
    show(ctx)


@app.command()
def show(ctx: typer.Context) -> None:
    """Show the topic, whether the bot has reached it, and who may act in it."""
    from workbench.review_topic import topic
    from workbench.wording.history import destination_text

    shell = shell_of(ctx)
    if review_topic := read_practice(shell.home).review_topic:
        shell.print(destination_text(shell.say, review_topic))
    shell.print("\n".join(topic.standing_lines(shell.home, shell.say)))


@app.command()
def clear(ctx: typer.Context, by: By = None) -> None:
    """Send no more cards or alerts. The buttons of earlier cards stop working."""
    from workbench.review_topic import topic

    shell = shell_of(ctx)
    changed = topic.clear_review_topic(shell.home, shell.actor(by))
    shell.done("review_topic.cleared", changed=changed)
