"""Decides what a stream's bytes hold: rows, perhaps a torn tail, or damage. It touches no file.

The head, not the last newline, says what was acknowledged. Damage up to the head is never skipped
or cut, because the lost row could be a withdrawn consent or a safety flag.
"""

import msgspec
from msgspec import Struct

from pipelines.ledger.rows import OPENING, decode_envelope, first_link, own_hash
from pipelines.records.findings import Refusal


class Head(Struct, frozen=True):
    stream: str
    rows: int
    length: int
    hash: str


class LedgerDamaged(Refusal):
    """A stream cannot be trusted, so nothing may be decided from it or added to it."""

    def __init__(self, stream_id: str, problem: str, row: int = 0, offset: int = 0) -> None:
        super().__init__(
            "ledger_damaged", stream=stream_id, problem=problem, row=row, offset=offset
        )
        self.problem, self.row = problem, row


class Chain(Struct, frozen=True):
    """The trustworthy part of a stream."""

    lines: list[bytes]
    head: Head  # where these lines end, which after a crash can be past the stored head
    torn_tail: bytes = b""
    is_settled: bool = True  # the file ends exactly at its stored head
    skipped: bytes = b""  # the rows before `lines`, which had been verified already


_decode_head = msgspec.json.Decoder(Head).decode


def empty_head(stream_id: str) -> Head:
    return Head(stream_id, rows=0, length=0, hash=first_link(stream_id).decode())


def head_after(head: Head, lines: list[bytes]) -> Head:
    """The head once these sealed lines have been added."""
    if not lines:
        return head
    last_hash = own_hash(lines[-1]) or b""
    return Head(head.stream, head.rows + len(lines), head.length + _size(lines), last_hash.decode())


def verify(
    stream_id: str, head_bytes: bytes | None, data: bytes | None, verified: Head | None = None
) -> Chain:
    """`verified` is where an earlier verification of these very bytes ended."""
    head = read_head(stream_id, head_bytes)
    if data is None:
        raise LedgerDamaged(stream_id, "file_lost")
    start = verified if verified and verified.length <= head.length else empty_head(stream_id)
    lines = _acknowledged_lines(start, head, data)
    skipped = data[: start.length]
    if len(data) == head.length:
        return Chain(lines, head, skipped=skipped)
    adopted = _whole_appends(head, data[head.length :])
    end = head_after(head, adopted)
    return Chain(lines + adopted, end, data[end.length :], is_settled=False, skipped=skipped)


def read_head(stream_id: str, head_bytes: bytes | None) -> Head:
    if head_bytes is None:
        raise LedgerDamaged(stream_id, "head_lost")
    try:
        head = _decode_head(head_bytes)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise LedgerDamaged(stream_id, "head_corrupt") from None
    if head.stream != stream_id:
        raise LedgerDamaged(stream_id, "head_corrupt")
    return head


def _acknowledged_lines(start: Head, head: Head, data: bytes) -> list[bytes]:
    # Split on the byte: `str.splitlines` also splits on U+2028, which a customer can type.
    *lines, unfinished = data[start.length : head.length].split(b"\n")
    count, last_hash = _follow(lines, start.hash.encode(), first_seq=start.rows + 1)
    is_broken = count < len(lines)
    if is_broken or unfinished or len(data) < head.length:
        problem = "rows_lost" if len(data) < head.length and not is_broken else "row_corrupt"
        offset = start.length + _size(lines[:count])
        raise LedgerDamaged(head.stream, problem, start.rows + count + 1, offset)
    if (start.rows + count, last_hash.decode()) != (head.rows, head.hash):
        raise LedgerDamaged(head.stream, "head_corrupt")
    return lines


def _whole_appends(head: Head, tail: bytes) -> list[bytes]:
    """The rows past the head that a crash left complete."""
    *lines, _ = tail.split(b"\n")
    count, _ = _follow(lines, head.hash.encode(), first_seq=head.rows + 1)
    while count and decode_envelope(lines[count - 1]).appended_together[-1] != head.rows + count:
        count -= 1
    # Only one append can be torn. A sound row of any other means that rows between were lost.
    torn_from = head.rows + count + 1
    for line in lines[count:]:
        if own_hash(line) and decode_envelope(line).appended_together[0] != torn_from:
            offset = head.length + _size(lines[:count])
            raise LedgerDamaged(head.stream, "row_corrupt", torn_from, offset)
    return lines[:count]


def _follow(lines: list[bytes], previous: bytes, first_seq: int) -> tuple[int, bytes]:
    """How many of the lines continue the chain, and the hash of the last that does."""
    for seq, line in enumerate(lines, first_seq):
        digest = own_hash(line)
        if digest is None or not line.startswith(OPENING % (previous, seq)):
            return seq - first_seq, previous
        previous = digest
    return len(lines), previous


def _size(lines: list[bytes]) -> int:
    return sum(map(len, lines)) + len(lines)
