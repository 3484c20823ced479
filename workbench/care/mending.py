"""What can be made of one stream, from its own bytes and a backup's. It changes nothing."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.rows import Row, joined
from pipelines.ledger.salvage import longest_chain, salvaged_rows, sealed_lines
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import Head, LedgerDamaged, empty_head, head_after, verify


@dataclass(frozen=True)
class Mend:
    stream: Stream[Any]
    lines: list[bytes]  # from the first row, up to any that neither copy has whole
    is_damaged: bool = True
    is_whole: bool = True  # provably: the lines end where the stream's head says that they did
    lost_rows: int | None = 0  # None if there is no head to tell

    @property
    def rows(self) -> list[Row[Any]]:
        """All that is known of the stream, even past a gap."""
        if not self.is_whole:
            return salvaged_rows(self.stream)
        return [self.stream.decode(line, seq) for seq, line in enumerate(self.lines, 1)]


def mend_of(stream: Stream[Any], copy: bytes | None) -> Mend:
    """It refuses what is no damage, and so must not be written over."""
    try:
        lines = stream.lines()
        for seq, line in enumerate(lines, 1):
            stream.decode(line, seq)
    except LedgerDamaged as damage:
        if damage.problem in ("newer_release", "unreadable"):
            raise
        return _of_damage(stream, copy or b"")
    return Mend(stream, lines, is_damaged=False)


def _of_damage(stream: Stream[Any], copy: bytes) -> Mend:
    found = disk.read(stream.path) or b""
    lines, head = longest_chain(stream.id, [found, copy]), _head_of(stream)
    if head is None:
        return Mend(stream, lines, is_whole=False, lost_rows=None)
    if head == head_after(empty_head(stream.id), lines[: head.rows]):
        # Verified, which drops half of a batch past the head.
        return Mend(stream, verify(stream.id, msgspec.json.encode(head), joined(lines)).lines)
    lost_rows = max(head.rows, len(sealed_lines(found))) - len(lines)
    return Mend(stream, lines, is_whole=False, lost_rows=lost_rows if lost_rows > 0 else None)


def _head_of(stream: Stream[Any]) -> Head | None:
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        return msgspec.json.decode(disk.read(stream.head_path) or b"", type=Head)
    return None
