"""What users have said that columns hold, so that they say it only once for each kind of table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

import msgspec
from msgspec import structs

from pipelines.importers.log import Log
from pipelines.importers.options import CHOICES, Choice, ReadOptions
from pipelines.ledger import disk
from pipelines.ledger.home import PRACTICE, Home
from pipelines.records.findings import Refusal

_NAME: Final = "columns"


def with_remembered_columns(home: Home, options: ReadOptions) -> ReadOptions:
    """A choice that only a later release knows is passed over here, and kept in the file."""
    known: dict[str, Choice] = {choice: choice for choice in CHOICES}
    remembered = {key: known[name] for key, name in _stored(home).items() if name in known}
    return structs.replace(options, remembered=remembered)


def remember_columns(home: Home, logs: Sequence[Log]) -> None:
    choices = {key: choice for log in logs for key, choice in log.choices.items()}
    if choices:
        with home.lock(_NAME):
            disk.replace(_path(home), msgspec.json.encode(_stored(home) | choices))


def _stored(home: Home) -> dict[str, str]:
    try:
        return msgspec.json.decode(disk.read(_path(home)) or b"{}", type=dict[str, str])
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Refusal("column_memory_damaged", path=str(_path(home))) from None


def _path(home: Home) -> Path:
    return home.path / PRACTICE / f"{_NAME}.json"
