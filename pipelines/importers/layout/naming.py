"""Decides what each header means: the user's word first, then the app's, then its own name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pipelines.importers.cells.headers import Meaning, chosen_meaning, key_of, meaning_of
from pipelines.importers.options import Choice, ReadOptions
from pipelines.records.event import digest_of


@dataclass(frozen=True)
class Naming:
    options: ReadOptions
    renames: Mapping[str, str]  # an app's: a pattern for a header's key, and its plain name

    def meanings(self, headers: Sequence[str]) -> list[Meaning | None]:
        chosen = self.chosen(headers)
        return [
            chosen_meaning(header, chosen[header]) if header in chosen else self._usual(header)
            for header in headers
        ]

    def chosen(self, headers: Sequence[str]) -> dict[str, Choice]:
        """By header. A new choice for a field takes the place of the one that was remembered."""
        named = {key_of(header): choice for header, choice in self.options.columns.items()}
        now = {header: named[key_of(header)] for header in headers if key_of(header) in named}
        taken = set(now.values()) - {"ignore"}
        earlier = self._remembered(headers)
        return {
            header: "ignore" if choice in taken else choice for header, choice in earlier.items()
        } | now

    def to_remember(self, headers: Sequence[str]) -> dict[str, Choice]:
        keys = memory_keys(headers)
        return {keys[header]: choice for header, choice in self.chosen(headers).items()}

    def _remembered(self, headers: Sequence[str]) -> dict[str, Choice]:
        memory = self.options.remembered
        keys = memory_keys(headers) if memory else {}
        return {header: memory[key] for header, key in keys.items() if key in memory}

    def _usual(self, header: str) -> Meaning | None:
        key = key_of(header)
        names = (name for pattern, name in self.renames.items() if re.fullmatch(pattern, key))
        return meaning_of(next(names, header))


def memory_keys(headers: Sequence[str]) -> dict[str, str]:
    """Names each column together with its whole header row, in any order, case and spacing.

    "value" may be a weight in one table and steps in another. The key is a digest, because a
    header can hold a person's name. It is stored in homes, so how it is made is forever.
    """
    keys = {header: key_of(header) for header in headers if header}
    row = digest_of(sorted(keys.values()))
    return {header: digest_of([row, key])[:32] for header, key in keys.items()}
