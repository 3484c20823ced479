"""A trainer's side of the chat: pick a customer, and record the session. They see nothing else."""

import re
from datetime import date, datetime
from typing import Final

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Home
from pipelines.records.authority import Trainer
from pipelines.records.event import Value
from pipelines.records.units import ONE_DAY, kst_day
from workbench.chat import interview
from workbench.chat.alerts import advice, alert, operators_phrases, raise_alarm
from workbench.chat.cards import Card, in_rows
from workbench.chat.danger_signs import danger_signs
from workbench.chat.directory import Found
from workbench.chat.incoming import Handled, Incoming, Pressed, Said
from workbench.chat.turns import Turn, unsaved_drafts
from workbench.posts.buttons import Choice
from workbench.posts.posting import CARD_LIFE, Button, Post, post
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import spaced

COMMANDS: Final = ("session", "yesterday")
_NAMES_ON_A_CARD: Final = 60  # Telegram takes about a hundred buttons


class _Picked(Value):
    customer: str  # the id
    until: datetime


def picked_turn(home: Home, update: Incoming) -> Turn | None:
    """A turn about the customer whom this trainer last picked, while the pick lasts."""
    picked = Shelf(home).read(_pick_file(update), _Picked) if update.is_private else None
    return _turn(home, update, picked.customer) if picked and update.at < picked.until else None


def unpick(home: Home, update: Incoming) -> None:
    Shelf(home).remove(_pick_file(update))


def hear(home: Home, said: Said, trainees: list[Found]) -> Handled:
    trainer = next(authority.trainer for _, authority in trainees if authority.trainer)
    turn = picked_turn(home, said)
    if turn is None and len(trainees) == 1:
        turn = _turn(home, said, trainees[0].ledgers.id)
    if turn and turn.is_repeat:
        return turn.end()
    signs = danger_signs(said.text)
    meant = _customer_meant(said.text, trainees, turn) if signs else None
    if meant:
        raise_alarm(Turn(home, *meant, said, "trainer"), signs, "trainer")
    elif signs:
        _alarm_about_nobody(home, said, trainer, signs)
    # A danger sign about somebody else must not become an answer in this customer's draft.
    is_about_the_picked = not signs or (turn and meant and meant.ledgers.id == turn.ledgers.id)
    if said.command:
        _offer_customers(home, said, trainer, trainees)
    elif turn and not said.photo and is_about_the_picked:
        interview.take_words(turn, said, asks_again=not signs)
    return turn.end() if turn else Handled()


def take_press(home: Home, press: Pressed, choice: Choice) -> Handled:
    picked_day: date | None
    match choice.action.split():
        case ["session", customer, day]:
            picked_day = date.fromisoformat(day)
        case _:
            customer, picked_day = choice.shelf.owner, None
    turn = _turn(home, press, customer)
    if turn is None:
        return Handled()
    if turn.is_repeat:
        return turn.end()
    if picked_day is None:
        interview.take_press(turn, choice)
    elif turn.at < choice.post.expires_at:
        interview.open_day(turn, "trainer", picked_day, _warning_of_unsaved(turn))
    else:
        turn.toast = turn.say("chat.stale", speaker="trainer")
    if not turn.toast:
        Shelf(home).write(_pick_file(press), _Picked(customer=customer, until=turn.at + CARD_LIFE))
    return turn.end()


def _offer_customers(home: Home, said: Said, trainer: Trainer, trainees: list[Found]) -> None:
    say, today = Phrases(trainer.language), kst_day(min(said.at, home.clock()))
    day = today - ONE_DAY if said.command == "yesterday" else today
    buttons = [
        Button(label=authority.profile.name, action=f"session {ledgers.id} {day}")
        for ledgers, authority in sorted(trainees, key=lambda each: each.authority.profile.name)
        if authority.is_open_to_trainer
    ]
    hello = say("training.hello", name=trainer.name) if said.command in ("start", "help") else ""
    text = spaced(hello, say("training.pick" if buttons else "training.nobody", day=day))
    for first in range(0, len(buttons) or 1, _NAMES_ON_A_CARD):
        rows = in_rows(buttons[first : first + _NAMES_ON_A_CARD], 2)
        _tell(home, said, Card(text, rows), part=f"names from {first}")


def _turn(home: Home, update: Incoming, customer: str) -> Turn | None:
    """None unless this person is that customer's trainer now, and may record anything of them."""
    ledgers = home.customer_by_id(customer)
    if ledgers is None:
        return None
    authority = read_authority(ledgers)
    is_theirs = authority.trainer is not None and authority.trainer.room == update.place
    if not is_theirs or not authority.is_open_to_trainer:
        return None
    return Turn(home, ledgers, authority, update, "trainer")


def _customer_meant(text: str, trainees: list[Found], turn: Turn | None) -> Found | None:
    """The one who is named, or else whose draft is open, or else the only one. Never a guess."""
    named = [each for each in trainees if _names(text, each.authority.profile.name)]
    in_hand = [Found(turn.ledgers, turn.authority)] if turn and interview.in_hand(turn) else []
    meant = named or in_hand or trainees
    return meant[0] if len(meant) == 1 and "health_data" in meant[0].authority.consents else None


def _names(text: str, name: str) -> bool:
    """Whether the text has the name in full, or as in "두리 회원님" and "두리 씨".

    A given name alone can be an ordinary word.
    """
    in_full = rf"(?<![a-z]){re.escape(name)}(?![a-z])"
    given = rf"(?<!\w){re.escape(name[1:] or name)} ?(?:회원|님|씨)"
    return re.search(f"{in_full}|{given}", text, re.IGNORECASE) is not None


def _warning_of_unsaved(turn: Turn) -> str:
    """Warns of unsaved drafts about the customer whom the trainer leaves for this one."""
    left = picked_turn(turn.home, turn.update)
    if left is None or left.ledgers.id == turn.ledgers.id:
        return ""
    days = tuple(each.day for each in unsaved_drafts(left.shelf, "trainer"))
    return turn.say("training.unsaved", name=left.authority.profile.name, days=days) if days else ""


def _alarm_about_nobody(home: Home, said: Said, trainer: Trainer, signs: tuple[str, ...]) -> None:
    """With no customer in view there is nobody to flag, so the operator has to ask who is meant."""
    say = Phrases(trainer.language)
    text = spaced(advice(say, signs, "trainer"), say("training.say_who"))
    _tell(home, said, Card(text), part="advice")
    text = operators_phrases(home)("alert.from_trainer", name=trainer.name, signs=signs)
    alert(Shelf(home), f"{said.key} alert", text)


def _tell(home: Home, said: Said, card: Card, part: str) -> None:
    message = Post(
        key=f"{said.key} {part}",
        audience="trainer",
        destination=said.place,
        text=card.text,
        buttons=card.buttons,
        user_id=said.user_id,
    )
    post(Shelf(home), message)


def _pick_file(update: Incoming) -> str:
    return f"picked-by-{update.user_id}.json"
