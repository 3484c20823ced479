"""Screens text for danger signs. It only matches words, so it will miss things."""

import re
import unicodedata
from importlib.resources import files
from typing import Final

import msgspec

from pipelines.records.event import Value
from workbench.prose.word_lists import compiled

_NEARBY: Final = 40  # characters, within which a denial stands
_CLAUSE_END: Final = re.compile(r"[\n!?;]|\.(?!\d)|\bbut\b")
# "흉통이나 호흡곤란, 실신은 없어요" and "no chest pain or fainting" deny every sign in the list.
_AND_SO_ON: Final = re.compile(r"(?:이나|나|도|이랑|랑|과|와|거나)? ?(?:[,/·]|및|\bn?or\b)? ?")
_OR: Final = re.compile(r"\bn?or\b")


class _WordList(Value):
    harmless: list[str]
    denied_after: list[str]
    denied_before: list[str]
    denied_within: list[str]
    parts: dict[str, str]
    signs: dict[str, list[str]]

    def compiled(self, patterns: list[str]) -> re.Pattern[str]:
        return compiled(patterns, self.parts)


_WORDS: Final = msgspec.toml.decode(
    (files(__package__) / "danger_words.toml").read_bytes(), type=_WordList
)
_SIGNS: Final = {sign: _WORDS.compiled(patterns) for sign, patterns in _WORDS.signs.items()}
_HARMLESS: Final = _WORDS.compiled(_WORDS.harmless)
_DENIED_AFTER: Final = _WORDS.compiled(_WORDS.denied_after)
_DENIED_BEFORE: Final = _WORDS.compiled(_WORDS.denied_before)
_DENIED_WITHIN: Final = _WORDS.compiled(_WORDS.denied_within)


def danger_signs(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    clauses = [_HARMLESS.sub("_", " ".join(each.split())) for each in _CLAUSE_END.split(plain)]
    found = {sign for clause in clauses for sign in _signs_in(clause)}
    return tuple(sign for sign in _SIGNS if sign in found)


def _signs_in(clause: str) -> list[str]:
    hits = [(hit, sign) for sign, pattern in _SIGNS.items() for hit in pattern.finditer(clause)]
    hits.sort(key=lambda each: each[0].span())
    denied = [_is_denied(hit) for hit, _ in hits]
    listed = [
        place for place in range(1, len(hits)) if _is_listed(hits[place - 1][0], hits[place][0])
    ]
    for place in listed:  # an English denial runs forward, if the list has an "or" to come
        if _OR.search(clause, hits[place - 1][0].end()):
            denied[place] |= denied[place - 1]
    for place in reversed(listed):  # and a Korean one runs backward
        if not hits[place][0][0].isascii():
            denied[place - 1] |= denied[place]
    return [sign for (_, sign), is_denied in zip(hits, denied, strict=True) if not is_denied]


def _is_denied(hit: re.Match[str]) -> bool:
    before, after = hit.string[: hit.start()], hit.string[hit.end() :]
    return bool(
        _DENIED_AFTER.match(after[:_NEARBY])
        or _DENIED_WITHIN.search(hit[0])
        or _DENIED_BEFORE.search(before[-_NEARBY:])
    )


def _is_listed(first: re.Match[str], second: re.Match[str]) -> bool:
    is_apart = first.end() <= second.start()
    return is_apart and _AND_SO_ON.fullmatch(first.string, first.end(), second.start()) is not None
