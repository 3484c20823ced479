"""Who has ever been in a backup, so that a folder which vanishes is noticed."""

from collections.abc import Iterable
from pathlib import Path

from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home, Ledgers
from workbench.care.tombstones import erased_of


def enrol(home: Home, identities: Iterable[str]) -> None:
    """For a holder of the practice's lock."""
    disk.replace(_path(home), "\n".join(sorted({*_roll(home), *identities})).encode())


def missing(home: Home) -> list[Ledgers]:
    """Those who have neither a folder nor a tombstone. Only their id is known."""
    absent = {each for each in _roll(home) if home.customer_by_id(each) is None}
    lost = absent - erased_of(home)
    return [Ledgers(each, home.path / "customers" / each) for each in sorted(lost)]


def _roll(home: Home) -> list[str]:
    words = (disk.read(_path(home)) or b"").decode(errors="replace").split()
    return [each for each in words if each.isalnum()]


def _path(home: Home) -> Path:
    return home.path / PRACTICE / "backed-up.txt"
