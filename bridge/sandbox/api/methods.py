"""The Bot API methods. Each returns its result or raises an ApiError, having changed nothing."""

from collections.abc import Awaitable, Callable, Mapping

from msgspec import Struct
from msgspec.structs import asdict, replace

from bridge.sandbox.api.exchange import read
from bridge.sandbox.world import describing, rules, wire
from bridge.sandbox.world.chats import Chat, Command, Message
from bridge.sandbox.world.faults import Method
from bridge.sandbox.world.rules import BadRequest
from bridge.sandbox.world.state import Sandbox
from bridge.sandbox.world.updates import MAX_BATCH


class Call(Struct, frozen=True):
    """One request: the bot that made it, and its parameters as they arrived."""

    bot_id: int
    parameters: Mapping[str, object]


class GetChat(Struct):
    chat_id: int


class GetUpdates(Struct):
    offset: int = 0
    limit: int = MAX_BATCH
    timeout: float = 0
    allowed_updates: tuple[str, ...] | None = None


class GetFile(Struct):
    file_id: str


class ReplyParameters(Struct):
    message_id: int
    allow_sending_without_reply: bool = False


class Send(Struct, kw_only=True):
    chat_id: int
    message_thread_id: int | None = None
    parse_mode: str | None = None
    reply_markup: wire.ReplyMarkup | None = None
    reply_parameters: ReplyParameters | None = None


class SendMessage(Send):
    text: str = ""


class SendPhoto(Send):
    photo: bytes
    caption: str = ""


class AnswerCallbackQuery(Struct):
    callback_query_id: str
    text: str = ""
    show_alert: bool = False


class Scope(Struct):
    chat_id: int | None = None


class SetMyCommands(Struct):
    commands: tuple[Command, ...]
    scope: Scope | None = None
    language_code: str = ""


async def get_me(sandbox: Sandbox, call: Call) -> wire.Me:
    return wire.Me(
        **asdict(describing.bot(call.bot_id)),
        can_join_groups=True,
        can_read_all_group_messages=not sandbox.privacy_mode,
        supports_inline_queries=False,
    )


async def get_chat(sandbox: Sandbox, call: Call) -> wire.ChatFullInfo:
    chat = _find_chat(sandbox, read(call.parameters, GetChat).chat_id)
    return wire.ChatFullInfo(
        **asdict(describing.chat(chat)),
        accent_color_id=0,
        max_reaction_count=11,
        accepted_gift_types=wire.AcceptedGiftTypes(),
    )


async def get_updates(sandbox: Sandbox, call: Call) -> list[dict[str, object]]:
    asked = read(call.parameters, GetUpdates)
    return await sandbox.updates.poll(
        asked.offset, asked.limit, asked.timeout, asked.allowed_updates
    )


async def get_file(sandbox: Sandbox, call: Call) -> wire.File:
    file_id = read(call.parameters, GetFile).file_id
    content = sandbox.file(file_id)
    if content is None:
        raise BadRequest("invalid file_id")
    if len(content) > rules.MAX_DOWNLOAD_BYTES:
        raise BadRequest("file is too big")
    return wire.File(file_id, file_id, len(content), f"photos/{file_id}")


async def send_message(sandbox: Sandbox, call: Call) -> wire.Message:
    asked = read(call.parameters, SendMessage)
    chat, blank = _address(sandbox, call, asked)
    text = rules.kept_text(asked.text)
    sandbox.rates.admit(chat)
    return describing.message(sandbox, chat, sandbox.post(chat, replace(blank, text=text)))


async def send_photo(sandbox: Sandbox, call: Call) -> wire.Message:
    asked = read(call.parameters, SendPhoto)
    chat, blank = _address(sandbox, call, asked)
    caption = rules.kept_caption(asked.caption)
    rules.check_photo(asked.photo)
    sandbox.rates.admit(chat)
    message = replace(blank, text=caption, photo=sandbox.store_photo(asked.photo))
    return describing.message(sandbox, chat, sandbox.post(chat, message))


async def answer_callback_query(sandbox: Sandbox, call: Call) -> bool:
    asked = read(call.parameters, AnswerCallbackQuery)
    sandbox.presses.answer(asked.callback_query_id, asked.text, asked.show_alert)
    return True


async def set_my_commands(sandbox: Sandbox, call: Call) -> bool:
    asked = read(call.parameters, SetMyCommands)
    for command in asked.commands:
        rules.check_command(command)
    chat_id = asked.scope.chat_id if asked.scope else None
    sandbox.set_menu(asked.commands, chat_id, asked.language_code)
    return True


HANDLERS: Mapping[Method, Callable[[Sandbox, Call], Awaitable[object]]] = {
    Method.GET_ME: get_me,
    Method.GET_CHAT: get_chat,
    Method.GET_UPDATES: get_updates,
    Method.GET_FILE: get_file,
    Method.SEND_MESSAGE: send_message,
    Method.SEND_PHOTO: send_photo,
    Method.ANSWER_CALLBACK_QUERY: answer_callback_query,
    Method.SET_MY_COMMANDS: set_my_commands,
}


def _address(sandbox: Sandbox, call: Call, asked: Send) -> tuple[Chat, Message]:
    """The chat, and a message for it that lacks only its content."""
    if asked.parse_mode:
        # Showing raw markup as if it were what the reader sees would mislead.
        raise BadRequest("the sandbox does not parse markup; send without parse_mode")
    chat = _find_chat(sandbox, asked.chat_id)
    rules.check_bot_may_write(chat)
    markup = asked.reply_markup or wire.ReplyMarkup()
    blank = Message(
        chat_id=chat.id,
        message_id=0,
        topic_id=rules.kept_topic(chat, asked.message_thread_id),
        sender_id=call.bot_id,
        text="",
        sent_at=sandbox.clock(),
        keyboard=markup.inline_keyboard,
        asks_for_reply=markup.force_reply,
        reply_to=_replied_to(sandbox, chat, asked.reply_parameters),
    )
    for button in blank.buttons:
        rules.check_button(button)
    return chat, blank


def _replied_to(sandbox: Sandbox, chat: Chat, asked: ReplyParameters | None) -> int | None:
    if asked is None:
        return None
    if sandbox.message(chat.id, asked.message_id):
        return asked.message_id
    if asked.allow_sending_without_reply:
        return None
    raise BadRequest("message to be replied not found")


def _find_chat(sandbox: Sandbox, chat_id: int) -> Chat:
    chat = sandbox.chat(chat_id)
    if chat is None:
        raise BadRequest("chat not found")
    return chat
