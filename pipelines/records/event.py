"""What all stored types share, and the digest that names their content."""

import hashlib
import re
from typing import Any, dataclass_transform

import msgspec
from msgspec import Struct, StructMeta


class _KeywordOnly(StructMeta):
    """msgspec does not pass `kw_only` on to subclasses, so this sets it on each."""

    def __new__(
        cls, name: str, bases: tuple[type, ...], body: dict[str, Any], **options: Any
    ) -> Any:
        return super().__new__(cls, name, bases, body, kw_only=True, **options)


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Value(Struct, frozen=True, metaclass=_KeywordOnly):
    """An immutable record, built by keyword."""


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Event(Value, omit_defaults=True, tag_field="type", tag=_snake_case):
    """Something that happened. Its class name is its stored type, so a name is forever.

    A field at its default is not stored, so a default is forever too.
    """


def digest_of(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()


def stored_type(event: Event) -> str:
    return str(event.__struct_config__.tag)
