"""The Bot API methods. Each returns its result or raises a Refusal, having changed nothing."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from bridge.sandbox import rules, wire
from bridge.sandbox.chats import Chat, Message
from bridge.sandbox.faults import Method
from bridge.sandbox.rules import BadRequest
from bridge.sandbox.state import Sandbox

BOT_USERNAME = "coachbench_sandbox_bot"

Shape = TypeVar("Shape")


class Call(Struct, frozen=True):
    """One request: the bot that made it, and its parameters as they arrived."""

    bot_id: int
    parameters: Mapping[str, object]

    def read(self, shape: type[Shape]) -> Shape:
        try:
            # Not strict, because a form carries numbers as text.
            return msgspec.convert(self.parameters, shape, strict=False)
        except msgspec.ValidationError as error:
            raise BadRequest(str(error)) from None


class GetChat(Struct):
    chat_id: int


class SendMessage(Struct):
    chat_id: int
    text: str = ""
    message_thread_id: int | None = None
    parse_mode: str | None = None
    reply_markup: wire.ReplyMarkup | None = None


def get_me(sandbox: Sandbox, call: Call) -> wire.Me:
    return wire.Me(
        **asdict(_bot(call.bot_id)),
        can_join_groups=True,
        can_read_all_group_messages=False,
        supports_inline_queries=False,
    )


def get_chat(sandbox: Sandbox, call: Call) -> wire.ChatFullInfo:
    chat = _find_chat(sandbox, call.read(GetChat).chat_id)
    return wire.ChatFullInfo(
        **asdict(_describe(chat)),
        accent_color_id=0,
        max_reaction_count=11,
        accepted_gift_types=wire.AcceptedGiftTypes(),
    )


def send_message(sandbox: Sandbox, call: Call) -> wire.Message:
    asked = call.read(SendMessage)
    if asked.parse_mode:
        # Showing raw markup as if it were what the reader sees would mislead.
        raise BadRequest("the sandbox does not parse markup; send without parse_mode")
    if asked.reply_markup:
        _check_buttons(asked.reply_markup)
    chat = _find_chat(sandbox, asked.chat_id)
    rules.check_bot_may_write(chat)
    topic_id = rules.kept_topic(chat, asked.message_thread_id)
    text = rules.kept_text(asked.text)
    message = sandbox.post(chat, text, sender_id=call.bot_id, topic_id=topic_id)
    return _receipt(chat, message)


HANDLERS: Mapping[Method, Callable[[Sandbox, Call], Struct]] = {
    Method.GET_ME: get_me,
    Method.GET_CHAT: get_chat,
    Method.SEND_MESSAGE: send_message,
}


def _find_chat(sandbox: Sandbox, chat_id: int) -> Chat:
    chat = sandbox.chat(chat_id)
    if chat is None:
        raise BadRequest("chat not found")
    return chat


def _check_buttons(markup: wire.ReplyMarkup) -> None:
    for row in markup.inline_keyboard:
        for button in row:
            if button.callback_data is not None:
                rules.check_callback_data(button.callback_data)


def _bot(bot_id: int) -> wire.User:
    return wire.User(bot_id, is_bot=True, first_name="coachbench sandbox", username=BOT_USERNAME)


def _describe(chat: Chat) -> wire.Chat:
    if chat.type == "private":
        return wire.Chat(chat.id, chat.type, first_name=chat.title)
    return wire.Chat(chat.id, chat.type, title=chat.title, is_forum=chat.forum)


def _receipt(chat: Chat, message: Message) -> wire.Message:
    return wire.Message(
        message_id=message.message_id,
        sender=_bot(message.sender_id),
        chat=_describe(chat),
        date=int(message.sent_at.timestamp()),
        text=message.text,
        message_thread_id=message.topic_id,
        is_topic_message=message.topic_id is not None,
    )
