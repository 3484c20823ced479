"""The words that people use for allergens. A word that is not here matches nothing."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Final

from pipelines.records.foods import ALLERGENS, Allergen

# A group's name stands under each of its members. Where a word is loose, it takes in more.
_TREE_NUTS: Final = "견과 견과류 너트 nut treenut"
_SEAFOOD: Final = "해산물 해물 수산물 어패류 seafood shellfish"
_CRUSTACEANS: Final = "갑각류 crustacean"
_FISH: Final = "생선 생선류 어류 물고기 등푸른생선 해산물 해물 수산물 어패류 fish seafood"
_SEEDS: Final = "깨 깨류"
_RED_MEAT: Final = "붉은고기 적색육 redmeat"
_WORDS: Final[dict[Allergen, str]] = {
    "egg": "알류 난류 계란 달걀 메추리알 난백 난황 계란흰자 달걀흰자 가금류알 eggwhite",
    "milk": "우유 유제품 유당 유당불내증 치즈 유청 dairy lactose cheese whey cowmilk cowsmilk",
    "buckwheat": "메밀 모밀",
    "peanut": f"땅콩 피넛 낙화생 groundnut {_TREE_NUTS}",
    "soy": "대두 콩 두부 두유 soya soybean tofu",
    "wheat": "밀 밀가루 소맥 flour",
    "mackerel": f"고등어 {_FISH}",
    "crab": f"게 꽃게 대게 킹크랩 {_CRUSTACEANS} {_SEAFOOD}",
    "shrimp": f"새우 대하 새우젓 prawn {_CRUSTACEANS} {_SEAFOOD}",
    "pork": f"돼지고기 돼지 돈육 {_RED_MEAT}",
    "peach": "복숭아 peaches",
    "tomato": "토마토 방울토마토 tomatoes",
    "sulfites": "아황산류 아황산 아황산염 이산화황 sulfite sulphite",
    "walnut": f"호두 {_TREE_NUTS}",
    "chicken": "닭고기 닭 계육 치킨",
    "beef": f"쇠고기 소고기 우육 {_RED_MEAT}",
    "squid": f"오징어 연체류 calamari mollusc mollusk {_SEAFOOD}",
    "molluscs": f"조개류 조개 패류 굴 전복 홍합 바지락 가리비 연체류 clam oyster mussel abalone"
    f" scallop mollusc mollusk {_SEAFOOD}",
    "pine_nut": f"잣 {_TREE_NUTS}",
    "sesame": f"참깨 참기름 흑임자 검은깨 sesameseed {_SEEDS}",
    "perilla": f"들깨 들기름 깻잎 perillaseed {_SEEDS}",
    "almond": f"아몬드 {_TREE_NUTS}",
    "cashew": f"캐슈너트 캐슈넛 캐슈 cashewnut {_TREE_NUTS}",
    "fish": f"연어 참치 멸치 명태 salmon tuna anchovy cod {_FISH}",
}
_NOTHING: Final = ("없음", "없어요", "해당없음", "none", "no", "")
_SEPARATOR: Final = re.compile(r"[,;/·ㆍᆞ()]")
_AFFIX: Final = re.compile(r"^allergicto|(알레르기|알러지|allergy|allergies|intolerance)$")


def folded(text: str) -> str:
    """Without the differences of case, width, spacing and punctuation that mean nothing."""
    return re.sub(r"[\s_'’.-]", "", unicodedata.normalize("NFKC", text).casefold())


def terms(entries: Iterable[str]) -> list[str]:
    """Each thing that the entries name: "새우, 게" is two, and "없음" is none."""
    parts = (part.strip() for entry in entries for part in _SEPARATOR.split(entry))
    return [part for part in parts if folded(part) not in _NOTHING]


def allergens_named(term: str) -> frozenset[Allergen]:
    word = _AFFIX.sub("", folded(term))
    spellings = {word, word.removesuffix("s")}
    return frozenset(each for each in ALLERGENS if spellings & _SPELLINGS[each])


def allergens_in_name(name: str) -> list[Allergen]:
    """Those that a word within it can only mean. One syllable is too little: 오트밀 is not 밀."""
    return [
        allergen
        for allergen, words in _SPELLINGS.items()
        if any(len(word) > 1 and word in name and len(allergens_named(word)) == 1 for word in words)
    ]


_SPELLINGS: Final = {each: {folded(each), *_WORDS[each].split()} for each in ALLERGENS}
