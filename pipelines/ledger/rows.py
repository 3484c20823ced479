"""The stored form of a row: one flat JSON object on one line, sealed by a hash of its own bytes.

    {"prev":"<hash>","seq":7,"id":…,"at":…,"recorded_at":…,"by":…,"v":1,"type":…,"hash":"<hash>"}

The chain sits at fixed places at both ends of the line, so checking it needs no JSON parser and
works on rows of any later format version.
"""

from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Final, Generic, TypeVar

import msgspec
from msgspec import Struct

from pipelines.records.event import Event

FORMAT_VERSION: Final = 1
OPENING: Final = b'{"prev":"%b","seq":%d,'
CLOSING: Final = b',"hash":"%b"}'
HASH_LENGTH: Final = 64
CLOSING_LENGTH: Final = len(CLOSING % bytes(HASH_LENGTH))

E_co = TypeVar("E_co", bound=Event, covariant=True)


class Envelope(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What every row says besides its event."""

    prev: str  # the hash of the row before
    seq: int
    id: str
    at: datetime  # when it happened, which may be before it was recorded
    recorded_at: datetime
    by: str
    # The first and last row of an append of several, so that recovery adopts all of it or none.
    batch_first: int | None = None
    batch_last: int | None = None
    v: int  # last, so that it stands next to the event's type

    @property
    def appended_together(self) -> range:
        """The numbers of all the rows of this row's append, which may be this one alone."""
        return range(self.batch_first or self.seq, (self.batch_last or self.seq) + 1)


class Row(Struct, Generic[E_co], frozen=True):
    envelope: Envelope
    event: E_co


@dataclass(frozen=True, slots=True)
class Entry(Generic[E_co]):
    """An event to append. One whose `key` is already in the stream is a repeat, and is dropped."""

    event: E_co
    key: str
    at: datetime | None = None  # when it happened, if that was not now


decode_envelope = msgspec.json.Decoder(Envelope).decode


def first_link(stream_id: str) -> bytes:
    """What row 1 names as its predecessor, so that one stream cannot stand in for another."""
    return sha256(stream_id.encode()).hexdigest().encode()


def event_id(stream_id: str, key: str) -> str:
    return sha256(f"{stream_id}\n{key}".encode()).hexdigest()[:20]


def seal(envelope: Envelope, event: Event) -> bytes:
    """The row's line, without its newline."""
    body = b"%b,%b" % (msgspec.json.encode(envelope)[:-1], msgspec.json.encode(event)[1:-1])
    return body + CLOSING % sha256(body).hexdigest().encode()


def stated_hash(line: bytes) -> str:
    """Unchecked, and so only for a line that has just been sealed."""
    return line.removesuffix(b'"}')[-HASH_LENGTH:].decode()


def stated_predecessor(line: bytes) -> bytes:
    """The hash of the row that this one says it follows."""
    return line.removeprefix(b'{"prev":"')[:HASH_LENGTH]


def own_hash(line: bytes) -> bytes | None:
    """The line's hash, or None if the line does not end in it."""
    digest = sha256(line[:-CLOSING_LENGTH]).hexdigest().encode()
    return digest if line.endswith(CLOSING % digest) else None


def joined(lines: list[bytes]) -> bytes:
    """The bytes of a file that holds these lines."""
    return b"".join(line + b"\n" for line in lines)
