"""Keeps its own account of what was promised and what Telegram got, and holds the home to it.

It reads the ledgers as plain bytes and JSON, so that it shares no mistake with their reader.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from pipelines.records.practice import FEATURES

_NEEDED = {"health_data", "telegram"}
_BARS = ("revision_held", "revision_rejected", "revision_rolled_back", "handed_over")


class Broken(AssertionError):
    """A promise."""


def require(holds, otherwise):
    if not holds:
        raise Broken(otherwise)


def events_in(path):
    """Up to the first line that a crash has spoilt."""
    events = []
    for line in path.read_bytes().split(b"\n")[:-1]:
        try:
            events.append(json.loads(line))
        except ValueError:
            break
    return events


def consents_in(folder):
    consents = set()
    for event in events_in(folder / "authority.jsonl"):
        if event["type"] == "consent_granted":
            consents.add(event["purpose"])
        elif event["type"] == "consent_withdrawn":
            consents.discard(event["purpose"])
    return consents


def features_in(path):
    features = {FEATURES[0]}
    for event in events_in(path):
        if event["type"] == "feature_enabled":
            features.add(event["feature"])
        elif event["type"] == "features_disabled":
            features -= set(event["features"])
    return features


@dataclass
class Witness:
    home: Path
    acknowledged: dict = field(default_factory=dict)  # by ledger: what it must begin with
    approvals: set = field(default_factory=set)  # the revisions that an operator tried to approve
    carried: dict = field(default_factory=dict)  # by chat and text: the revision last reserved
    requests: dict = field(default_factory=dict)  # by revision: the message that Telegram got
    cards: set = field(default_factory=set)
    withdrawn: dict = field(default_factory=dict)  # by customer's folder: no restore undoes these
    doomed: set = field(default_factory=set)  # the folders that an operator tried to erase
    erased: set = field(default_factory=set)  # and those of which they were told that it is done

    def acknowledge(self, stream):
        """Somebody has been told that all that this stream shows is recorded."""
        if stream.folder.name == stream.owner:  # and not a copy that is being prepared
            self.require_kept(stream.path)
            self.acknowledged[stream.path] = b"\n".join([*stream.lines(), b""])
            if stream.name == "authority":
                self.withdrawn[stream.folder] = _NEEDED - consents_in(stream.folder)

    def require_kept(self, path):
        is_erased = path.parent in self.doomed and not path.parent.exists()
        if (rows := self.acknowledged.get(path)) and not is_erased:
            is_kept = path.exists() and path.read_bytes().startswith(rows)
            require(is_kept, f"an acknowledged row of {path.name} was lost")

    def require_all_kept(self):
        for path in self.acknowledged:
            self.require_kept(path)
        for folder in self.erased:
            require(not any(folder.parent.glob(f"{folder.name}*")), "an erased customer came back")
        for folder, purposes in self.withdrawn.items():
            is_back = purposes and folder.exists() and purposes & consents_in(folder)
            require(not is_back, "a withdrawn consent came back")

    def sees_leave_to_send(self, reserved):
        """The last moment at which a withdrawal, a hold or a switch can still stop a send."""
        self.require_all_kept()
        revision, folder = reserved.reservation.revision, reserved.ledgers.folder
        steps = [e for e in events_in(folder / "adaptive.jsonl") if e["revision"] == revision]
        verdicts = [e["type"] for e in steps if e["type"] in ("revision_approved", *_BARS)]
        practice = self.home / "practice" / "practice.jsonl"
        require(revision in self.approvals, "sent, though nobody approved it")
        require(verdicts[-1:] == ["revision_approved"], f"sent after {verdicts}")
        require(steps[0]["content"]["message"] == reserved.text, "sent in other words")
        require(_NEEDED <= consents_in(folder), "sent without consent")
        require("delivery" in features_in(practice), "sent while delivery was off")
        self.carried[reserved.reservation.destination.chat_id, reserved.text] = revision

    def hears(self, message):
        """Returns the revision, if the message is one."""
        if revision := self.carried.get((message.chat_id, message.text)):
            require(revision not in self.requests, "a revision was sent twice")
            self.requests[revision] = message
        elif message.buttons:
            card = next(iter(message.buttons.values()))
            require(card not in self.cards, "a card was sent twice")
            self.cards.add(card)
        return revision

    def require_true_receipts(self, revisions):
        for tracked in revisions:
            message, delivery = self.requests.get(tracked.id), tracked.delivery
            if delivery and delivery.message_id:
                is_true = message and message.has_arrived and message.id == delivery.message_id
                require(is_true, "a receipt names a message that never arrived")
