"""Between a form's flat text fields and the nested tables that `workbench.inputs` reads.

A field is named by its path, as `program.goal_weight_kg`; a part that is a digit is a place in a
list. A name may end in how to read it, `:number` or `:list`. A checkbox named `<table>.on` switches
that whole table on or off. A blank field is left out.
"""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any, Final, TypeVar

import msgspec

from pipelines.records.findings import Refusal
from pipelines.records.units import nfc
from workbench.inputs import typed
from workbench.prose.quantities import read_quantities

S = TypeVar("S", bound=msgspec.Struct)

_DEEPEST: Final = 5
_NOT_AMOUNTS: Final = ("date", "year", "other", "program_day", "unreadable")
_SWITCH: Final = ".on"


def plain_name(name: str) -> str:
    """Without the ending that says how to read it."""
    return name.partition(":")[0]


def read_fields(fields: Mapping[str, str], kind: type[S]) -> S:
    """The fields as a `kind`. Otherwise a refusal, with a finding for each wrong one."""
    return typed(nested(fields), kind, Refusal("form_unusable"))


def nested(fields: Mapping[str, str]) -> dict[str, Any]:
    off = tuple(
        name.removesuffix("on")
        for name, text in fields.items()
        if name.endswith(_SWITCH) and not text
    )
    table: dict[str, Any] = {}
    for name, text in fields.items():
        value = _value(text, way=name.partition(":")[2])
        if value == "" or name.startswith(off):
            continue
        *parents, leaf = plain_name(name).split(".", _DEEPEST)
        inner = table
        for parent in parents:
            if not isinstance(inner.get(parent), dict):
                inner[parent] = {}
            inner = inner[parent]
        if not name.endswith(_SWITCH):
            inner[leaf] = value
    return {name: _with_lists(value) for name, value in table.items()}


def flattened(record: object) -> dict[str, str]:
    """What the fields show for a typed record, by their plain names."""
    return _flattened(msgspec.to_builtins(record), "")


def _value(text: str, way: str) -> str | list[str]:
    text = nfc(text).strip()
    if way == "list":
        return [part.strip() for part in re.split("[,，、\n]", text) if part.strip()]
    return _number(text) if way == "number" else text


def _number(text: str) -> str:
    """As people type it: "2,300", "72,4kg", "−0.5%". Anything else is left for the error."""
    signed = unicodedata.normalize("NFKC", text).replace("−", "-")
    digits = signed[1:].strip() if signed.startswith(("+", "-")) else signed
    digits = f"0{digits}" if digits.startswith(".") else digits
    match list(read_quantities(digits[:40])):
        case [quantity] if quantity.text == digits and quantity.unit not in _NOT_AMOUNTS:
            return f"{'-' if signed.startswith('-') else ''}{quantity.amount.normalize():f}"
        case _:
            return text


def _with_lists(value: Any) -> Any:
    """A table whose keys are all places becomes a list."""
    if not isinstance(value, dict):
        return value
    if value and all(key.isdecimal() and len(key) <= 2 for key in value):
        return [_with_lists(value[key]) for key in sorted(value, key=int)]
    return {key: _with_lists(inner) for key, inner in value.items()}


def _flattened(value: Any, path: str) -> dict[str, str]:
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        return {path: ", ".join(value)}
    if isinstance(value, list | tuple):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        return {} if value is None or value is False else {path: _text(value)}
    fields = {f"{path}{_SWITCH}": "true"} if path else {}
    for key, inner in value.items():
        fields |= _flattened(inner, f"{path}.{key}" if path else str(key))
    return fields


def _text(value: object) -> str:
    if value is True:
        return "true"
    return f"{value:g}" if isinstance(value, float) else str(value)
