"""The checks that any text of a model's must pass before a person is shown it as usable."""

import re
from collections.abc import Iterator
from typing import Final

from pipelines.history.customer import Customer
from pipelines.records.findings import Finding, finding
from pipelines.records.targets import Macros
from pipelines.records.units import Language
from workbench.prose.grounding import TARGET_FIELDS, Facts
from workbench.prose.identities import links_in, names_somebody
from workbench.prose.prohibited import prohibited_topics
from workbench.prose.quantities import Quantity, legible

_QUOTES: Final = 5
_QUOTE_CHARACTERS: Final = 40
_MARKUP: Final = re.compile(r"```|\*\*|</?[a-zA-Z|][^>\n]*>|^#+ |^\s*[{\[]\s*\"", re.MULTILINE)

_ENERGY_KO: Final = r"(?:칼로리|열량|섭취량|식사량|kcal)(?: 목표)?[을를은는도]? (?:[가-힣]{1,4} )?"
_WILL_KO: Final = r"(?:게요|겠|거예요|습니다|어요|요\b| ?[볼봐보드])"
_WILL_EN: Final = (
    r"(?:\b(?:we|i)(?:'ll|'re|'m|'ve| will| are| am| have)?|let's)(?: \w+ly| going to)?"
)
_ENERGY_EN: Final = r"\w* (?:your |the |daily ){0,2}(?:calorie|energy|intake)"
_FROM_NOW_KO: Final = r"(?:^|[.!?] |(?:주에?|부터|이제|앞으로)[는도]? )(?:조금 |좀 )?"
_MAY_EAT_EN: Final = r"(?:you(?: can| may| should|'ll)|let's) eat (?:a (?:bit|little) )?"
_NO_FOOD_EN: Final = r"(?= (?:this|now|from|food|calories|each day)|[.!,]|$)"
_KEPT_KO: Final = (
    r"(?<!단백질 )(?<!지방 )(?<!탄수화물 )(?<!운동 )(?:계획|목표|열량|칼로리|섭취량)[은는을를도]? "
    rf"(?:그대로[예입]|(?:그대로 )?유지합|(?:그대로 )?(?:유지[할하해]|[둘두갈가]){_WILL_KO})"
)
_KEPT_EN: Final = (
    r"(?:your|the) (?:plan|targets?|calories) (?:stays?|remains?|is|are) (?:the same|unchanged|as)"
    rf"|{_WILL_EN} keep\w* (?:your|the) (?:plan|targets?|calories) (?:the same|unchanged|as)"
)


def _announcing(korean: str, english: str, eating_ko: str, eating_en: str) -> str:
    return (
        rf"{_ENERGY_KO}(?:{korean}){_WILL_KO}|{_WILL_EN} (?:{english}){_ENERGY_EN}"
        rf"|{_FROM_NOW_KO}(?:{eating_ko}) 드(?:셔도 [돼됩괜좋]|세요|시면 [돼됩])"
        rf"|{_MAY_EAT_EN}{eating_en}{_NO_FOOD_EN}"
    )


# Only what plainly announces a change of energy, or none, by the sign of that change.
_ANNOUNCES: Final = {
    1: _announcing("[늘올][릴리려렸]|높[일이여였]", "rais|increas|bump", "더(?: 많이)?", "more"),
    0: f"{_KEPT_KO}|{_KEPT_EN}",
    -1: _announcing(
        "줄[일이여였]|낮[출추춰췄]|내[릴리려렸]",
        "lower|reduc|cut|decreas|trim",
        "덜|(?:더 )?적게",
        "less",
    ),
}


def names_of(customer: Customer) -> list[str]:
    authority = customer.authority
    trainer = [authority.trainer.name] if authority.trainer else []
    return [authority.profile.name, authority.profile.key, *trainer]


def content_faults(text: str, names: list[str], *, may_mention: bool = False) -> Iterator[Finding]:
    """What no text of a model's may hold, whoever is to read it."""
    if topics := prohibited_topics(text, may_mention=may_mention):
        yield finding("prose_prohibited", topics=topics)
    if links_in(text):
        yield finding("prose_link")
    if names_somebody(text, names):
        yield finding("prose_identity")


def form_faults(text: str, language: Language, limit: int) -> Iterator[Finding]:
    """Whether it can stand in a customer's message."""
    if len(text) > limit:
        yield finding("prose_too_long", limit=limit)
    if _MARKUP.search(text):
        yield finding("prose_markup")
    if not _is_in(language, text):
        yield finding("prose_language")


def ungrounded(text: str, facts: Facts) -> Iterator[Finding]:
    """Numbers that match no fact."""
    if numbers := facts.unverified(text):
        yield finding("prose_ungrounded", numbers=quoted([each.text for each in numbers]))


def contradictions(text: str, before: Macros | None, after: Macros) -> Iterator[Finding]:
    """A change of energy that the plan does not make, or a denial of the one that it does."""
    if before is None:
        return
    text, change = legible(text), after.energy_kcal - before.energy_kcal
    announced = {
        sign for sign, words in _ANNOUNCES.items() if re.search(words, text, re.IGNORECASE)
    }
    if announced - {(change > 0) - (change < 0)}:
        yield finding("prose_other_target")


def states(quantity: Quantity, targets: Macros) -> bool:
    """Whether it is one of these targets. A bare number is taken for energy."""
    field = TARGET_FIELDS.get(quantity.unit or "kcal")
    return field is not None and quantity.amount == getattr(targets, field)


def quoted(texts: list[str]) -> tuple[str, ...]:
    """A few short ones, to show in a finding."""
    return tuple(each[:_QUOTE_CHARACTERS] for each in dict.fromkeys(texts))[:_QUOTES]


def _is_in(language: Language, text: str) -> bool:
    """The checks read only Korean and English. Any other language or script fails, unread."""
    letters = [each for each in legible(text) if each.isalpha()]
    hangul = sum("가" <= each <= "힣" or "\u1100" <= each <= "\u11ff" for each in letters)
    latin = sum(each <= "ÿ" for each in letters)
    is_mostly = {"ko": 2 * hangul > latin, "en": latin > 10 * hangul}
    return is_mostly.get(language, False) and hangul + latin == len(letters)
