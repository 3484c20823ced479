"""What follows a danger sign, at once: advice, an alert, a flag that holds coaching, a handoff."""

from contextlib import suppress
from typing import Final

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.ledger.rows import Entry
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.observations import Flow, Observed
from workbench.case import locked_case
from workbench.chat.cards import Card
from workbench.chat.handoff import hand_off
from workbench.chat.incoming import Said
from workbench.chat.turns import Speaker, Turn
from workbench.posts.posting import REMEMBERED_FOR, Post, post
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import excerpt, spaced

QUOTED_CHARACTERS: Final = 500


def raise_alarm(turn: Turn, signs: tuple[str, ...], flow: Flow) -> None:
    """The advice comes first, and depends on nothing: not on a ledger, nor on a consent."""
    turn.reply(Card(advice(turn.say, signs, turn.speaker)), part="advice", needs_consent=False)
    consents, profile = turn.authority.consents, turn.authority.profile
    say = operators_phrases(turn.home)
    lines = [say("alert.title", name=profile.name, key=profile.key)]
    if turn.authority.is_open_to_telegram:
        lines.append(say("alert.signs", signs=signs, speaker=turn.speaker))
        if isinstance(turn.update, Said):
            lines.append(f"“{excerpt(turn.update.text, QUOTED_CHARACTERS)}”")
    next_step = say("alert.held" if "health_data" in consents else "alert.not_recorded")
    alert(turn.shelf, f"{turn.update.key} alert", spaced("\n".join(lines), next_step))
    if "health_data" in consents:
        # A damaged ledger holds all coaching by itself.
        with suppress(LedgerDamaged), locked_case(turn.home, turn.ledgers, turn.speaker) as case:
            flag = Observed(flow=flow, day=turn.today, flags=signs)
            case.observe_once([Entry(flag, f"{turn.update.key} flag", turn.at)])
        if turn.speaker == "customer":
            hand_off(turn.shelf, turn.authority, turn.today, ["hold"])


def advice(say: Phrases, signs: tuple[str, ...], speaker: Speaker) -> str:
    kinds = [sign if sign in ("self_harm", "pregnancy", "purging") else "body" for sign in signs]
    return spaced(*(say(f"advice_to_{speaker}.{kind}") for kind in dict.fromkeys(kinds)))


def alert(shelf: Shelf, key: str, text: str) -> None:
    """Posts to the review topic. With none, nobody is alerted, and only the queue shows a flag."""
    if topic := read_practice(shelf.home).review_topic:
        message = Post(
            key=key, audience="alert", destination=topic, text=text, lasts=REMEMBERED_FOR
        )
        post(shelf, message)


def operators_phrases(home: Home) -> Phrases:
    return Phrases(read_practice(home).review_language)
