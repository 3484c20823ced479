"""People, chats and messages as the Bot API shows them, quirks included."""

from bridge.sandbox.world import wire
from bridge.sandbox.world.chats import Chat, Message, Person, Photo
from bridge.sandbox.world.rules import BOT_USERNAME, COMMAND
from bridge.sandbox.world.state import Sandbox

ANONYMOUS_ADMIN = wire.User(1_087_968_824, True, "Group", "GroupAnonymousBot")

# The sandbox never decodes a picture, so these are nominal.
_WIDTH, _HEIGHT = 1280, 960


def bot(bot_id: int) -> wire.User:
    return wire.User(bot_id, is_bot=True, first_name="coachbench sandbox", username=BOT_USERNAME)


def user(person: Person) -> wire.User:
    return wire.User(person.id, is_bot=False, first_name=person.name, language_code=person.language)


def chat(shown: Chat) -> wire.Chat:
    if shown.type == "private":
        return wire.Chat(shown.id, shown.type, first_name=shown.title)
    return wire.Chat(shown.id, shown.type, title=shown.title, is_forum=shown.forum)


def message(sandbox: Sandbox, place: Chat, shown: Message) -> wire.Message:
    described = _alone(sandbox, place, shown)
    if replied_to := sandbox.message(place.id, shown.reply_to):
        described.reply_to_message = _alone(sandbox, place, replied_to)
        if place.type == "supergroup" and not described.is_topic_message:
            # A chain of replies has a thread id too, though it is no topic.
            described.message_thread_id = _root(sandbox, replied_to).message_id
    elif described.is_topic_message:
        described.reply_to_message = _topic_creation(described)
    return described


def inaccessible(place: Chat, shown: Message) -> wire.Message:
    return wire.Message(message_id=shown.message_id, chat=chat(place), date=0)


def _alone(sandbox: Sandbox, place: Chat, shown: Message) -> wire.Message:
    topic_id = shown.topic_id if place.forum else None
    described = wire.Message(
        message_id=shown.message_id,
        sender=_sender(sandbox, shown),
        sender_chat=chat(place) if shown.anonymous else None,
        chat=chat(place),
        date=int(shown.sent_at.timestamp()),
        edit_date=int(shown.edited_at.timestamp()) if shown.edited_at else None,
        message_thread_id=topic_id,
        is_topic_message=topic_id is not None,
        reply_markup=wire.ReplyMarkup(shown.keyboard) if shown.keyboard else None,
    )
    if shown.photo:
        described.photo, described.caption = (_size(shown.photo),), shown.text or None
    else:
        described.text = shown.text
        if command := COMMAND.match(shown.text):
            described.entities = (wire.Entity("bot_command", 0, command.end()),)
    return described


def _sender(sandbox: Sandbox, shown: Message) -> wire.User:
    if shown.from_bot:
        return bot(shown.sender_id)
    return ANONYMOUS_ADMIN if shown.anonymous else user(sandbox.person(shown.sender_id))


def _size(photo: Photo) -> wire.PhotoSize:
    return wire.PhotoSize(photo.file_id, photo.file_id, _WIDTH, _HEIGHT, photo.size)


def _root(sandbox: Sandbox, reply: Message) -> Message:
    while earlier := sandbox.message(reply.chat_id, reply.reply_to):
        reply = earlier
    return reply


def _topic_creation(inside: wire.Message) -> wire.Message:
    """What a plain message in a topic seems to reply to."""
    return wire.Message(
        message_id=inside.message_thread_id or 0,
        chat=inside.chat,
        date=inside.date,
        message_thread_id=inside.message_thread_id,
        is_topic_message=True,
        forum_topic_created=wire.ForumTopicCreated(str(inside.message_thread_id), 0x6FB9F0),
    )
