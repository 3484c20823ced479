"""What can still be trusted in a damaged stream. Each row is sealed, so it vouches for itself."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Final, TypeVar

from pipelines.ledger import disk
from pipelines.ledger.rows import OPENING, Row, first_link, own_hash, stated_predecessor
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import Event

# By their shape and not by line, since the damaged byte may be the newline between two rows.
_ROW: Final = re.compile(rb'\{"prev":"[0-9a-f]{64}","seq":[^\n]*?,"hash":"[0-9a-f]{64}"\}')

E = TypeVar("E", bound=Event)


def sealed_lines(data: bytes) -> list[bytes]:
    return [line for line in _ROW.findall(data) if own_hash(line)]


def salvaged_rows(stream: Stream[E]) -> list[Row[E]]:
    """Every row that is whole, with no promise that none is missing between them."""
    rows = []
    for seq, line in enumerate(sealed_lines(disk.read(stream.path) or b""), 1):
        with suppress(LedgerDamaged):
            rows.append(stream.decode(line, seq))
    return rows


def longest_chain(stream_id: str, copies: Iterable[bytes]) -> list[bytes]:
    """The stream from its first row, taking each from the first of the copies that has it whole."""
    following: dict[bytes, bytes] = {}
    for data in copies:
        for line in sealed_lines(data):
            following.setdefault(stated_predecessor(line), line)
    lines: list[bytes] = []
    link: bytes | None = first_link(stream_id)
    while link and (line := following.get(link, b"")).startswith(OPENING % (link, len(lines) + 1)):
        lines.append(line)
        link = own_hash(line)
    return lines
