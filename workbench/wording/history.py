"""What was done to a revision, and where its delivery stands, in an operator's words."""

from typing import Final, NamedTuple

from pipelines.history.deliveries import Delivery
from pipelines.history.revisions import Tracked
from pipelines.ledger.rows import Row
from pipelines.records import adaptive as events
from pipelines.records.authority import Destination
from pipelines.records.event import stored_type
from workbench.wording.phrases import Phrases

_BY_THE_BRIDGE: Final = (
    events.SendDeferred,
    events.SendReserved,
    events.Sent,
    events.SendUnconfirmed,
)
_ABOUT_AN_OPINION: Final = (events.OpinionRequested, events.OpinionGiven)


class StepLine(NamedTuple):
    when: str
    what: str
    by: str
    why: str


def step_lines(say: Phrases, tracked: Tracked) -> list[StepLine]:
    """Oldest first."""
    return [step_line(say, step) for step in tracked.steps]


def step_line(say: Phrases, step: Row[events.AdaptiveEvent]) -> StepLine:
    event = step.event
    match event:
        case events.RevisionProposed(content=content):
            detail = content.reason
        case events.SendCancelled(cause=cause):
            detail = say(f"reason.{cause}")
        case events.SendDeferred(cause=cause) | events.SendUnconfirmed(cause=cause):
            detail = say(f"send_failure.{cause}")
        case events.HandedOver(channel=channel):
            detail = " · ".join(filter(None, [channel, event.reason]))
        case _:
            detail = event.reason
    is_the_bots = isinstance(event, _BY_THE_BRIDGE)
    by = say("place.bot") if is_the_bots else step.envelope.by
    what = say(f"step.{stored_type(event)}")
    return StepLine(say.format(step.envelope.at), what, by, detail or "")


def destination_text(say: Phrases, destination: Destination | None) -> str:
    if destination is None:
        return say("place.none")
    name = "place.topic" if destination.topic_id else "place.chat"
    return say(name, chat=destination.chat_id, topic=destination.topic_id)


def delivery_text(say: Phrases, delivery: Delivery, status: str | None) -> str:
    """The status, then why it is so and what can be done."""
    when = [say.format(delivery.last.at)] if status == "delivered" else []
    return " · ".join([say(f"delivery.{status}"), *delivery_details(say, delivery, status), *when])


def delivery_details(say: Phrases, delivery: Delivery, status: str | None) -> list[str]:
    if status == "delivered":
        return [delivery.channel or destination_text(say, delivery.destination)]
    if status == "cancelled":
        return [say(f"reason.{delivery.cause}")]
    if status == "unknown" and delivery.recalled_id and not delivery.is_abandoned:
        return [say("place.recalled", message=delivery.recalled_id)]
    if status == "unknown":
        cause = say(f"send_failure.{delivery.cause or 'interrupted'}")
        # After a restore it may have gone by hand, to somebody who has no chat to look in.
        advice = "place.find_out" if delivery.cause == "restored" else "place.never_resent"
        return [f"{cause} {say('place.abandoned' if delivery.is_abandoned else advice)}"]
    return [say(f"send_failure.{delivery.cause}")] if delivery.cause else []


def outcome_text(
    say: Phrases, action: str, tracked: Tracked, changed: bool, status: str | None
) -> str:
    """What an action did or, if it changed nothing, who had done what before."""
    if changed:
        return say(f"did.{action}", day=tracked.activates_on)
    if action in ("send", "reconcile", "abandon") and tracked.delivery:
        return say("did.nothing_to_deliver", delivery=delivery_text(say, tracked.delivery, status))
    last = tracked.last(events.RevisionApproved) if action == "approve" else None
    moves = [step for step in tracked.steps if not isinstance(step.event, _ABOUT_AN_OPINION)]
    line = step_line(say, last or moves[-1])
    return say("did.nothing", what=line.what, by=line.by, moment=line.when)


def access_text(say: Phrases, action: str) -> str:
    """An entry of the access log, in the words of the button, or else as the command was typed."""
    names = (
        f"{table}.{action}" for table in ("access", "offer", "section", "customers", "practice")
    )
    return next((say(name) for name in names if say.has(name)), action)
