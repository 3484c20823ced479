"""Reads likes and dislikes as people write them, and says when it cannot be sure of one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Final

from pipelines.meals.diets.allergens import allergens_named, folded, may_contain, terms
from pipelines.records.authority import MealConstraints
from pipelines.records.foods import DIETS, Allergen, Diet, Food

# Ways of eating, which hold whether they are written as a like or as an exclusion.
_WAYS: Final[tuple[tuple[str, Diet, tuple[Allergen, ...]], ...]] = (
    ("비건 완전 vegan plantbased", "vegan", ()),
    ("채식 베지테리언 베지테리안 락토오보 vegetarian lactoovo", "vegetarian", ()),
    ("락토 lacto", "vegetarian", ("egg",)),
    ("오보 ovo", "vegetarian", ("milk",)),
    ("페스코 페스코테리언 pesco pescatarian pescetarian", "pescatarian", ()),
    ("할랄 halal", "meat", ("pork",)),
)
_AFTER_A_WAY: Final = re.compile(
    r"(?<=.)(채식|베지테리[언안]|vegetarian)?(주의자?)?(음?식|식단|diet|food)?(위주|중|선호)?$"
)
# What is left to someone who goes without these.
_DIET_WITHOUT: Final[dict[str, Diet]] = {
    **dict.fromkeys(("고기", "육류", "육고기", "meat"), "pescatarian"),
    **dict.fromkeys(("동물성", "동물성식품"), "vegan"),
}
_GLUTEN: Final = ("글루텐", "gluten")
# Each stands for all the others of its group, whichever of them a row of the catalog uses.
_SYNONYMS: Final = (
    "매운 매운맛 맵 맵찔이 고추 고춧가루 고추장 spicy chili chilli",
    "회 생선회 육회 날것 날음식 raw rawfish sashimi",
    "햄 가공육 소시지 스팸 ham sausage",
    "무 radish",
    "양파 onion",
    "오이 cucumber",
    "당근 carrot",
    "버섯 mushroom",
    "가지 eggplant aubergine",
    "시금치 spinach",
    "양배추 cabbage",
    "애호박 zucchini courgette",
    "피망 파프리카 pepper",
    "상추 lettuce",
    "콩나물 숙주 sprout",
    "고수 cilantro coriander",
    "해조류 미역 seaweed",
    "김치 kimchi",
    "오리 오리고기 duck",
    "키위 kiwi",
    "과일 fruit",
    "국 국물 soup",
    "밥 쌀 rice",
    "빵 bread",
    "면 국수 noodle",
    "커피 카페인 coffee caffeine",
)
_ENDINGS: Final = ("밥", "국", "면", "빵", "떡", "죽", "탕")  # 현미밥 is 밥, but 양파 is not 파

_REFUSING: Final = re.compile(
    r"^(no|not|without|avoids?|dislikes?|hates?) +|[ -]free$|^안 ?(?=매)"
    r"| *(제외|금지|프리$|불호|비선호|싫|빼|[안못] ?(먹|좋아|드|마)|먹지|지 ?않|알레르기|알러지).*",
    re.IGNORECASE,
)
_FILLER: Final = re.compile(r"(음식|요리|종류|좋아.*|선호|위주|것|거|맛|류|foods?)$")
_PARTICLE: Final = re.compile(r"[은는이가을를도]$")
# 채식(우유, 계란은 먹음) names what is eaten, and not more to leave out.
_ALLOWANCE: Final = re.compile(r"\([^()]*(먹음|먹어요|괜찮\w*|가능|허용|ok|fine)\)", re.IGNORECASE)
_NEGATION: Final = re.compile(r"[안못불]|\bno", re.IGNORECASE)


@dataclass(frozen=True)
class Taste:
    """One like or dislike, with all that it means: a diet, allergens, words of a food's names."""

    text: str  # as it was written
    words: frozenset[str] = frozenset()
    diet: Diet = "meat"
    allergens: frozenset[Allergen] = frozenset()

    def excludes(self, food: Food) -> bool:
        is_off_the_diet = DIETS.index(food.diet) > DIETS.index(self.diet)
        return is_off_the_diet or may_contain(food, self.allergens) or self.names(food)

    def favours(self, food: Food) -> bool:
        return food.family in self.allergens or self.names(food)

    def names(self, food: Food) -> bool:
        own = _words_of(food)
        return any(word in own or _is_within(word, own) for word in self.words)

    def is_understood(self, foods: Sequence[Food]) -> bool:
        """A word that is only part of some name may be in other foods that do not say so."""
        if self.diet != "meat" or self.allergens:
            return True
        return any(self.words & _words_of(food) for food in foods)


