"""Reads what people write, in a TOML file or a form, into typed values.

Every wrong field is reported at once, by its path. The phrase `expects.<field name>` says what
belongs there.
"""

import re
import tomllib
import unicodedata
from difflib import get_close_matches
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Final, TypeVar, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.units import nfc

MAX_FILE_BYTES: Final = 1_000_000
MAX_LINE_CHARACTERS: Final = 500

S = TypeVar("S", bound=Struct)


def read_toml(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal("file_unreadable", path=str(path), cause=error.strerror) from None
    if len(data) > MAX_FILE_BYTES:
        raise Refusal("file_too_large", path=str(path), limit=MAX_FILE_BYTES)
    try:
        # TOML is UTF-8 by definition, and one Korean name is too little to guess another from.
        return tomllib.loads(nfc(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise Refusal("file_not_utf8", path=str(path)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal("file_not_toml", path=str(path), cause=str(error)) from None


def typed(table: object, kind: type[S], refusal: Refusal) -> S:
    """The table as a `kind`. Otherwise raises the refusal, with a finding for each wrong field."""
    if findings := _findings(table, kind, path="", strict=False):
        raise refusal.because(findings)
    return msgspec.convert(table, kind, strict=False)


def strict_findings(table: dict[str, object], kind: type[Struct]) -> list[Finding]:
    """What is wrong with a table in which "3" may not stand for 3, nor 1 for true."""
    return _table_findings(table, kind, path="", strict=True)


def one_line(text: str, field: str) -> str:
    """A name or a reason, tidied for the record. It may be neither empty nor endless."""
    printable = "".join(
        " " if unicodedata.category(each) in ("Cc", "Cs") else each for each in text
    )
    tidy = " ".join(nfc(printable).split())
    if not tidy:
        raise Refusal("text_missing", field=field)
    if len(tidy) > MAX_LINE_CHARACTERS:
        raise Refusal("text_too_long", field=field, limit=MAX_LINE_CHARACTERS)
    return tidy


def optional_line(text: str | None, field: str) -> str | None:
    return one_line(text, field) if text and text.strip() else None


def _findings(value: object, kind: Any, path: str, strict: bool) -> list[Finding]:
    if isinstance(kind, UnionType) and value is not None:
        kind = next(option for option in get_args(kind) if option is not NoneType)
    if isinstance(kind, type) and issubclass(kind, Struct) and isinstance(value, dict):
        return _table_findings(value, kind, path, strict)
    if get_origin(kind) is list and isinstance(value, list):
        item = get_args(kind)[0]
        places = enumerate(value, 1)
        return [
            each
            for place, entry in places
            for each in _findings(entry, item, f"{path}[{place}]", strict)
        ]
    try:
        msgspec.convert(value, kind, strict=strict)
    except msgspec.ValidationError:
        return [finding("field_invalid", field=path, name=_field_name(path))]
    return []


def _table_findings(
    table: dict[str, object], kind: type[Struct], path: str, strict: bool
) -> list[Finding]:
    prefix = f"{path}." if path else ""
    known = kind.__struct_fields__
    findings = [
        finding(
            "field_unknown",
            field=prefix + name,
            known=tuple(get_close_matches(name, known) or known),
        )
        for name in table
        if name not in known
    ]
    for field in structs.fields(kind):
        if field.name in table:
            findings += _findings(table[field.name], field.type, prefix + field.name, strict)
        elif field.required:
            findings.append(finding("field_missing", field=prefix + field.name, name=field.name))
    return findings


def _field_name(path: str) -> str:
    return re.sub(r"\[\d+\]$", "", path.rpartition(".")[2])
