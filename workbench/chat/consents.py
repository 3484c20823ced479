"""Consents in the chat: one card and one button for each, and as easy a way to withdraw."""

from typing import Final

from pipelines.history.authority import read_authority
from pipelines.records.authority import Purpose
from workbench.chat.alerts import alert, operators_phrases
from workbench.chat.cards import Card, button, in_rows
from workbench.chat.turns import Turn
from workbench.posts.posting import Button
from workbench.roster.chat import grant_consent
from workbench.roster.withdrawal import withdraw_consent
from workbench.wording.plain_text import spaced

NOTICE: Final = "chat-v1"  # names the wording of the `notice` phrases: change the two together
_IN_ORDER: Final[tuple[Purpose, ...]] = ("telegram", "health_data", "model")
_NEEDED: Final = ("telegram", "health_data")  # without either, there is no check-in


def ask(turn: Turn, lead: str = "") -> None:
    """Asks for the first consent that is missing, or else welcomes the customer."""
    missing = [each for each in _IN_ORDER if each not in turn.authority.consents]
    if missing:
        _ask_for(turn, missing[0], lead)
    else:
        welcome(turn, lead)


def welcome(turn: Turn, lead: str = "") -> None:
    text = spaced(lead, turn.say("chat.welcome"), turn.say("chat.help"))
    turn.reply(Card(text, ((button(turn.say, "chat.start_button", "/today"),),)))


def show(turn: Turn) -> None:
    say, granted = turn.say, turn.authority.consents
    states = {each: "granted" if each in granted else "absent" for each in _IN_ORDER}
    lines = [say(f"consenting.is_{state}", purpose=each) for each, state in states.items()]
    buttons = [
        Button(label=say(f"consenting.if_{state}", purpose=each), action=f"consent {state} {each}")
        for each, state in states.items()
    ]
    text = "\n".join([say("consenting.title"), *lines])
    turn.offer(Card(text, in_rows(buttons, 1)), needs_consent=False)


def take(turn: Turn, verb: str, name: str) -> None:
    """Acts on a button of `show` or of a notice. `absent` and `granted` name the state shown."""
    say, purpose = turn.say, next(each for each in _IN_ORDER if each == name)
    match verb:
        case "absent":
            _ask_for(turn, purpose)
        case "granted":
            sure = button(say, "consenting.withdraw", f"consent withdraw {purpose}")
            never_mind = button(say, "chat.never_mind", "never_mind")
            menu = Card(say(f"withdrawing.{purpose}"), ((sure, never_mind),))
            turn.offer(menu, needs_consent=False)
        case "grant":
            grant_consent(turn.home, turn.ledgers, purpose, NOTICE, turn.speaker)
            turn.authority = read_authority(turn.ledgers)
            ask(turn)
        case "decline" if purpose in _NEEDED:
            turn.reply(Card(say("consenting.declined")), needs_consent=False)
        case "decline":
            welcome(turn)
        case "withdraw":
            _withdraw(turn, purpose)


def _ask_for(turn: Turn, purpose: Purpose, lead: str = "") -> None:
    agree = button(turn.say, "consenting.agree", f"consent grant {purpose}")
    decline = button(turn.say, "consenting.decline", f"consent decline {purpose}")
    card = Card(spaced(lead, turn.say(f"notice.{purpose}")), ((agree, decline),))
    turn.offer(card, needs_consent=False)


def _withdraw(turn: Turn, purpose: Purpose) -> None:
    withdraw_consent(turn.home, turn.ledgers, purpose, turn.speaker)
    if purpose in _NEEDED:
        say, key = operators_phrases(turn.home), turn.authority.profile.key
        alert(turn.shelf, f"{turn.update.key} alert", say(f"alert.withdrew_{purpose}", key=key))
    turn.reply(Card(turn.say("consenting.withdrawn", purpose=purpose)), needs_consent=False)
