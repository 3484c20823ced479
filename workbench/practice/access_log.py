"""Who viewed or changed whose data, from where. It names customers by id and holds no values.

There is one file for each month, outside the customers' folders, so that it outlives an erasure.
"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.event import Value


class Access(Value):
    at: datetime
    who: str
    origin: str  # a network address, or empty for the command line
    action: str
    customer: str | None  # None for the practice itself, or for a list of customers


def record_access(
    home: Home, who: str, origin: str, action: str, customer: str | None = None
) -> None:
    access = Access(at=home.clock(), who=who, origin=origin, action=action, customer=customer)
    if not _folder(home).is_dir():
        disk.make_folder(_folder(home))
    # The newline comes first, so that a line torn by a crash never swallows the next.
    disk.append(_folder(home) / f"{access.at:%Y-%m}.log", b"\n" + msgspec.json.encode(access))


def latest_accesses(home: Home, count: int) -> list[Access]:
    """Newest first."""
    return list(islice(_newest_first(home), count))


def accesses_to(home: Home, customer: str) -> list[Access]:
    return [access for access in _newest_first(home) if access.customer == customer]


def _newest_first(home: Home) -> Iterator[Access]:
    for path in sorted(_folder(home).glob("*.log"), reverse=True):
        for line in reversed((disk.read(path) or b"").split(b"\n")):
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                yield msgspec.json.decode(line, type=Access)


def _folder(home: Home) -> Path:
    return home.path / "access"
