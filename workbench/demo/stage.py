"""Puts the demo's people in the sandbox, so that a visitor can play any of them."""

import secrets
from typing import Final

import httpx

from pipelines.ledger.home import Home
from pipelines.records.authority import Trainer
from pipelines.records.practice import Staff
from workbench.chat.invites import invite
from workbench.demo.cast import SHOWCASE, chat_of, key_of
from workbench.demo.past import BY
from workbench.practice.staff import add_staff
from workbench.review_topic.topic import TopicForm, open_review_topic
from workbench.wording.phrases import Phrases

OPERATOR_ID: Final = 1
_TRAINER_ID: Final = 2
_REVIEW_CHAT: Final = -1_000_000_000_001
_REVIEW_TOPIC: Final = 2


def trainer(say: Phrases) -> Trainer:
    return Trainer(name=say("demo.trainer"), user_id=_TRAINER_ID, language=say.language)


def set_the_stage(home: Home, sandbox_url: str, say: Phrases) -> Staff:
    """Returns the operator, whom the demo's link logs in."""
    name, password = say("demo.operator"), secrets.token_urlsafe()
    operator = add_staff(home, name, "operator", password, BY, telegram_id=OPERATOR_ID)
    form = TopicForm(
        review_chat_id=_REVIEW_CHAT, review_topic_id=_REVIEW_TOPIC, language=say.language
    )
    open_review_topic(home, form, BY)

    with httpx.Client(base_url=f"{sandbox_url}/sandbox", trust_env=False) as sandbox:

        def add(kind: str, **fields: object) -> None:
            sandbox.post(kind, json=fields).raise_for_status()

        add("people", id=OPERATOR_ID, name=name, role="operator", language=say.language)
        add("people", id=_TRAINER_ID, name=trainer(say).name, role="trainer", language=say.language)
        room = {"title": say("demo.review_chat"), "members": [OPERATOR_ID]}
        add("chats", id=_REVIEW_CHAT, forum=True, topics=[_REVIEW_TOPIC], **room)
        for number, character in enumerate(SHOWCASE[: len(home.customers())], 1):
            link = (
                invite(home, home.customer(key_of(number)), BY).link
                if character.is_invited
                else None
            )
            person = {"name": character.name, "language": character.language}
            add("people", id=chat_of(number), role="customer", invite=link, **person)
    return operator
