"""What every kind of revision starts from: an order, and the case as it stands."""

from dataclasses import dataclass, field

from msgspec import structs

from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Choices, Kind, Origin, Pins, Revision
from pipelines.records.candidate import Decision
from pipelines.records.event import digest_of
from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.wording.messages.advice import MAX_ACTIONS
from workbench.wording.plain_text import CAPTION_UNITS, MESSAGE_UNITS, normalised, one_message


@dataclass(frozen=True)
class Order:
    """What is to be made, and where it comes from."""

    origin: Origin
    choices: Choices = field(default_factory=Choices)
    reason: str | None = None  # the operator's, for the record
    parent: Tracked | None = None  # the revision that it follows from
    reissues: Tracked | None = None


@dataclass(frozen=True)
class Verdict:
    """What a plan decides, and why. A note or a report has the empty one."""

    decision: Decision | None = None
    reasons: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


def revision_id(case: Case, revision: Revision) -> str:
    """It holds a digest of the whole content, so that an id can never come to mean other words."""
    return f"{case.customer.ledgers.id}-{digest_of(revision)[:16]}"


def blank_revision(case: Case, kind: Kind, order: Order, verdict: Verdict) -> Revision:
    """As yet without targets or a message, and pinned to what it is being made from."""
    customer = case.customer
    return Revision(
        kind=kind,
        origin=order.origin,
        number=len(customer.revisions) + 1,
        parent=order.parent.id if order.parent else None,
        candidate=case.candidate,
        choices=tidied(order.choices),
        decision=verdict.decision,
        reasons=verdict.reasons,
        warnings=verdict.warnings,
        targets=None,
        changed_from=None,
        message=None,
        unverified=(),
        reason=order.reason,
        reissues=order.reissues.id if order.reissues else None,
        pins=Pins(
            observations=customer.diary.rows,
            authority=customer.authority.rows,
            replaces=case.active,
            policy=case.practice.policy_digest,
            destination=customer.authority.destination,
            epoch=case.practice.epoch,
        ),
    )


def worded(blank: Revision, message: str, unverified: list[str]) -> Revision:
    """With its message, and a warning if that states numbers which match no fact."""
    return structs.replace(
        blank,
        message=one_message(message, CAPTION_UNITS if blank.report else MESSAGE_UNITS),
        unverified=tuple(dict.fromkeys(unverified)),
        warnings=("unverified_number", *blank.warnings) if unverified else blank.warnings,
    )


def tidied(choices: Choices) -> Choices:
    """As they will be stored."""
    one_message(choices.prose)  # refuses an overlong text before any time is spent on it
    actions = tuple(filter(None, (" ".join(normalised(each).split()) for each in choices.actions)))
    if len(actions) > MAX_ACTIONS:
        raise Refusal("too_many_actions", limit=MAX_ACTIONS)
    return structs.replace(
        choices, wording=normalised(choices.wording or "") or None, actions=actions
    )