def dislikes_of(constraints: MealConstraints, foods: Sequence[Food]) -> list[Taste]:
    """The exclusions, and whatever among the preferences is really one."""
    misplaced = filter(_rules_out, _terms_in(constraints.preferences))
    return [_read(text, foods) for text in (*_terms_in(constraints.exclusions), *misplaced)]


def likes_of(constraints: MealConstraints, foods: Sequence[Food]) -> list[Taste]:
    written = _terms_in(constraints.preferences)
    return [_read(text, foods) for text in written if not _rules_out(text)]


def _terms_in(entries: Sequence[str]) -> list[str]:
    """Joined first, since a form splits them at every comma, even within brackets."""
    return terms(_ALLOWANCE.sub(_unless_negated, "\n".join(entries)).splitlines())


def _unless_negated(allowance: re.Match[str]) -> str:
    return allowance[0] if _NEGATION.search(allowance[0]) else ""


def _rules_out(text: str) -> bool:
    return bool(_REFUSING.search(text) or _way_of_eating(text))


def _read(text: str, foods: Sequence[Food]) -> Taste:
    """The longest reading that is understood: 날것 is not 날, and 오이 is not 오."""
    if way := _way_of_eating(text):
        return way
    readings = [_meaning(text, word) for word in _ever_shorter(text) if word]
    understood = (each for each in readings if each.is_understood(foods))
    return next(understood, Taste(text, frozenset().union(*(each.words for each in readings))))


def _ever_shorter(text: str) -> Iterator[str]:
    word = folded(_REFUSING.sub("", text))
    for each in (word, _PARTICLE.sub("", word)):
        yield each
        yield _FILLER.sub("", each)


def _way_of_eating(text: str) -> Taste | None:
    word = _AFTER_A_WAY.sub("", folded(text), count=1)
    for words, diet, allergens in _WAYS:
        if {word, f"{word}식"} & set(words.split()):
            return Taste(text, diet=diet, allergens=frozenset(allergens))
    return None


def _meaning(text: str, word: str) -> Taste:
    if word in _DIET_WITHOUT:
        return Taste(text, diet=_DIET_WITHOUT[word])
    stem = _singular(word)
    group = next((each.split() for each in _SYNONYMS if stem in each.split()), [stem])
    return Taste(
        text, frozenset(group), allergens=allergens_named("wheat" if word in _GLUTEN else word)
    )


def _singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def _is_within(word: str, others: frozenset[str]) -> bool:
    """A short word is part of too many others: 배 is not 배추, nor raw a strawberry."""
    if word in _ENDINGS:
        return any(each.endswith(word) for each in others)
    is_long = len(word) > (4 if word.isascii() else 1)
    return is_long and any(word in each for each in others)


@lru_cache(maxsize=4_096)
def _words_of(food: Food) -> frozenset[str]:
    """Its names and keywords, whole and word by word. Brackets may say what it comes without."""
    names = [each.partition("(")[0] for each in (food.name_ko, food.name_en, *food.keywords)]
    words = [word for name in names for word in re.split(r"[ -]", name)]
    role = [food.role] if food.role in ("fruit", "soup") else []
    return frozenset(_singular(folded(each)) for each in (food.id, *names, *words, *role))
