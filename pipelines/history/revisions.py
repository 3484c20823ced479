"""A customer's revisions, each with its state and all that was done to it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Final, Literal

from pipelines.history.deliveries import Delivery, advance
from pipelines.ledger.rows import Envelope, Row
from pipelines.records import adaptive as events
from pipelines.records.adaptive import AdaptiveEvent, DeliveryEvent, Kind, Revision, Step
from pipelines.records.opinions import Opinion

State = Literal["proposed", "held", "approved", "activated", "rolled_back", "replaced", "closed"]
OPEN: Final[tuple[State, ...]] = ("proposed", "held", "approved")

_STATE_AFTER: Final[dict[type[Step], State]] = {
    events.RevisionHeld: "held",
    events.RevisionReleased: "proposed",
    events.RevisionApproved: "approved",
    events.RevisionRejected: "closed",
    events.RevisionAcknowledged: "closed",
    events.RevisionLapsed: "closed",
    events.RevisionRolledBack: "rolled_back",
}


@dataclass
class Tracked:
    """A revision with its present state, and every step that was taken on it."""

    id: str
    content: Revision
    state: State
    state_set: Envelope  # who left it in this state, and when
    steps: list[Row[AdaptiveEvent]] = field(default_factory=list)
    delivery: Delivery | None = None
    replaced_by: str | None = None
    reissued_as: str | None = None
    activated_seq: int | None = None
    activates_on: date | None = None
    is_advised_against: bool = False  # by a model that called for a safety hold

    @property
    def is_open(self) -> bool:
        return self.state in OPEN

    @property
    def is_delivered(self) -> bool:
        return self.delivery is not None and self.delivery.state == "delivered"

    @property
    def may_have_arrived(self) -> bool:
        return self.delivery is not None and self.delivery.may_have_arrived

    @property
    def was_never_activated(self) -> bool:
        return self.content.targets is not None and self.activated_seq is None

    @property
    def could_still_go_out(self) -> bool:
        is_live = self.is_open or self.state == "activated"
        return is_live and self.content.message is not None and not self.may_have_arrived

    @property
    def made(self) -> Envelope:
        return self.steps[0].envelope

    @property
    def changes_targets(self) -> bool:
        targets = self.content.targets
        return targets is not None and targets.average != self.content.pins.replaces

    @property
    def opinions(self) -> list[Opinion]:
        """Oldest first. The last is the one that counts."""
        happened = (step.event for step in self.steps)
        return [each.opinion for each in happened if isinstance(each, events.OpinionGiven)]

    @property
    def has_advice_to_hold(self) -> bool:
        """Whether whoever decides on it must first be told that a model advised a safety hold."""
        return self.is_open and self.is_advised_against

    @property
    def unanswered_request(self) -> Row[events.OpinionRequested] | None:
        last = self.last(events.OpinionRequested, events.OpinionGiven)
        if self.is_open and last and isinstance(last.event, events.OpinionRequested):
            return Row(last.envelope, last.event)
        return None

    def last(self, *kinds: type[Step]) -> Row[AdaptiveEvent] | None:
        return next((step for step in reversed(self.steps) if isinstance(step.event, kinds)), None)

    def become(self, state: State, envelope: Envelope) -> None:
        self.state, self.state_set = state, envelope


@dataclass
class Revisions:
    by_id: dict[str, Tracked] = field(default_factory=dict)
    rows: int = 0

    def __iter__(self) -> Iterator[Tracked]:
        return iter(self.by_id.values())

    def __len__(self) -> int:
        return len(self.by_id)

    def of_kind(self, kind: Kind) -> list[Tracked]:
        """Oldest first."""
        return [tracked for tracked in self if tracked.content.kind == kind]

    def open(self, kind: Kind) -> Tracked | None:
        return next((tracked for tracked in self.of_kind(kind) if tracked.is_open), None)

    def awaits_opinion(self, tracked: Tracked) -> bool:
        """Whether a model has yet to answer about it or, for a report, about the plan beside it."""
        plan = self.open("plan") if tracked.content.kind == "report" else tracked
        return plan is not None and plan.unanswered_request is not None

    def latest_issue(self, tracked: Tracked) -> Tracked:
        """The reissue that has taken this revision's place, or else the revision itself.

        A reissue can be lost too. One that was rejected, replaced or rolled back does not count.
        """
        while tracked.reissued_as:
            later = self.by_id[tracked.reissued_as]
            was_sent = later.state == "closed" and later.may_have_arrived
            if not (later.is_open or later.state == "activated" or was_sent):
                break
            tracked = later
        return tracked

    def is_given_up(self, tracked: Tracked) -> bool:
        """Whether nobody waits on its delivery any more: it was abandoned, or it is reissued."""
        is_abandoned = tracked.delivery is not None and tracked.delivery.is_abandoned
        return is_abandoned or self.latest_issue(tracked) is not tracked

    def earlier_issues(self, tracked: Tracked) -> Iterator[Tracked]:
        """The revision that this one reissues, then the one that that reissued, and so on."""
        while tracked.content.reissues:
            tracked = self.by_id[tracked.content.reissues]
            yield tracked


def fold_revisions(rows: Iterable[Row[AdaptiveEvent]]) -> Revisions:
    revisions = Revisions()
    for row in rows:
        revisions.rows = row.envelope.seq
        if isinstance(row.event, events.RevisionProposed):
            _propose(revisions, row.envelope, row.event)
        _apply(revisions.by_id[row.event.revision], row)
    _share_advice_with_the_report(revisions)
    return revisions


def _propose(revisions: Revisions, envelope: Envelope, event: events.RevisionProposed) -> None:
    if previous := revisions.open(event.content.kind):
        previous.become("replaced", envelope)
        previous.replaced_by = event.revision
    if event.content.reissues:
        revisions.by_id[event.content.reissues].reissued_as = event.revision
    tracked = Tracked(event.revision, event.content, "proposed", envelope)
    # The advice is about the customer, so other words or numbers do not answer it.
    if event.content.kind == "plan" and (parent := revisions.by_id.get(event.content.parent or "")):
        tracked.is_advised_against = parent.is_advised_against and parent.activated_seq is None
    revisions.by_id[event.revision] = tracked


def _share_advice_with_the_report(revisions: Revisions) -> None:
    """A report that has waited beside such a plan has its advice, unless the plan went ahead."""
    report, plans = revisions.open("report"), revisions.of_kind("plan")
    if report and plans and (plan := plans[-1]).activated_seq is None:
        stood_beside = plan.is_open or report.made.seq < plan.state_set.seq
        report.is_advised_against = plan.is_advised_against and stood_beside


def _apply(tracked: Tracked, row: Row[AdaptiveEvent]) -> None:
    envelope, event = row.envelope, row.event
    tracked.steps.append(row)
    if state := _STATE_AFTER.get(type(event)):
        tracked.become(state, envelope)
    # A call that failed is no advice, and takes none back.
    if isinstance(event, events.OpinionGiven) and event.opinion.recommendation:
        tracked.is_advised_against = event.opinion.advises_a_hold
    if isinstance(event, DeliveryEvent):
        tracked.delivery = advance(tracked.delivery, envelope, event)
    activating = (events.RevisionActivated, events.SendRequested, events.HandedOver)
    if isinstance(event, activating) and event.activates_on:
        tracked.become("activated", envelope)
        tracked.activated_seq, tracked.activates_on = envelope.seq, event.activates_on
    # A note or report is over once it may have gone out; its delivery tells the rest.
    if tracked.is_open and tracked.may_have_arrived:
        tracked.become("closed", envelope)
