"""The bridge's side of the posts, by the outbox's rules: recheck, reserve, call, record."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count

from msgspec import structs

from pipelines.history.authority import Authority, read_authority
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.authority import Destination
from pipelines.records.findings import Refusal
from workbench.bells import POSTS
from workbench.posts.buttons import callback_data
from workbench.posts.posting import Lane, Phase, Posted, Words, changing, posted
from workbench.shelf import Shelf

Keyboard = list[list[tuple[str, str]]]  # rows of labels, each with its callback data


@dataclass(frozen=True)
class Ready:
    """Permission to make one call."""

    text: str
    keyboard: Keyboard


@dataclass(frozen=True)
class Recovered:
    interrupted: int
    paused_until: datetime | None  # a pause that Telegram asked for outlives a restart


def recover(home: Home) -> Recovered:
    """For a bridge that has just started: whatever the last one left reserved is unknown."""
    interrupted, pauses = 0, []
    for shelf in [Shelf(home), *(Shelf(home, each) for each in home.customers())]:
        with suppress(Refusal):
            for record in posted(shelf):
                if record.phase == "reserved":
                    settle(shelf, record, "unknown", cause="interrupted")
                    interrupted += 1
                elif record.phase == "waiting":
                    POSTS.ring(home, Lane(shelf, record.audience).name)
                elif record.retry_after_s:
                    pauses.append(record.changed_at + timedelta(seconds=record.retry_after_s))
    return Recovered(interrupted, max(pauses, default=None))


def lane_named(home: Home, name: str) -> Lane | None:
    """None, and its bell silenced, if the customer has been erased."""
    owner, _, audience = name.partition(".")
    if shelf := Shelf.of(home, owner):
        return Lane(shelf, audience)
    POSTS.silence(home, name)
    return None


def next_waiting(lane: Lane) -> Posted | None:
    """The lane's oldest post that may still be sent. Older ones that may not are cancelled."""
    first = next(filter(lane.waits_with, posted(lane.shelf)), None)
    if first and not _obstacle(lane.shelf, first):
        return first  # the usual case, which needs no lock
    with changing(lane.shelf) as records:
        for record in list(filter(lane.waits_with, records.values())):
            if not (cause := _obstacle(lane.shelf, record)):
                return record
            records[record.id] = _moved(lane.shelf, record, "cancelled", cause)
        POSTS.silence(lane.shelf.home, lane.name)
    return None


def cancel_barred(shelf: Shelf) -> None:
    """Cancels now, and deletes the words of, each waiting post that may no longer be sent."""
    with changing(shelf) as records:
        for record in list(records.values()):
            if record.phase == "waiting" and (cause := _obstacle(shelf, record)):
                records[record.id] = _moved(shelf, record, "cancelled", cause)


def reserve(shelf: Shelf, record: Posted) -> Ready | None:
    """Durably claims the one send, or returns None if it may not be made."""
    # The owner's lock too, so that nothing is reserved once a withdrawal has returned.
    with shelf.home.lock(shelf.owner), changing(shelf) as records:
        if record.id not in records:  # its customer has just been erased
            return None
        record = records[record.id]
        if record.phase != "waiting" or _obstacle(shelf, record):
            return None
        words = shelf.read(record.words_file, Words)
        if words is None:
            records[record.id] = _moved(shelf, record, "cancelled", "words_lost")
            return None
        reserved = _moved(shelf, record, "reserved")
        records[record.id] = structs.replace(reserved, attempt=record.attempt + 1)
    places = count()
    keyboard = [
        [(label, callback_data(shelf, record, next(places))) for label in row]
        for row in words.labels
    ]
    return Ready(words.text, keyboard)


def settle(
    shelf: Shelf,
    record: Posted,
    phase: Phase,
    *,
    message_id: int | None = None,
    cause: str | None = None,
    retry_after_s: int | None = None,
) -> None:
    """Records what came of a reservation. Only a call that provably never left may wait again."""
    with changing(shelf) as records:
        if record.id not in records:  # its customer was erased while it was in flight
            return
        moved = _moved(shelf, records[record.id], phase, cause)
        records[record.id] = structs.replace(
            moved, message_id=message_id, retry_after_s=retry_after_s
        )


def _moved(shelf: Shelf, record: Posted, phase: Phase, cause: str | None = None) -> Posted:
    return structs.replace(record, phase=phase, cause=cause, changed_at=shelf.home.clock())


def _obstacle(shelf: Shelf, record: Posted) -> str | None:
    """Why the post may not go out after all, by what holds now."""
    if shelf.home.clock() >= record.expires_at:
        return "expired"
    if record.audience in ("operators", "alert"):
        if record.destination != read_practice(shelf.home).review_topic:
            return "address_changed"
        if not record.subject:  # it is about no revision: a safety alert must go whatever holds
            return None
    return _obstacle_in(read_authority(shelf.ledgers), record) if shelf.ledgers else None


def _obstacle_in(authority: Authority, record: Posted) -> str | None:
    room: Destination | None
    match record.audience:
        case "customer":
            room = authority.destination
            has_consent = "telegram" in authority.consents and not authority.asks_for_erasure
        case "trainer":
            room = authority.trainer.room if authority.trainer else None
            has_consent = authority.is_open_to_trainer
        case "operators" | "alert":
            room, has_consent = record.destination, authority.is_open_to_telegram
    if record.destination != room:
        return "address_changed"
    return "consent_missing" if record.needs_consent and not has_consent else None
