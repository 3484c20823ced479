"""The rows of text that wording hands to a screen. They are tuples, so a table takes them as is."""

from collections.abc import Mapping
from typing import NamedTuple


class Line(NamedTuple):
    label: str
    value: str


class Difference(NamedTuple):
    label: str
    before: str  # empty for something new
    after: str  # empty for something that goes


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    """A row for each label whose text is not the same on both sides, in the order of `after`."""
    return [
        Difference(label, before.get(label, ""), after.get(label, ""))
        for label in {**after, **before}
        if before.get(label) != after.get(label)
    ]
