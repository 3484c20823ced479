"""One update being answered, and what a conversation remembers from one to the next.

A turn writes to the ledger, then asks for its posts, and stores the conversation last. If it is
cut short it is taken again from the same conversation, and its dedupe keys make that harmless.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from msgspec import structs

from pipelines.history.authority import Authority
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.observations import Flow
from pipelines.records.units import kst_day
from workbench.chat.cards import Card
from workbench.chat.incoming import Handled, Incoming, Saved, WantedPhoto
from workbench.checkin.drafts import Draft
from workbench.posts.posting import CARD_LIFE, Post, post
from workbench.shelf import CONVERSATION_FILES, Shelf
from workbench.wording.phrases import Phrases

Speaker = Literal["customer", "trainer"]


class Conversation(Value):
    drafts: tuple[Draft, ...] = ()  # the last is the one in hand
    cursor: str = ""  # the version of that draft, which its cards name
    open_until: datetime | None = None  # while its card lasts, what is typed is an answer
    menu: str = ""  # the version of the one menu whose buttons still work
    last_typed: tuple[datetime, int] | None = None  # the time and id of the latest answer
    last_update: str = ""
    last_saved: tuple[Flow, date] | None = None  # by that update


def unsaved_drafts(shelf: Shelf, speaker: Speaker) -> list[Draft]:
    """Drafts with answers that the ledger lacks. A damaged file has none, so stops no prompt."""
    with suppress(Refusal):
        return [each for each in _stored_conversation(shelf, speaker).drafts if each.has_news]
    return []


def last_answered_at(shelf: Shelf) -> datetime | None:
    """When the customer last moved a check-in on, if its card is still unanswered."""
    with suppress(Refusal):
        conversation = _stored_conversation(shelf, "customer")
        return conversation.open_until - CARD_LIFE if conversation.open_until else None
    return None


def _stored_conversation(shelf: Shelf, speaker: Speaker) -> Conversation:
    return shelf.read(CONVERSATION_FILES[speaker], Conversation) or Conversation()


@dataclass
class Turn:
    home: Home
    ledgers: Ledgers
    authority: Authority
    update: Incoming
    speaker: Speaker
    toast: str = ""
    photo: WantedPhoto | None = None
    saved: tuple[Flow, date] | None = None
    conversation: Conversation = field(init=False)

    def __post_init__(self) -> None:
        self.conversation = self._stored = _stored_conversation(self.shelf, self.speaker)

    @property
    def shelf(self) -> Shelf:
        return Shelf(self.home, self.ledgers)

    @property
    def say(self) -> Phrases:
        trainer = self.authority.trainer if self.speaker == "trainer" else None
        return Phrases((trainer or self.authority.profile).language)

    @property
    def at(self) -> datetime:
        """Telegram's time, unless its clock is ahead of ours: no day may lie in the future."""
        return min(self.update.at, self.home.clock())

    @property
    def today(self) -> date:
        return kst_day(self.at)

    @property
    def is_repeat(self) -> bool:
        """Whether this update has been answered already, before a crash."""
        return self._stored.last_update == self.update.key

    def remember(self, **changes: object) -> None:
        self.conversation = structs.replace(self.conversation, **changes)

    def reply(
        self, card: Card, *, part: str = "card", subject: str = "", needs_consent: bool = True
    ) -> None:
        """Posts the card to whoever spoke. `part` tells apart the replies to one update."""
        message = Post(
            key=f"{self.update.key} {part}",
            audience=self.speaker,
            destination=self.update.place,
            text=card.text,
            buttons=card.buttons,
            user_id=self.update.user_id,
            subject=subject,
            source=self._stored.cursor,
            needs_consent=needs_consent,
        )
        post(self.shelf, message)

    def tell(self, name: str, /, **params: object) -> None:
        self.reply(Card(self.say(name, **params)))

    def offer(self, menu: Card, *, needs_consent: bool = True) -> None:
        """Shows a menu, and ends the one before it."""
        self.remember(menu=f"menu of {self.update.key}")
        self.reply(menu, subject=self.conversation.menu, needs_consent=needs_consent)

    def end(self) -> Handled:
        """Stores the conversation, and says what is left for the bridge to do."""
        if self.conversation != self._stored:
            self._store()
        saved = self._stored.last_saved if self.is_repeat else self.saved
        unconfirmed = Saved(self.ledgers, *saved, self.update.key) if saved else None
        return Handled(self.toast, self.photo, unconfirmed)

    def _store(self) -> None:
        """Without its drafts, if the consent to keep them has been withdrawn meanwhile."""
        with self.shelf.lock_what_was_said():
            if not self.shelf.may_keep_what_was_said():
                self.conversation = Conversation(menu=self.conversation.menu)
            self.remember(last_update=self.update.key, last_saved=self.saved)
            self.shelf.write(CONVERSATION_FILES[self.speaker], self.conversation)
