"""A panel is the form that an action opens on a card. This is what each starts out with."""

from typing import Final

from workbench.web.apps.review import editor
from workbench.web.apps.review.card import Card
from workbench.web.apps.revision_commands import evidence_fields
from workbench.wording.phrases import Phrases

EDITORS: Final = ("edit", "own_plan", "note")
PANELS: Final = (*EDITORS, "reject", "rollback", "abandon", "reconcile", "hand_over", "clear_flags")


def starting_fields(say: Phrases, panel: str | None, card: Card) -> dict[str, str]:
    case = card.case
    match panel:
        case "edit":
            return editor.starting_fields(case, card.tracked)
        case "own_plan":
            is_start = (case.candidate.program_day or 0) <= 1
            reason = {"reason": say("headline.start")} if is_start else {}
            return editor.starting_fields(case, None) | reason
        case "reconcile" if card.tracked:
            return evidence_fields(card.tracked)
        case "hand_over":
            return {"channel": say("card.usual_channel")}
        case "clear_flags":  # sent back, so that a flag raised meanwhile is not cleared unseen
            return {"flags": " ".join(flag.event for flag in case.customer.open_flags(case.today))}
        case _:
            return {}
