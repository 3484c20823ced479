"""Acting as a person: what they can do in one chat, and what they read there."""

from datetime import datetime
from urllib.parse import parse_qs, urlsplit

from bridge.sandbox.world import describing, rules, wire
from bridge.sandbox.world.chats import Chat, Message, Photo
from bridge.sandbox.world.presses import Press
from bridge.sandbox.world.state import PATIENCE_S, Sandbox


class Seat:
    """A user in a chat, by default their private one, and in one of its topics.

    What Telegram would not let them do raises a `ValueError` or the Bot API's `ApiError`.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        user_id: int,
        chat_id: int | None = None,
        topic_id: int | None = None,
        *,
        anonymous: bool = False,
    ) -> None:
        self._sandbox = sandbox
        self.user_id = sandbox.person(user_id).id
        self.chat_id = chat_id or user_id
        self.topic_id = topic_id
        self._anonymous = anonymous
        self._read_up_to = 0
        if self.chat_id > 0 and (self.chat_id != user_id or anonymous):
            raise ValueError("only its own user can be in a private chat, and not anonymously")

    def say(
        self, text: str, *, reply_to: Message | None = None, sent_at: datetime | None = None
    ) -> Message:
        return self._post(rules.kept_text(text), None, reply_to, sent_at)

    def send_photo(
        self, content: bytes, caption: str = "", *, reply_to: Message | None = None
    ) -> Message:
        text = rules.kept_caption(caption)
        return self._post(text, self._sandbox.store_photo(content), reply_to, None)

    def follow(self, link: str) -> Message:
        """Open a `https://t.me/<bot>?start=<payload>` link, and press Start."""
        url = urlsplit(link.strip())
        if url.hostname != "t.me" or url.path != f"/{rules.BOT_USERNAME}":
            raise ValueError(f"the link must begin with https://t.me/{rules.BOT_USERNAME}")
        query = parse_qs(url.query)
        is_private = self.chat_id > 0
        [payload, *_] = query.get("start" if is_private else "startgroup", [""])
        command = "/start" if is_private else f"/start@{rules.BOT_USERNAME}"
        # Telegram drops a payload that it does not allow, and starts the bot without one.
        return self.say(
            f"{command} {payload}" if rules.START_PAYLOAD.fullmatch(payload) else command
        )

    def edit(self, message: Message, text: str) -> Message:
        if message.sender_id != self.user_id:
            raise ValueError("only its sender can edit a message")
        edited = self._sandbox.rewrite(message, rules.kept_text(text))
        self._tell_bot("edited_message", edited)
        return edited

    def press(self, label: str, on: Message | None = None) -> Press:
        """Press a button of a message, by default of the bot's latest that has such a button."""
        for message in [on] if on else reversed(self.received()):
            for button in message.buttons:
                if button.text == label and button.callback_data:
                    return self.press_data(button.callback_data, message)
        raise ValueError(f"no button is labelled {label!r}")

    def press_data(self, data: str, on: Message, *, inaccessible: bool = False) -> Press:
        """Send any data as if from a message, as an altered client can."""
        chat = self._chat(on.chat_id)
        press = self._sandbox.presses.add()
        query = wire.CallbackQuery(
            id=press.id,
            sender=describing.user(self._sandbox.person(self.user_id)),
            message=describing.inaccessible(chat, on)
            if inaccessible
            else describing.message(self._sandbox, chat, on),
            chat_instance=str(chat.id),
            data=data,
        )
        self._sandbox.updates.add("callback_query", query)
        return press

    def received(self) -> list[Message]:
        """All that the bot has sent to this chat and topic."""
        messages = self._sandbox.messages(self.chat_id)
        return [each for each in messages if each.from_bot and each.topic_id == self.topic_id]

    def unread(self) -> list[Message]:
        """The bot's messages that this seat has not read yet, which are then read."""
        messages = [each for each in self.received() if each.message_id > self._read_up_to]
        if messages:
            self._read_up_to = messages[-1].message_id
        return messages

    def next_message(self, timeout: float = PATIENCE_S) -> Message:
        """Read the bot's oldest unread message, waiting for one if need be."""
        message = self.first_after(self._read_up_to, timeout)
        if message is None:
            raise TimeoutError(f"the bot sent nothing to chat {self.chat_id} within {timeout} s")
        self._read_up_to = message.message_id
        return message

    def first_after(self, message_id: int, timeout: float) -> Message | None:
        def look() -> Message | None:
            return next((each for each in self.received() if each.message_id > message_id), None)

        return self._sandbox.wait_in(self.chat_id, look, timeout)

    def _post(
        self, text: str, photo: Photo | None, reply_to: Message | None, sent_at: datetime | None
    ) -> Message:
        chat = self._chat(self.chat_id)
        unnumbered = Message(
            chat_id=chat.id,
            message_id=0,
            topic_id=rules.kept_topic(chat, self.topic_id),
            sender_id=self.user_id,
            text=text,
            sent_at=sent_at or self._sandbox.clock(),
            from_bot=False,
            anonymous=self._anonymous,
            photo=photo,
            reply_to=reply_to.message_id if reply_to else None,
        )
        message = self._sandbox.post(chat, unnumbered)
        self._tell_bot("message", message)
        return message

    def _tell_bot(self, kind: str, message: Message) -> None:
        chat = self._chat(message.chat_id)
        replied_to = self._sandbox.message(chat.id, message.reply_to)
        if not self._sandbox.privacy_mode or rules.passes_privacy_mode(chat, message, replied_to):
            self._sandbox.updates.add(kind, describing.message(self._sandbox, chat, message))

    def _chat(self, chat_id: int) -> Chat:
        chat = self._sandbox.chat(chat_id)
        if chat is None:
            raise ValueError(f"there is no group {chat_id}: add it first")
        return chat
