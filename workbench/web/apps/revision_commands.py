"""The commands on a revision that Review and Deliveries share."""

from typing import Annotated, Final

from msgspec import Meta

from pipelines.history.revisions import Tracked
from pipelines.records.authority import Destination
from pipelines.records.event import Value
from pipelines.records.units import LARGEST_ID
from workbench.review.actions import delivering, settling
from workbench.review.actions.by_name import ACTIONS_BY_NAME
from workbench.review.actions.settling import Evidence
from workbench.review.delivery import status_of
from workbench.review.transitions import Outcome
from workbench.roster.form import TelegramId
from workbench.web.page.screen import Command, Notice, Screen
from workbench.wording.history import outcome_text

REVISION_COMMANDS: Final = (*ACTIONS_BY_NAME, "hand_over", "reconcile")


class _EvidenceForm(Value):
    chat_id: TelegramId
    message_id: Annotated[int, Meta(ge=1, le=LARGEST_ID)]
    topic_id: TelegramId | None = None
    reason: str = ""


def carry_out(screen: Screen, command: Command, by: str) -> Outcome:
    """Acts on the revision that the command names, and on no other."""
    screen.changing(command)
    home, reason = screen.home, command.text("reason")
    if command.do == "hand_over":
        return delivering.hand_over(home, command.id, command.text("channel"), by)
    if command.do == "reconcile":
        seen = command.read(_EvidenceForm)
        destination = Destination(chat_id=seen.chat_id, topic_id=seen.topic_id)
        evidence = Evidence(destination=destination, message_id=seen.message_id)
        return settling.reconcile(home, command.id, evidence, by, reason)
    return ACTIONS_BY_NAME[command.do](home, command.id, by, reason)


def outcome_notice(screen: Screen, action: str, outcome: Outcome, name: str) -> Notice:
    status = status_of(screen.home, outcome.tracked.delivery)
    text = outcome_text(screen.say, action, outcome.tracked, outcome.changed, status)
    return Notice("done" if outcome.changed else "info", f"{name} · {text}")


def evidence_fields(tracked: Tracked) -> dict[str, str]:
    """Where the message was sent to, which is where the operator should look for it."""
    delivery = tracked.delivery
    if delivery is None or delivery.destination is None:
        return {}
    return {
        "chat_id": str(delivery.destination.chat_id),
        "topic_id": str(delivery.destination.topic_id or ""),
        "message_id": str(delivery.recalled_id or ""),
    }
