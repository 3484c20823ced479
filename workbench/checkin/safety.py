"""Screens text for danger signs. It only matches words, so it will miss things."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Final

from workbench.checkin import danger_words as words

_GAP: Final = ".{0,10}?"
_CLAUSE_END: Final = re.compile(r"[\n!?;]|\.(?!\d)|\bbut\b")
# "흉통이나 호흡곤란, 실신은 없어요" and "no chest pain or fainting" deny every sign in the list.
_AND_SO_ON: Final = re.compile(r"(?:이나|나|도|이랑|랑|과|와|거나)? ?(?:[,/·]|및|\bn?or\b)? ?")


def _compiled(patterns: Iterable[str]) -> re.Pattern[str]:
    either = "|".join(f"(?:{pattern})" for pattern in patterns)
    return re.compile(re.sub(r" \??", " ?", either).replace("…", _GAP))


_SIGNS: Final = {sign: _compiled(patterns) for sign, patterns in words.SIGNS.items()}
_HARMLESS: Final = _compiled(words.HARMLESS)
_DENIED_AFTER: Final = _compiled([words.DENIED_AFTER])
_DENIED_WITHIN: Final = _compiled([words.DENIED_WITHIN, words.DENIED_IN_ENGLISH])
_DENIED_BEFORE: Final = _compiled([words.DENIED_BEFORE])


def danger_signs(text: str) -> tuple[str, ...]:
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    clauses = [_HARMLESS.sub("_", " ".join(each.split())) for each in _CLAUSE_END.split(plain)]
    found = {sign for clause in clauses for sign in _signs_in(clause)}
    return tuple(sign for sign in _SIGNS if sign in found)


def _signs_in(clause: str) -> list[str]:
    hits = [(hit, sign) for sign, pattern in _SIGNS.items() for hit in pattern.finditer(clause)]
    hits.sort(key=lambda each: each[0].span())
    spans = [hit for hit, _ in hits]
    denied = [_is_denied(hit) for hit in spans]
    for place in range(1, len(spans)):  # an English denial runs forward through a list
        if _is_listed(spans[place - 1], spans[place]) and spans[place][0].isascii():
            denied[place] |= denied[place - 1]
    for place in range(len(spans) - 1, 0, -1):  # and a Korean one backward
        if _is_listed(spans[place - 1], spans[place]) and not spans[place][0].isascii():
            denied[place - 1] |= denied[place]
    return [sign for (_, sign), is_denied in zip(hits, denied, strict=True) if not is_denied]


def _is_denied(hit: re.Match[str]) -> bool:
    before, after = hit.string[: hit.start()], hit.string[hit.end() :]
    return bool(
        _DENIED_AFTER.match(after[:40])
        or _DENIED_WITHIN.search(hit[0])
        or _DENIED_BEFORE.search(before[-40:])
    )


def _is_listed(first: re.Match[str], second: re.Match[str]) -> bool:
    is_apart = first.end() <= second.start()
    return is_apart and _AND_SO_ON.fullmatch(first.string, first.end(), second.start()) is not None
