"""What all stored types share, and the digest that names their content."""

import hashlib
import re

import msgspec
from msgspec import Struct


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()


class Value(Struct, frozen=True, kw_only=True):
    """An immutable part of an event."""


class Event(
    Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type", tag=_snake_case
):
    """Something that happened. Its class name is its stored type, so a name is forever.

    A field at its default is not stored, so a default is forever too.
    """


def digest_of(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()
