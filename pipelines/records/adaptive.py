"""A customer's adaptive stream: revisions, what operators did with them, and deliveries."""

from datetime import date
from typing import Literal

from pipelines.records.authority import Destination
from pipelines.records.candidate import Candidate, Decision
from pipelines.records.event import Event, Value
from pipelines.records.meals import FoodChoices, MealPlan
from pipelines.records.opinions import ModelWords, Opinion
from pipelines.records.practice import Bot
from pipelines.records.targets import Macros, Targets
from pipelines.records.units import Language, Load

Kind = Literal["plan", "note", "report"]
Origin = Literal["computed", "operator", "rollback"]
Judgment = Literal["keep", "adjust", "records"]


class Choices(Value):
    """What an operator chose for a revision. The compiler supplies whatever is None."""

    energy_kcal: int | None = None
    protein_g: int | None = None
    fat_g: int | None = None
    loads: dict[date, Load] = {}
    until: date | None = None
    wording: str | None = None  # a plan's explanation, or the whole of a note
    actions: tuple[str, ...] = ()
    foods: FoodChoices | None = None  # by default, as in the plan before

    @property
    def prose(self) -> str:
        """All that the operator wrote for the customer to read."""
        return "\n".join([self.wording or "", *self.actions])


class Pins(Value):
    """What a revision was made from. It is stale once any of these has changed."""

    observations: int  # rows read
    authority: int
    replaces: Macros | None
    policy: str | None
    destination: Destination | None
    epoch: int


class WeekChart(Value):
    """All that a report's picture is drawn from: a value, or None, for each day from the first."""

    language: Language
    first_day: date
    weights_g: tuple[int | None, ...]
    trend_g: tuple[int | None, ...]


class Report(Value):
    judgment: Judgment
    is_final: bool  # the programme has ended
    chart: WeekChart | None


class Revision(Value):
    """Immutable content to review. `candidate` is what the pipeline said on the day it was made."""

    kind: Kind
    origin: Origin
    number: int  # its place among the customer's revisions, so that no two have one digest
    parent: str | None
    candidate: Candidate
    choices: Choices
    decision: Decision | None
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    targets: Targets | None
    changed_from: Macros | None  # the targets that the message says it replaces
    message: str | None
    unverified: tuple[str, ...]  # numbers in the operator's wording that match no fact or target
    reason: str | None  # the operator's, for the record and not for the customer
    reissues: str | None
    pins: Pins
    report: Report | None = None
    meal_plan: MealPlan | None = None
    model_words: ModelWords | None = None

    @property
    def chart(self) -> WeekChart | None:
        """The picture above the message, if it has one."""
        return self.report.chart if self.report else None


class Step(Event):
    """Something done to one revision."""

    revision: str
    reason: str | None = None


class RevisionProposed(Step):
    """Replaces the open revision of the same kind, if there is one."""

    content: Revision


class RevisionHeld(Step): ...


class RevisionReleased(Step): ...


class RevisionApproved(Step): ...


class RevisionRejected(Step): ...


class RevisionAcknowledged(Step):
    """An operator has seen a plan without targets."""


class RevisionLapsed(Step):
    """A plan without targets no longer says what the pipeline says, or a report's week is over."""


class RevisionActivated(Step):
    activates_on: date


class RevisionRolledBack(Step):
    day: date


class CorrectionNoted(Step):
    """An operator has seen that values under a delivered plan were corrected."""

    observations: int


class OpinionRequested(Step):
    language: Language  # of the rationale


class OpinionGiven(Step):
    """Answers the request before it, and takes the place of any earlier opinion."""

    opinion: Opinion


class OpinionAdopted(Step):
    """The next revision is made from it."""

    number: int  # among this revision's opinions, from one


class SendRequested(Step):
    destination: Destination
    activates_on: date | None = None


class SendDeferred(Step):
    """A check before the send failed. Nothing was sent, and the request still waits."""

    cause: str


class SendCancelled(Step):
    cause: str


class SendReserved(Step):
    """Durable before the one send call. There is never a second for a revision."""

    attempt: str
    destination: Destination
    body_digest: str
    bot: Bot


class Receipt(Step):
    attempt: str
    destination: Destination
    body_digest: str
    message_id: int


class Sent(Receipt): ...


class SendReconciled(Receipt):
    """An operator's evidence that an unknown delivery did arrive."""


class SendUnconfirmed(Step):
    attempt: str
    cause: str
    retry_after_s: int | None = None


class SendDoubted(Step):
    """The ledger has gone back to an earlier state, and this may have been sent since."""

    destination: Destination | None
    message_id: int | None = None  # of a receipt among the rows that were set aside


class SendAbandoned(Step): ...


class HandedOver(Step):
    channel: str
    body_digest: str
    activates_on: date | None = None


DeliveryEvent = (
    SendRequested
    | SendDeferred
    | SendCancelled
    | SendReserved
    | Sent
    | SendReconciled
    | SendUnconfirmed
    | SendDoubted
    | SendAbandoned
    | HandedOver
)
AdaptiveEvent = (
    RevisionProposed
    | RevisionHeld
    | RevisionReleased
    | RevisionApproved
    | RevisionRejected
    | RevisionAcknowledged
    | RevisionLapsed
    | RevisionActivated
    | RevisionRolledBack
    | CorrectionNoted
    | OpinionRequested
    | OpinionGiven
    | OpinionAdopted
    | DeliveryEvent
)
