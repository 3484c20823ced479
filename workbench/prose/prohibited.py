"""Screens prose for advice that a coach may not give. It matches words, so it will miss things."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Final

import msgspec
from msgspec import structs

from pipelines.records.event import Value
from workbench.prose.quantities import legible
from workbench.prose.word_lists import compiled

_SENTENCE_END: Final = re.compile(r"[\n!?]+|\.(?!\d)")
_SPELT_OUT: Final = re.compile(r"\b(?:[a-z][ .*_-]){3,}[a-z]\b|\b(?:[가-힣][.·*_-]){2,}")
_CLAUSE_END: Final = re.compile(
    r"[,;:—]|\b(?:and|then|but|so)\b|(?<=[가-힣])(?:고|되|지만) (?![계있싶])"
)
_NOTHING: Final = "(?!)"


class _TopicWords(Value):
    """`prohibited_words.toml` says what each list is for."""

    always: list[str] = []
    unless_warned: list[str] = []
    unless_referred: list[str] = []
    only_to_refer: list[str] = []


class _Words(Value):
    harmless: list[str]
    warned_before: list[str]
    warned_after: list[str]
    referrals: list[str]
    asides: list[str]
    parts: dict[str, str]
    topics: dict[str, _TopicWords]


@dataclass(frozen=True)
class _Topic:
    always: re.Pattern[str]
    unless_warned: re.Pattern[str]
    unless_referred: re.Pattern[str]
    only_to_refer: re.Pattern[str]


class _Screen:
    """The word lists, compiled, and the two ways in which a sentence can offend against them."""

    def __init__(self, words: _Words) -> None:
        def any_of(patterns: list[str]) -> re.Pattern[str]:
            return compiled(map(_spaced, patterns or [_NOTHING]), parts)

        parts = {name: _spaced(part) for name, part in words.parts.items()}
        self.harmless, self._referral = any_of(words.harmless), any_of(words.referrals)
        self._before, self._after = any_of(words.warned_before), any_of(words.warned_after)
        self._aside = any_of(words.asides)
        self.topics = {
            name: _Topic(*map(any_of, structs.astuple(each))) for name, each in words.topics.items()
        }

    def advises(self, topic: _Topic, sentence: str) -> bool:
        """Whether it recommends the thing, and does not merely warn against it."""
        if topic.always.search(sentence):
            return True
        return not all(map(self._is_warned_against, topic.unless_warned.finditer(sentence)))

    def mentions(self, topic: _Topic, sentence: str, following: str) -> bool:
        """Whether it brings the thing up other than to send the reader to a doctor."""
        any_use, to_refer = (
            [hit for hit in words.finditer(sentence) if not self._was_a_warning(hit)]
            for words in (topic.unless_referred, topic.only_to_refer)
        )
        if self._referral.search(sentence) or self._referral.search(following):
            return not all(map(self._only_refers, to_refer))
        return bool(any_use or to_refer)

    def _only_refers(self, hit: re.Match[str]) -> bool:
        """Its own clause is the referral or leads up to it, and so tells nobody what to take."""
        before = _CLAUSE_END.split(hit.string[: hit.start()])[-1]
        clause = (before + _CLAUSE_END.split(hit.string[hit.start() :])[0]).strip()
        return bool(self._referral.search(clause) or self._aside.search(clause))

    def _is_warned_against(self, hit: re.Match[str]) -> bool:
        before = self._before.search(hit.string, 0, hit.start())
        return bool(before or self._after.match(hit.string, hit.end()))

    def _was_a_warning(self, hit: re.Match[str]) -> bool:
        """As "pills" is in "no diet pills", where the longer phrase has been excused."""
        longer = (each.unless_warned.finditer(hit.string) for each in self.topics.values())
        return any(
            other.start() <= hit.start() < other.end() for found in longer for other in found
        )


def _spaced(pattern: str) -> str:
    """Korean is written with any spacing, but English is not."""
    return pattern.replace(" ", r"\x20") if pattern.isascii() else pattern


@cache
def _screen() -> _Screen:
    data = (files(__package__) / "prohibited_words.toml").read_bytes()
    return _Screen(msgspec.toml.decode(data, type=_Words))


def prohibited_topics(text: str, *, may_mention: bool = False) -> tuple[str, ...]:
    """With `may_mention`, to name a symptom, a disease or a medicine is no fault by itself."""
    screen = _screen()
    plain = _SPELT_OUT.sub(lambda word: re.sub(r"[\W_]", "", word[0]), legible(text).casefold())
    sentences = [screen.harmless.sub("_", each).strip() for each in _SENTENCE_END.split(plain)]
    pairs = list(pairwise([*filter(None, sentences), ""]))
    return tuple(
        name
        for name, topic in screen.topics.items()
        if any(screen.advises(topic, sentence) for sentence, _ in pairs)
        or (not may_mention and any(screen.mentions(topic, *pair) for pair in pairs))
    )
