"""One append-only file and its head. Whatever `append` has returned from survives a crash."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import (
    FORMAT_VERSION,
    Entry,
    Envelope,
    Row,
    decode_envelope,
    event_id,
    joined,
    seal,
    stated_hash,
)
from pipelines.ledger.verification import (
    Chain,
    Head,
    LedgerDamaged,
    empty_head,
    head_after,
    read_head,
    verify,
)
from pipelines.records.event import Event
from pipelines.records.findings import Refusal

E = TypeVar("E", bound=Event)


class Checkpoint(msgspec.Struct, frozen=True):
    """How far a stream has been verified, and the hash of all its bytes that far."""

    head: Head
    digest: bytes


class Stream(msgspec.Struct, Generic[E], frozen=True):
    folder: Path
    owner: str  # a customer's id, or "practice"; also the name of the lock that guards it
    name: str
    decoder: msgspec.json.Decoder[E]

    @property
    def id(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.jsonl"

    @property
    def head_path(self) -> Path:
        return self.folder / f"{self.name}.head"

    def create(self) -> None:
        """An empty file with a head, so that a missing head is never normal."""
        disk.append(self.path, b"")
        self._acknowledge(empty_head(self.id))

    def chain(self) -> Chain:
        """The verified rows. It needs no lock and changes nothing."""
        return verify(self.id, *self._head_and_data())

    def chain_since(self, earlier: Checkpoint | None) -> tuple[Chain, Checkpoint]:
        """The verified rows after a checkpoint, and a checkpoint for the next time.

        If the bytes before it have changed, it starts from the first row. Every byte is read and
        hashed, so this refuses whatever `chain` would.
        """
        head, data = self._head_and_data()
        view = memoryview(data or b"")
        hashed = earlier.head.length if earlier else 0
        digest = sha256(view[:hashed])
        verified = earlier.head if earlier and digest.digest() == earlier.digest else None
        chain = verify(self.id, head, data, verified)
        if chain.head.length < hashed:
            digest, hashed = sha256(), 0
        digest.update(view[hashed : chain.head.length])
        return chain, Checkpoint(chain.head, digest.digest())

    def lines(self, known_at: datetime | None = None) -> list[bytes]:
        """The verified lines, without those recorded after `known_at`."""
        lines = self.chain().lines
        if known_at is None:
            return lines
        return list(takewhile(lambda line: decode_envelope(line).recorded_at <= known_at, lines))

    def rows(self, known_at: datetime | None = None) -> list[Row[E]]:
        return [self.decode(line, seq) for seq, line in enumerate(self.lines(known_at), 1)]

    def append(self, held: Held, entries: Sequence[Entry[E]], *, by: str, now: datetime) -> int:
        """Append all of the entries that are new, or none of them. Returns how many were new."""
        held.require(self.owner)
        chain = self.chain()
        known = {self.decode(line, seq).envelope.id for seq, line in enumerate(chain.lines, 1)}
        by_id = {event_id(self.id, entry.key): entry for entry in entries}
        new = {identity: entry for identity, entry in by_id.items() if identity not in known}
        lines = _sealed(chain.head, new, by, now.astimezone(UTC))
        with self._writing():
            if not chain.is_settled:
                self._settle(chain, now)
            if lines:
                # A crashed repair may have left the file's name unsynced, for the head to outlive.
                disk.sync_folder(self.folder)
                disk.append(self.path, joined(lines))
                self._acknowledge(head_after(chain.head, lines))
        return len(lines)

    def settle(self, held: Held, now: datetime) -> None:
        """Makes all that a reader sees durable, before anyone acts on it or calls it done.

        A row that a failed append left behind can be read, and yet be lost in a power cut.
        """
        held.require(self.owner)
        if not self.ends_at_its_head():
            with self._writing():
                self._settle(self.chain(), now)

    def ends_at_its_head(self) -> bool:
        """A quick look, which verifies nothing. In doubt it is False."""
        with suppress(OSError, LedgerDamaged):
            return read_head(self.id, disk.read(self.head_path)).length == self.path.stat().st_size
        return False

    def rewrite(self, held: Held, lines: list[bytes]) -> None:
        """For a restore or repair. After a crash it reads as before, or holds all these lines."""
        held.require(self.owner)
        # Under an empty head, the old rows and the new both read as whole appends. A damaged
        # stream keeps its head, which is what proves the damage.
        with suppress(LedgerDamaged):
            self.chain()
            self._acknowledge(empty_head(self.id))
        disk.replace(self.path, joined(lines))
        self._acknowledge(head_after(empty_head(self.id), lines))

    def decode(self, line: bytes, seq: int) -> Row[E]:
        # The line is exactly as it was written, so what cannot be read came from a newer release.
        try:
            row = Row(decode_envelope(line), self.decoder.decode(line))
        except msgspec.DecodeError:
            raise LedgerDamaged(self.id, "newer_release", seq) from None
        if row.envelope.v != FORMAT_VERSION:
            raise LedgerDamaged(self.id, "newer_release", seq)
        return row

    def _head_and_data(self) -> tuple[bytes | None, bytes | None]:
        # The head first: a writer moves it last, so the file is then at least that long.
        stem = f"{self.folder}/{self.name}"
        try:
            return disk.read(f"{stem}.head"), disk.read(f"{stem}.jsonl")
        except OSError:
            raise LedgerDamaged(self.id, "unreadable") from None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            disk.refuse_symlink(self.folder)
            yield
        except OSError as error:
            raise Refusal("write_failed", stream=self.id, cause=error.strerror) from error

    def _settle(self, chain: Chain, now: datetime) -> None:
        """Finish what a crash interrupted: keep whole appends, and set a torn one aside."""
        if chain.torn_tail:
            stamp = now.astimezone(UTC).strftime("%Y%m%dT%H%M%S%fZ")
            aside = f"{self.name}.torn-after-{chain.head.rows}-{stamp}"
            disk.replace(self.folder / aside, chain.torn_tail)
        # Rows past the head may have been read from pages that a failed sync has dropped. Only
        # writing them again proves that they are on the disk.
        disk.replace(self.path, joined(chain.lines))
        self._acknowledge(chain.head)

    def _acknowledge(self, head: Head) -> None:
        disk.replace(self.head_path, msgspec.json.encode(head))


def _sealed(head: Head, entries: dict[str, Entry[E]], by: str, now: datetime) -> list[bytes]:
    are_several = len(entries) > 1
    first, last = head.rows + 1, head.rows + len(entries)
    lines, previous = [], head.hash
    for seq, (identity, entry) in enumerate(entries.items(), first):
        envelope = Envelope(
            prev=previous,
            seq=seq,
            v=FORMAT_VERSION,
            id=identity,
            at=(entry.at or now).astimezone(UTC),
            recorded_at=now,
            by=by,
            batch_first=first if are_several else None,
            batch_last=last if are_several else None,
        )
        lines.append(seal(envelope, entry.event))
        previous = stated_hash(lines[-1])
    return lines
