"""A Telegram room belongs to one customer, and never lies in the operators' own group."""

from typing import Final

from pipelines.history.authority import authority_unless_damaged
from pipelines.history.practice import Practice
from pipelines.ledger.home import Home
from pipelines.records.authority import Address, Destination
from pipelines.records.findings import Refusal

ROSTER: Final = "roster"  # the lock to hold, so that no two customers take one key or one room


def rooms_in_use(home: Home) -> dict[Destination, str]:
    """Each Telegram destination, with the key of the customer whose it is."""
    rooms = {}
    for ledgers in home.customers():
        # Authority alone, so that a chat stays taken while another of its streams is damaged.
        authority = authority_unless_damaged(ledgers)
        if authority and authority.destination:
            rooms[authority.destination] = authority.profile.key
    return rooms


def claim_room(rooms: dict[Destination, str], address: Address | None, key: str) -> None:
    """Adds it to `rooms`. A slip in a chat id must not send their health data to another."""
    if address:
        owner = rooms.setdefault(address.destination, key)
        if owner != key:
            raise Refusal("chat_in_use", chat=str(address.destination.chat_id), key=owner)


def refuse_the_review_chat(practice: Practice, address: Address | None) -> None:
    """Whoever is in that group, in any topic, can read every customer's cards."""
    topic = practice.review_topic
    if topic and address and address.destination.chat_id == topic.chat_id:
        raise Refusal("chat_is_for_review", field="telegram.chat_id", chat=str(topic.chat_id))
