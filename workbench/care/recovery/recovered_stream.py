"""What can be had of one stream, from its own bytes and a backup's copy. It changes nothing."""

from dataclasses import dataclass
from typing import Any

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.rows import Row, joined
from pipelines.ledger.salvage import longest_chain, salvaged_rows, sealed_lines
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import (
    LedgerDamaged,
    empty_head,
    head_after,
    read_head,
    verify,
)
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class RecoveredStream:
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


def recover_stream(stream: Stream[Any], copy: bytes | None) -> RecoveredStream:
    """Raises for a newer release's rows or an unreadable file, which must not be written over."""
    try:
        lines = stream.lines()
        for seq, line in enumerate(lines, 1):
            stream.decode(line, seq)
    except LedgerDamaged as damage:
        if damage.problem in ("newer_release", "unreadable"):
            raise
        return _salvage(stream, copy or b"")
    return RecoveredStream(stream, lines, is_damaged=False)


def outlook_lines(say: Phrases, streams: list[RecoveredStream]) -> list[str]:
    """What a repair would make of each damaged stream, for a terminal or a screen."""
    return [_outlook(say, each) for each in streams if each.is_damaged]


def _outlook(say: Phrases, recovered: RecoveredStream) -> str:
    name, rows, lost = recovered.stream.name, len(recovered.lines), recovered.lost_rows
    if recovered.is_whole:
        return say("mend.whole", stream=name, rows=rows, lost=lost)
    return say("mend.loses" if lost else "mend.may_lose", stream=name, rows=rows, lost=lost)


def _salvage(stream: Stream[Any], copy: bytes) -> RecoveredStream:
    found = disk.read(stream.path) or b""
    lines = longest_chain(stream.id, [found, copy])
    try:
        head = read_head(stream.id, disk.read(stream.head_path))
    except LedgerDamaged:
        return RecoveredStream(stream, lines, is_whole=False, lost_rows=None)
    if head == head_after(empty_head(stream.id), lines[: head.rows]):
        # Verified, which drops half of a batch past the head.
        return RecoveredStream(
            stream, verify(stream.id, msgspec.json.encode(head), joined(lines)).lines
        )
    lost_rows = max(head.rows, len(sealed_lines(found))) - len(lines)
    return RecoveredStream(
        stream, lines, is_whole=False, lost_rows=lost_rows if lost_rows > 0 else None
    )
