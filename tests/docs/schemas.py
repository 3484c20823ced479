"""The JSON Schema of each stream's rows, made from the types: `make docs` rewrites them."""

import json

import msgspec

from pipelines.ledger.rows import FORMAT_VERSION, Envelope
from pipelines.records.adaptive import AdaptiveEvent
from pipelines.records.authority import AuthorityEvent
from pipelines.records.observations import ObservationEvent
from pipelines.records.practice import PracticeEvent
from tests.support.paths import DOCS

FOLDER = DOCS / "schemas"
EVENTS = {
    "practice": PracticeEvent,
    "authority": AuthorityEvent,
    "observations": ObservationEvent,
    "adaptive": AdaptiveEvent,
}
SEAL = {
    "properties": {"hash": {"type": "string", "pattern": "^[0-9a-f]{64}$"}},
    "required": ["hash"],
}


def schema_text(stream):
    parts, definitions = msgspec.json.schema_components([Envelope, EVENTS[stream]])
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A row of {stream}.jsonl, format {FORMAT_VERSION}",
        "allOf": [*parts, SEAL],
        "$defs": definitions,
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    for name in EVENTS:
        (FOLDER / f"{name}.json").write_text(schema_text(name), encoding="utf-8")
