"""Notices that the bridge was away, and keeps that for the operator until it is dismissed."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from msgspec import structs

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.posts.posting import Post, post
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

SHORTEST: Final = timedelta(hours=1)
_TELEGRAM_KEEPS_MESSAGES: Final = timedelta(hours=24)
_PULSE: Final = timedelta(minutes=5)
_FILE: Final = "pulse.json"
_LOCK: Final = "pulse"


class Outage(Value):
    since: datetime
    until: datetime

    @property
    def length(self) -> timedelta:
        return self.until - self.since

    def text(self, say: Phrases) -> str:
        name = "long_outage" if self.length > _TELEGRAM_KEEPS_MESSAGES else "outage"
        return say(f"agenda.{name}", since=self.since, until=self.until)


class _Pulse(Value):
    at: datetime
    outage: Outage | None = None  # the longest that nobody has dismissed


def note_alive(home: Home, *, has_prompts: bool) -> None:
    """Records that the bridge is running, and notices a gap since the last such record.

    A gap is no outage for a practice with no prompts and no review topic, which may run its bridge
    only to send plans.
    """
    shelf, now = Shelf(home), home.clock()
    with home.lock(_LOCK):
        last = shelf.read(_FILE, _Pulse)
        if last and timedelta() <= now - last.at < _PULSE:
            return
        outage = last.outage if last else None
        if last and now - last.at >= SHORTEST:
            gap = Outage(since=last.at, until=now)
            if _tell_the_topic(shelf, gap) or has_prompts:
                outage = outage if outage and outage.length > gap.length else gap
        shelf.write(_FILE, _Pulse(at=now, outage=outage))


def undismissed(home: Home) -> Outage | None:
    with suppress(Refusal):  # the bridge reports a damaged file, and the queue still opens
        if pulse := Shelf(home).read(_FILE, _Pulse):
            return pulse.outage
    return None


def dismiss(home: Home) -> bool:
    shelf = Shelf(home)
    with home.lock(_LOCK):
        pulse = shelf.read(_FILE, _Pulse)
        if pulse is None or pulse.outage is None:
            return False
        shelf.write(_FILE, structs.replace(pulse, outage=None))
    return True


def _tell_the_topic(shelf: Shelf, outage: Outage) -> bool:
    """Returns whether there is a review topic to tell."""
    practice = read_practice(shelf.home)
    if practice.review_topic is None:
        return False
    notice = Post(
        key=f"outage {outage.since.isoformat()}",
        audience="operators",
        destination=practice.review_topic,
        text=outage.text(Phrases(practice.review_language)),
    )
    post(shelf, notice)
    return True
