"""What a language model wrote for a plan, and what the checks made of it, as it is stored."""

from datetime import date
from typing import Literal, Self

from pipelines.records.candidate import Confidence
from pipelines.records.event import Value
from pipelines.records.findings import Finding
from pipelines.records.targets import Macros

Advice = Literal["maintain", "adjust", "observe", "safety_hold"]


class Objection(Value, omit_defaults=True):
    """A finding that is kept, so its code and the names of its parameters are forever."""

    code: str
    params: dict[str, str | int | tuple[str, ...] | None] = {}
    days: dict[str, date] = {}  # apart, since JSON could not tell them from text

    @classmethod
    def of(cls, found: Finding) -> Self:
        params = {name: each for name, each in found.params.items() if not isinstance(each, date)}
        days = {name: each for name, each in found.params.items() if isinstance(each, date)}
        return cls(code=found.code, params=params, days=days)

    @property
    def finding(self) -> Finding:
        return Finding(self.code, {**self.params, **self.days})


class ModelWords(Value):
    """The explanation in a plan's message, or why the code's own stands there after all."""

    role: Literal["explainer", "second_opinion"]
    model: str | None  # None if the settings could not be read
    text: str | None
    objections: tuple[Objection, ...] = ()


class Recommendation(Value):
    """The Coach's reply, normalised."""

    decision: Advice
    confidence: Confidence
    evidence: tuple[str, ...]
    rationale: str
    targets: Macros
    focus: tuple[str, ...]  # steps of the check-in
    draft: str


class Polish(Value):
    raw: str | None  # None if no text came
    objections: tuple[Objection, ...]
    accepted: str  # the rewrite or, if there are objections, the Coach's draft


class Opinion(Value):
    """With any block it cannot be adopted, and was not polished."""

    model: str | None
    as_of: date
    principles: int  # the version that the model was given, or 0
    current: Macros | None
    response_digest: str | None = None
    recommendation: Recommendation | None = None
    blocks: tuple[Objection, ...] = ()
    warnings: tuple[Objection, ...] = ()
    polish: Polish | None = None
    figures: dict[str, int] = {}  # of the facts that it cites, by id, in a snapshot's units

    @property
    def advises_a_hold(self) -> bool:
        """Blocked or not: a worry for the customer's health counts however badly it was put."""
        return self.recommendation is not None and self.recommendation.decision == "safety_hold"

    @property
    def is_adoptable(self) -> bool:
        """To observe or to hold is advice for the operator, and makes no plan."""
        has_plan = self.recommendation and self.recommendation.decision in ("maintain", "adjust")
        return bool(has_plan) and not self.blocks
