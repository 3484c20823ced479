"""A model's structured reply: the schema that asks for it, and a reader that repairs nothing."""

import json
import re
from itertools import accumulate
from typing import Any, Final, TypeVar

import msgspec
from msgspec import Struct

from workbench.models.failures import ModelFailure

Schema = dict[str, Any]
S = TypeVar("S", bound=Struct)

MAX_DEPTH: Final = 8
# The closing quote is optional, so that text that lacks one is still scanned only once.
_STRING: Final = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_STEPS: Final = {"[": 1, "{": 1, "]": -1, "}": -1}


def read_json(text: str, kind: type[S], max_bytes: int) -> S:
    """The text as a `kind`, if it is one JSON object with exactly those keys and types."""
    data = text.encode(errors="surrogatepass")
    if len(data) > max_bytes:
        raise ModelFailure("model_reply_too_large", limit=max_bytes)
    if _depth(text) > MAX_DEPTH:
        raise ModelFailure("model_reply_malformed", fault="nesting")
    try:
        value = msgspec.json.decode(data, type=kind)
        written = json.loads(text, object_pairs_hook=_without_duplicates)
    except msgspec.ValidationError:
        raise ModelFailure("model_reply_malformed", fault="fields") from None
    except (msgspec.DecodeError, ValueError):
        raise ModelFailure("model_reply_malformed", fault="syntax") from None
    # A key that was skipped, or filled in from a default, shows as a difference here.
    if written != json.loads(msgspec.json.encode(value)):
        raise ModelFailure("model_reply_malformed", fault="fields")
    return value


def schema_of(kind: type[Struct]) -> Schema:
    """A closed schema without references, as the vendors' strict modes require."""
    (root,), definitions = msgspec.json.schema_components([kind], ref_template="{name}")
    return _closed(root, definitions)


def _depth(text: str) -> int:
    steps = (_STEPS.get(character, 0) for character in _STRING.sub("", text))
    return max(accumulate(steps), default=0)


def _without_duplicates(pairs: list[tuple[str, object]]) -> dict[str, object]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ModelFailure("model_reply_malformed", fault="duplicate")
    return table


def _closed(part: Schema, definitions: dict[str, Schema]) -> Schema:
    if "$ref" in part:
        # A class's name and docstring are written for us, and not for the model.
        fields = definitions[part["$ref"]]["properties"]
        return {
            "type": "object",
            "properties": {name: _closed(each, definitions) for name, each in fields.items()},
            "required": list(fields),
            "additionalProperties": False,
        }
    closed = {name: value for name, value in part.items() if name != "default"}
    if "items" in part:
        closed["items"] = _closed(part["items"], definitions)
    if "anyOf" in part:
        closed["anyOf"] = [_closed(option, definitions) for option in part["anyOf"]]
    if "enum" in part:
        closed["type"] = "string" if isinstance(part["enum"][0], str) else "integer"
    return closed
