"""Tells the bridge which customers have a request waiting, so that it reads nobody else's ledger.

A bell is an empty file, and only a hint: the bridge rings them all again from the ledgers when it
starts. Ring and silence one under the customer's lock.
"""

from pathlib import Path

from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers


def ring(home: Home, ledgers: Ledgers) -> None:
    disk.make_folder(_folder(home))
    disk.append(_folder(home) / ledgers.id, b"")


def silence(home: Home, ledgers: Ledgers) -> None:
    (_folder(home) / ledgers.id).unlink(missing_ok=True)


def ringing(home: Home) -> list[Ledgers]:
    bells = sorted(_folder(home).glob("*"))
    return [ledgers for bell in bells if (ledgers := home.customer_by_id(bell.name))]


def _folder(home: Home) -> Path:
    return home.path / "outbox"
