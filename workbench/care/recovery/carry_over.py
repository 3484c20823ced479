"""What must not be forgotten when ledgers go back, as events to add to the staged ledgers."""

from collections.abc import Iterator
from typing import Any, Final, TypeVar

from pipelines.history.practice import Practice
from pipelines.history.revisions import Tracked, fold_revisions
from pipelines.ledger.home import Ledgers
from pipelines.ledger.rows import Entry, Row
from pipelines.ledger.salvage import salvaged_rows
from pipelines.records import adaptive, practice
from pipelines.records.adaptive import AdaptiveEvent, RevisionApproved, RevisionProposed
from pipelines.records.authority import ConsentWithdrawn, FlagsCleared
from pipelines.records.event import Event
from pipelines.records.observations import Corrected, Observed
from workbench.care.tombstones import Tombstones, Withdrawals, grants_of

E = TypeVar("E", bound=Event)

_SENDING_FEATURES: Final[tuple[practice.Feature, ...]] = ("delivery", "hand_over")
_SIGNS_OF_A_SEND: Final = (
    adaptive.SendReserved,
    adaptive.Receipt,
    adaptive.HandedOver,
    adaptive.SendDoubted,
)


def later_settings(staged: list[Row[Any]], live: list[Row[Any]]) -> list[Entry[Any]]:
    """The rows of an authority or practice stream that lie past a gap, or on another branch.

    Each of them sets something, so it can be said again. A catalog version holds only a
    difference, which would be wrong without the one before it.
    """
    known = {row.envelope for row in staged}
    later = [row for row in live if not staged or row.envelope.at >= staged[-1].envelope.at]
    return [
        _again(row, row.event)
        for row in later
        if row.envelope not in known and not isinstance(row.event, practice.CatalogApproved)
    ]


def withdrawals(staged: Ledgers, withdrawn: Withdrawals) -> list[Entry[ConsentWithdrawn]]:
    """For each consent that the staged rows grant, and that was withdrawn afterwards."""
    return [
        Entry(ConsentWithdrawn(purpose=purpose), f"{purpose} granted {at}", at=withdrawn[purpose])
        for purpose, at in grants_of(staged).items()
        if purpose in withdrawn and at <= withdrawn[purpose]
    ]


def open_flags(staged: Ledgers, live: Ledgers) -> list[Entry[Observed]]:
    """Safety is a union: a flag that is open now stays open."""
    known = {row.envelope for row in staged.observations.rows()}
    clearings = (row.event for row in salvaged_rows(live.authority))
    cleared = {flag for each in clearings if isinstance(each, FlagsCleared) for flag in each.events}
    return [
        _again(row, Observed(flow=row.event.flow, day=row.event.day, flags=row.event.flags))
        for row in salvaged_rows(live.observations)
        if isinstance(row.event, Observed | Corrected) and row.event.flags
        if row.envelope.id not in cleared and row.envelope not in known
    ]


def doubts(staged: Ledgers, live: Ledgers) -> list[AdaptiveEvent]:
    """Makes unknown each revision that may have gone out, or that the live ledger says did."""
    revisions = fold_revisions(staged.adaptive.rows())
    events = [row.event for row in salvaged_rows(live.adaptive)]
    sent = {each.revision for each in events if isinstance(each, _SIGNS_OF_A_SEND)}
    doubted: list[AdaptiveEvent] = [
        _doubt(each.id, each.content, events)
        for each in revisions
        if _is_unsettled(each) and (each.id in sent or _is_approved(each))
    ]
    return doubted + list(_made_and_sent_since(events, sent, set(revisions.by_id)))


def new_epoch(
    staged: Practice, tombstones: Tombstones, restored: practice.BackupRestored
) -> list[practice.PracticeEvent]:
    """With sending off, and every erasure and removal that the staged rows lack."""
    erased = sorted(tombstones.erased - staged.erased)
    removed = sorted(tombstones.removed_staff & staged.staff.keys())
    return [
        restored,
        practice.FeaturesDisabled(features=_SENDING_FEATURES, epoch=restored.epoch),
        *(practice.CustomerErased(customer=each) for each in erased),
        *(practice.StaffRemoved(staff_id=each) for each in removed),
    ]


def _made_and_sent_since(
    events: list[AdaptiveEvent], sent: set[str], known: set[str]
) -> Iterator[AdaptiveEvent]:
    """Each revision that the staged rows lack and that went out: proposed, approved, doubted."""
    approvals = {each.revision: each for each in events if isinstance(each, RevisionApproved)}
    for each in (event for event in events if isinstance(event, RevisionProposed)):
        if each.revision in sent - known and each.content.reissues in {None, *known}:
            known.add(each.revision)
            yield each
            if approval := approvals.get(each.revision):
                yield approval
            yield _doubt(each.revision, each.content, events)


def _is_unsettled(tracked: Tracked) -> bool:
    return tracked.delivery is None or tracked.delivery.state not in ("delivered", "unknown")


def _is_approved(tracked: Tracked) -> bool:
    return tracked.state in ("approved", "activated") or tracked.may_have_arrived


def _doubt(
    identity: str, revision: adaptive.Revision, live: list[AdaptiveEvent]
) -> adaptive.SendDoubted:
    """With the message's id if it is known, since in a private chat nobody can look that up."""
    proofs = (each for each in live if isinstance(each, adaptive.Receipt | adaptive.SendDoubted))
    ids = (each.message_id for each in proofs if each.revision == identity and each.message_id)
    return adaptive.SendDoubted(
        revision=identity, destination=revision.pins.destination, message_id=next(ids, None)
    )


def _again(row: Row[Any], event: E) -> Entry[E]:
    key = f"{row.envelope.id} recorded {row.envelope.recorded_at} again"
    return Entry(event, key, at=row.envelope.at)
