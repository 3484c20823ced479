"""Notices a customer's folder that has vanished, by a list of all who were ever backed up."""

from collections.abc import Iterable
from pathlib import Path

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from workbench.care.tombstones import erased_of


def note_backed_up(home: Home, identities: Iterable[str]) -> None:
    """Adds them to the list. The caller holds the practice's lock."""
    disk.replace(_path(home), "\n".join(sorted({*_backed_up(home), *identities})).encode())


def missing_customers(home: Home) -> list[Ledgers]:
    """Those who have neither a folder nor a tombstone. Only their id is known."""
    absent = {each for each in _backed_up(home) if home.customer_by_id(each) is None}
    lost = absent - erased_of(home)
    return [Ledgers(each, home.path / "customers" / each) for each in sorted(lost)]


def _backed_up(home: Home) -> list[str]:
    words = (disk.read(_path(home)) or b"").decode(errors="replace").split()
    return [each for each in words if each.isalnum()]


def _path(home: Home) -> Path:
    return home.path / PRACTICE / "backed-up.txt"
