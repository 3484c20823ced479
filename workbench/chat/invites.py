"""One-use links that tie a chat to a customer, or to their trainer. Only a digest is stored."""

import secrets
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from hashlib import sha256
from typing import Final

from msgspec import structs

from pipelines.history.authority import Authority
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import Address, DailyFlow, Trainer
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.units import Language
from workbench.chat.consents import NOTICE
from workbench.chat.incoming import Said
from workbench.chat.turns import Speaker
from workbench.inputs import one_line
from workbench.roster.chat import set_address, set_daily_flow, set_trainer
from workbench.roster.current import form_of
from workbench.roster.form import CustomerForm
from workbench.shelf import Shelf

VALID_FOR: Final = timedelta(days=7)
_FILES: Final[dict[Speaker, str]] = {"customer": "invite.json", "trainer": "trainer-invite.json"}


class Invite(Value):
    digest: str
    by: str
    expires_at: datetime
    prompt_at: time | None = None
    trainer_name: str = ""
    trainer_language: Language = "ko"
    used_by: str | None = None  # the update, which a crash can have us read a second time


@dataclass(frozen=True)
class Invitation:
    speaker: Speaker
    link: str
    expires_at: datetime


def invite(
    home: Home,
    ledgers: Ledgers,
    by: str,
    prompt_at: time | None = None,
    flow: DailyFlow | None = None,
) -> Invitation:
    """A new link, which ends the one before it.

    The flow is set at once. The prompt time belongs to a chat, so it waits for the link to be used.
    """
    invitation = _issue(Shelf(home, ledgers), "customer", by, prompt_at=prompt_at)
    if flow:
        set_daily_flow(home, ledgers, flow, by)
    return invitation


def invite_trainer(
    home: Home, ledgers: Ledgers, name: str, language: Language, by: str
) -> Invitation:
    name = one_line(name, "name")
    return _issue(Shelf(home, ledgers), "trainer", by, trainer_name=name, trainer_language=language)


def open_invite(shelf: Shelf, speaker: Speaker) -> Invite | None:
    stored = shelf.read(_FILES[speaker], Invite)
    is_open = stored and stored.used_by is None and shelf.home.clock() < stored.expires_at
    return stored if is_open else None


def assign_trainer(
    home: Home, ledgers: Ledgers, name: str, language: Language, user_id: int, by: str
) -> bool:
    """Sets a trainer whose Telegram id is known. A link that still waits stops working."""
    trainer = Trainer(name=one_line(name, "name"), user_id=user_id, language=language)
    changed = set_trainer(home, ledgers, trainer, by)
    Shelf(home, ledgers).remove(_FILES["trainer"])
    return changed


def remove_trainer(home: Home, ledgers: Ledgers, by: str) -> bool:
    """Returns whether there was a trainer, or a link that waited for one."""
    shelf = Shelf(home, ledgers)
    was_invited = open_invite(shelf, "trainer") is not None
    shelf.remove(_FILES["trainer"])
    return set_trainer(home, ledgers, None, by) or was_invited


def redeem(home: Home, said: Said) -> tuple[Ledgers, Speaker] | None:
    """Ties the sender of `/start <link>` to its customer, and returns as whom. None if it may not.

    Only a private chat can join, since a group may have anyone in it.
    """
    ledgers = home.customer_by_id(said.argument.partition("-")[0])
    if ledgers is None or not said.is_private:
        return None
    shelf = Shelf(home, ledgers)
    for speaker, name in _FILES.items():
        stored = shelf.read(name, Invite)
        if stored and _admits(stored, said):
            shelf.write(name, structs.replace(stored, used_by=said.key))
            try:
                _tie(home, ledgers, speaker, stored, said)
            except Refusal as refusal:
                if refusal.code not in ("chat_in_use", "trainer_is_the_customer"):
                    raise
                shelf.write(name, stored)  # it reached the wrong person, and still works
                return None
            return ledgers, speaker
    return None


def with_what_they_gave(shelf: Shelf, authority: Authority, form: CustomerForm) -> CustomerForm:
    """The form, with the chat and the consents that came by invite wherever it leaves them out.

    A file that was written before the customer joined cannot know of them, and must not end them.
    """
    present = form_of(authority, authority.programs[-1])
    consents = {
        str(purpose): getattr(present.consent, purpose)
        for purpose, consent in authority.consents.items()
        if consent.notice == NOTICE and getattr(form.consent, purpose) is None
    }
    stored = shelf.read(_FILES["customer"], Invite) if form.telegram is None else None
    has_joined = bool(consents) or (stored is not None and stored.used_by is not None)
    telegram = form.telegram or (present.telegram if has_joined else None)
    consent = structs.replace(form.consent, **consents)
    return structs.replace(form, consent=consent, telegram=telegram)


def _issue(shelf: Shelf, speaker: Speaker, by: str, **terms: object) -> Invitation:
    bot = read_practice(shelf.home).tested_bot
    if bot is None:
        raise Refusal("invite_needs_bot")
    payload = f"{shelf.owner}-{secrets.token_urlsafe(18)}"
    blank = Invite(digest=_digest(payload), by=by, expires_at=shelf.home.clock() + VALID_FOR)
    shelf.write(_FILES[speaker], structs.replace(blank, **terms))
    return Invitation(speaker, f"https://t.me/{bot.username}?start={payload}", blank.expires_at)


def _admits(stored: Invite, said: Said) -> bool:
    is_unused = stored.used_by in (None, said.key) and said.at < stored.expires_at
    return is_unused and secrets.compare_digest(stored.digest, _digest(said.argument))


def _tie(home: Home, ledgers: Ledgers, speaker: Speaker, stored: Invite, said: Said) -> None:
    if speaker == "customer":
        address = Address(user_id=said.user_id, destination=said.place, prompt_at=stored.prompt_at)
        set_address(home, ledgers, address, stored.by)
    else:
        name, language = stored.trainer_name, stored.trainer_language
        trainer = Trainer(name=name, user_id=said.user_id, language=language)
        set_trainer(home, ledgers, trainer, stored.by)


def _digest(payload: str) -> str:
    return sha256(payload.encode()).hexdigest()
