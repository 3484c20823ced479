"""The form in which the model answers, and the schema that asks for it."""

from typing import Annotated, Final, Literal

from msgspec import Meta

from pipelines.records.candidate import Confidence
from pipelines.records.event import Value
from pipelines.records.opinions import Advice, Recommendation
from pipelines.records.targets import Macros
from workbench.models.second_opinion.request import FIELD_OF, UNIT_OF, Request
from workbench.models.transport.strict_json import Schema, schema_of
from workbench.wording.plain_text import normalised

RATIONALE_CHARACTERS: Final = 800
DRAFT_CHARACTERS: Final = 800

# Wide enough for a wrong target to be named as such, and too narrow to overflow any sum.
_Whole = Annotated[int, Meta(ge=-99_999, le=99_999)]
_Id = Annotated[str, Meta(max_length=64)]


class Target(Value):
    value: _Whole
    unit: _Id
    delta: _Whole


class Targets(Value):
    energy: Target
    protein: Target
    carbs: Target
    fat: Target


class Reply(Value):
    schema_version: Literal["nutrition-coach-response-v2"]
    customer_key: _Id
    revision_digest: _Id
    decision: Advice
    confidence: Confidence
    evidence_ids: Annotated[tuple[_Id, ...], Meta(min_length=1, max_length=12)]
    rationale: Annotated[str, Meta(min_length=1, max_length=RATIONALE_CHARACTERS)]
    targets: Targets
    focus_ids: Annotated[tuple[_Id, ...], Meta(max_length=5)]
    customer_draft: Annotated[str, Meta(min_length=1, max_length=DRAFT_CHARACTERS)]

    def target(self, name: str) -> Target:
        target: Target = getattr(self.targets, name)
        return target

    def recommendation(self) -> Recommendation:
        return Recommendation(
            decision=self.decision,
            confidence=self.confidence,
            evidence=tuple(dict.fromkeys(self.evidence_ids)),
            rationale=normalised(self.rationale),
            targets=Macros(**{field: self.target(name).value for name, field in FIELD_OF.items()}),
            focus=tuple(dict.fromkeys(self.focus_ids)),
            draft=normalised(self.customer_draft),
        )


def schema_for(request: Request) -> Schema:
    """With this request's own ids, which spares a small model slips. They are checked anyway."""
    schema = schema_of(Reply)
    fields = schema["properties"]
    fields["customer_key"] = _one_of(request.customer_key)
    fields["revision_digest"] = _one_of(request.revision_digest)
    fields["evidence_ids"]["items"] = _one_of(*request.evidence_ids)
    fields["focus_ids"]["items"] = _one_of(*request.focus_ids)
    for name, unit in UNIT_OF.items():
        fields["targets"]["properties"][name]["properties"]["unit"] = _one_of(unit)
    return schema


def _one_of(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}
