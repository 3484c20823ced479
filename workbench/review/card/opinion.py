"""What a card can show and offer of a second opinion. Each action still checks for itself."""

from dataclasses import dataclass

from pipelines.history.revisions import Tracked
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.case import Case
from workbench.models.failures import ModelFailure
from workbench.review.actions.opinions import ready_endpoint, require_open_plan
from workbench.wording.opinions import OpinionText
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class OpinionOffers:
    text: OpinionText | None  # of the latest opinion
    seen: int  # how many there have been, which a button sends back
    is_waiting: bool
    can_ask: bool
    can_adopt: bool
    fault: Refusal | None  # in the model's settings

    @property
    def is_shown(self) -> bool:
        return bool(self.text or self.is_waiting or self.can_ask or self.fault)

    @property
    def ask_phrase(self) -> str:
        return "offer.opinion_again" if self.text else "offer.opinion"


def opinion_offers(say: Phrases, home: Home, case: Case, tracked: Tracked) -> OpinionOffers:
    given = tracked.opinions if case.shows_days else []
    is_waiting, obstacle = tracked.unanswered_request is not None, None
    try:
        ready_endpoint(home, case, tracked)
    except Refusal as refusal:
        obstacle = refusal
    is_adoptable = bool(given) and given[-1].is_adoptable and not is_waiting
    return OpinionOffers(
        text=OpinionText(say, given[-1], case.practice) if given else None,
        seen=len(tracked.opinions),
        is_waiting=is_waiting,
        can_ask=obstacle is None and not is_waiting,
        can_adopt=is_adoptable and (obstacle is None or _still_stands(case, tracked)),
        fault=obstacle if isinstance(obstacle, ModelFailure) and tracked.is_open else None,
    )


def _still_stands(case: Case, tracked: Tracked) -> bool:
    """An opinion that has been given can be adopted though its model has gone."""
    try:
        require_open_plan(case, tracked)
    except Refusal:
        return False
    return True
