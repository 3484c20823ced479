"""`/queue`, `/card KEY` and `/run KEY`, for an operator in the review topic."""

from itertools import groupby
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.case import read_case
from workbench.chat.incoming import Said
from workbench.posts.posting import Post, post
from workbench.practice.access_log import record_access
from workbench.queue.items import items_of, read_queue
from workbench.review.explanations import Explainer
from workbench.review.run import proposals
from workbench.review_topic.card_text import clipped
from workbench.review_topic.cards import RevisionCard
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

ORIGIN: Final = "Telegram"  # in the access log
_KEYS_IN_A_GROUP: Final = 15
_EXPLAINER_S: Final = 10


def obey(home: Home, say: Phrases, said: Said, by: str) -> None:
    if said.command == "queue":
        record_access(home, by, ORIGIN, "view_queue")
        reply(home, said, _queue_text(home, say))
    elif said.command in ("card", "run") and said.argument:
        try:
            _post_cards(home, say, said, by)
        except Refusal as refusal:
            reply(home, said, say.refusal_on_screen(refusal))
    elif said.command in ("card", "run", "help", "start"):
        reply(home, said, say("topic_card.help"))


def brief_explainer(home: Home) -> Explainer:
    """An explainer with little patience, since check-ins wait while an operator is answered."""
    return Explainer(home, call_s=_EXPLAINER_S)


def _queue_text(home: Home, say: Phrases) -> str:
    """Keys only: it is about everyone, whatever each of them has consented to."""
    lines = []
    for group, items in groupby(read_queue(home), key=lambda item: item.group):
        keys = [item.key for item in items]
        shown = ", ".join(keys[:_KEYS_IN_A_GROUP]) + (" …" if keys[_KEYS_IN_A_GROUP:] else "")
        lines.append(f"{say(f'group.{group}')} {len(keys)}: {shown}")
    return "\n".join([*lines, "", say("topic_card.help")]) if lines else say("cli.queue_empty")


def _post_cards(home: Home, say: Phrases, said: Said, by: str) -> None:
    ledgers = home.customer(said.argument)
    record_access(home, by, ORIGIN, "run" if said.command == "run" else "view_card", ledgers.id)
    if said.command == "run":
        explainer = brief_explainer(home)
        proposals.run(home, by, everyone=[ledgers], with_reports=True, explainer=explainer)
    case = read_case(home, ledgers)
    waiting = [item.tracked for item in items_of(home, case) if item.tracked]
    for tracked in waiting:
        RevisionCard(home, case, tracked, said.place).post_anew(said.key)
    if not waiting:
        reply(home, said, say("topic_card.no_card", key=case.customer.key))


def reply(home: Home, said: Said, text: str) -> None:
    message = Post(key=said.key, audience="alert", destination=said.place, text=clipped(text))
    post(Shelf(home), message)
