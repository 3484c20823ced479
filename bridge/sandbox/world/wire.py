"""The Bot API's objects under Telegram's own field names. An unset field is left out."""

from msgspec import Struct, field

from bridge.sandbox.world.chats import Button


class User(Struct, omit_defaults=True):
    id: int
    is_bot: bool
    first_name: str
    username: str | None = None
    language_code: str | None = None


class Me(User, kw_only=True):
    can_join_groups: bool
    can_read_all_group_messages: bool
    supports_inline_queries: bool


class Chat(Struct, omit_defaults=True):
    id: int
    type: str
    title: str | None = None
    first_name: str | None = None
    is_forum: bool = False


class AcceptedGiftTypes(Struct):
    unlimited_gifts: bool = False
    limited_gifts: bool = False
    unique_gifts: bool = False
    premium_subscription: bool = False
    gifts_from_channels: bool = False


class ChatFullInfo(Chat, kw_only=True):
    """The extra fields mean nothing here, but clients require them."""

    accent_color_id: int
    max_reaction_count: int
    accepted_gift_types: AcceptedGiftTypes


class Entity(Struct):
    type: str
    offset: int
    length: int


class PhotoSize(Struct):
    file_id: str
    file_unique_id: str
    width: int
    height: int
    file_size: int


class File(Struct):
    file_id: str
    file_unique_id: str
    file_size: int
    file_path: str


class ForumTopicCreated(Struct):
    name: str
    icon_color: int


class ReplyMarkup(Struct, omit_defaults=True):
    inline_keyboard: tuple[tuple[Button, ...], ...] = ()
    force_reply: bool = False


class Message(Struct, omit_defaults=True, kw_only=True):
    message_id: int
    sender: User | None = field(name="from", default=None)
    sender_chat: Chat | None = None
    chat: Chat
    date: int
    edit_date: int | None = None
    text: str | None = None
    entities: tuple[Entity, ...] = ()
    photo: tuple[PhotoSize, ...] = ()
    caption: str | None = None
    message_thread_id: int | None = None
    is_topic_message: bool = False
    reply_to_message: "Message | None" = None
    reply_markup: ReplyMarkup | None = None
    forum_topic_created: ForumTopicCreated | None = None


class CallbackQuery(Struct, kw_only=True):
    id: str
    sender: User = field(name="from")
    message: Message
    chat_instance: str
    data: str


class ResponseParameters(Struct, omit_defaults=True):
    retry_after: int | None = None
    migrate_to_chat_id: int | None = None


class Failure(Struct, omit_defaults=True):
    ok: bool
    error_code: int
    description: str
    parameters: ResponseParameters | None = None
