"""The selector's own ledger, which allows one attempt for each saved check-in. It holds no words.

It lies among a customer's chat files: it is erased with them, and damage to it stops nothing else.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from typing import Final, Literal

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.locks import Held
from pipelines.ledger.rows import Entry
from pipelines.ledger.streams import Stream
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.event import Event, stored_type
from workbench.models.selector.contract import Variant
from workbench.models.selector.telemetry import Outcome

NAME: Final = "expression"
_PATIENCE_S: Final = 0.25  # the lock is held only to write a row, and a customer is waiting


class _Step(Event):
    key: str  # `daily:<event id>`
    surface: Literal["daily"]
    mode: Literal["shadow", "enabled"]
    text_digest: str  # of the whole confirmation, with the canonical line


class AttemptStarted(_Step):
    request_digest: str


class Finalized(_Step):
    outcome: Outcome
    variant: Variant  # what the model chose, which in shadow is not what was shown


Decision = AttemptStarted | Finalized
_DECODER: Final = msgspec.json.Decoder(Decision)


@dataclass(frozen=True)
class Decisions:
    """Its methods raise `Refusal` or `OSError` when the ledger cannot be trusted or written."""

    home: Home
    ledgers: Ledgers

    @property
    def stream(self) -> Stream[Decision]:
        return Stream(self.ledgers.folder / "chat", f"{self.ledgers.id}.{NAME}", NAME, _DECODER)

    @property
    def exists(self) -> bool:
        """An empty file with no head is a start that was cut short, and nothing is lost with it."""
        path = self.stream.path
        return self.stream.head_path.exists() or (path.exists() and path.stat().st_size > 0)

    def earlier(self, key: str) -> Finalized | Literal["closed_now"] | None:
        """What was decided before. An unfinished claim is closed, and never waited for."""
        if not self.exists:
            return None
        with self._locked() as held:
            step = self._latest(held, key)
            if isinstance(step, AttemptStarted):
                self._append(held, _finalized(step, "claim_incomplete_canonical", "canonical"))
                return "closed_now"
        return step

    def claim(self, attempt: AttemptStarted) -> bool:
        """Whether the one attempt is ours. If so, that is on the disk."""
        with self._locked() as held:
            if not self.exists:
                # Without its parents, so that a late write never brings an erased customer back.
                self.stream.folder.mkdir(disk.FOLDER_MODE, exist_ok=True)
                self.stream.create()
            return self._latest(held, attempt.key) is None and self._append(held, attempt)

    def finalize(self, attempt: AttemptStarted, outcome: Outcome, variant: Variant) -> bool:
        """False if another has closed the claim, so that this result has come too late."""
        with self._locked() as held:
            is_open = self._latest(held, attempt.key) == attempt
            return is_open and self._append(held, _finalized(attempt, outcome, variant))

    def set_aside_if_damaged(self) -> bool:
        """Nothing is decided from old rows, so the way back is to begin anew."""
        try:
            if self.exists:
                self.stream.rows()
        except LedgerDamaged as damage:
            if damage.problem == "newer_release":
                raise
            self._set_aside()
            return True
        return False

    def _set_aside(self) -> None:
        stream, stamp = self.stream, self.home.clock().astimezone(UTC).strftime("%Y%m%dT%H%M%S%fZ")
        with self.home.lock(stream.owner):
            if stream.path.exists():
                disk.move(stream.path, self.ledgers.folder / f"{NAME}.aside-{stamp}")
            stream.head_path.unlink(missing_ok=True)

    @contextmanager
    def _locked(self) -> Iterator[Held]:
        with self.home.lock(self.stream.owner, _PATIENCE_S) as held:
            yield held

    def _latest(self, held: Held, key: str) -> Decision | None:
        stream = self.stream
        for path in (stream.folder, stream.path, stream.head_path):
            disk.require_unexposed(path)
        stream.settle(held, self.home.clock())
        steps = [row.event for row in stream.rows() if row.event.key == key]
        return steps[-1] if steps else None

    def _append(self, held: Held, step: Decision) -> bool:
        entry = Entry(step, f"{step.key} {stored_type(step)}")
        return self.stream.append(held, [entry], by=NAME, now=self.home.clock()) == 1


def _finalized(attempt: AttemptStarted, outcome: Outcome, variant: Variant) -> Finalized:
    return Finalized(
        key=attempt.key,
        surface=attempt.surface,
        mode=attempt.mode,
        text_digest=attempt.text_digest,
        outcome=outcome,
        variant=variant,
    )
