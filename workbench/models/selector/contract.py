"""All that the selector's model is sent, which is the same for everyone, and what it may answer."""

from typing import Annotated, Final, Literal

import msgspec
from msgspec import Meta

from pipelines.records.event import Value
from workbench.models.failures import ModelFailure
from workbench.models.transport.call import ask
from workbench.models.transport.endpoints import Endpoint
from workbench.models.transport.question import Question
from workbench.models.transport.strict_json import read_json, schema_of

Variant = Literal["canonical", "warm_ack_v1"]

VERSION: Final = "korean-expression-v1"
SLOT: Final = "daily.acknowledgement.v1"
LINES: Final[dict[Variant, str]] = {
    "canonical": "저장된 오늘 기록을 확인했습니다.",
    "warm_ack_v1": "오늘도 빠짐없이 기록해 주셔서 감사합니다.",
}
MAX_REPLY_BYTES: Final = 512


# The schema names the allowed values, and the reader does not: so a reply that is well formed but
# chooses something else can be told from a malformed one.
class _Selection(Value):
    slot_id: Annotated[str, Meta(extra_json_schema={"enum": [SLOT]})]
    variant_id: Annotated[str, Meta(extra_json_schema={"enum": list(LINES)})]


class _Reply(Value):
    schema_version: Annotated[str, Meta(extra_json_schema={"enum": [VERSION]})]
    surface: Annotated[str, Meta(extra_json_schema={"enum": ["daily"]})]
    selections: Annotated[
        tuple[_Selection, ...], Meta(extra_json_schema={"minItems": 1, "maxItems": 1})
    ]


_REQUEST: Final = {
    "schema_version": VERSION,
    "surface": "daily",
    "slots": [{"slot_id": SLOT, "allowed_variant_ids": list(LINES)}],
}
QUESTION: Final = Question(
    instructions=(
        "A coaching service confirms a complete daily check-in in polite Korean. For each slot,"
        " select one allowed variant: canonical is a plain acknowledgement, and warm_ack_v1 is a"
        " word of thanks. Answer with the JSON object alone."
    ),
    content=msgspec.json.encode(_REQUEST).decode(),
    schema=schema_of(_Reply),
    max_tokens=200,
    max_bytes=MAX_REPLY_BYTES,
)


def ask_for_a_variant(endpoint: Endpoint) -> Variant:
    reply = read_json(ask(endpoint, QUESTION), _Reply, MAX_REPLY_BYTES)
    for variant in LINES:
        selection = _Selection(slot_id=SLOT, variant_id=variant)
        if reply == _Reply(schema_version=VERSION, surface="daily", selections=(selection,)):
            return variant
    raise ModelFailure("model_choice_not_offered")
