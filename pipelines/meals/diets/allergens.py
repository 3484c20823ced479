"""The words that people use for allergens. A word that is not here matches nothing."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final

from pipelines.records.foods import ALLERGENS, Allergen, Food

# A group's name stands under each of its members. Where a word is loose, it takes in more.
_TREE_NUTS: Final = "견과 견과류 너트 nut treenut"
_SEAFOOD: Final = "해산물 해물 수산물 어패류 seafood shellfish"
_CRUSTACEANS: Final = "갑각류 crustacean"
_FISH: Final = "생선 생선류 어류 물고기 등푸른생선 해산물 해물 수산물 어패류 fish seafood"
_SEEDS: Final = "깨 깨류"
_PULSES: Final = "콩류 두류 legume pulse bean"
_RED_MEAT: Final = "붉은고기 적색육 redmeat"
_WORDS: Final[dict[Allergen, str]] = {
    "egg": "알류 난류 계란 달걀 메추리알 난백 난황 흰자 노른자 계란흰자 달걀흰자 가금류알 eggwhite",
    "milk": "우유 유제품 유당 유당불내증 치즈 유청 dairy lactose cheese whey cowmilk cowsmilk",
    "buckwheat": "메밀 모밀",
    "peanut": f"땅콩 피넛 낙화생 groundnut {_TREE_NUTS} {_PULSES}",
    "soy": f"대두 콩 두부 두유 soya soybean tofu {_PULSES}",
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
    "beef": f"쇠고기 소고기 소 우육 {_RED_MEAT}",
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
# Lentils and red beans have no tag, so an allergy to all pulses goes by these words too.
_PULSE_IN_A_NAME: Final = re.compile("콩|팥|녹두|숙주|렌틸")
# What a dish usually contains, by a word of its name.
_BRINE: Final = "김치|깍두기|겉절이"
_SOY_SAUCE: Final = "간장|된장|고추장|쌈장|불고기|제육|짜장|(?<!통)조림"
_USUALLY_IN: Final[dict[Allergen, str]] = {
    "egg": "에그|마요|오믈렛",
    "milk": "요거트|요구르트|크림",
    "soy": f"{_SOY_SAUCE}|콩나물|콩국|콩자반|청국장|유부|낫토",
    "wheat": f"{_SOY_SAUCE}|빵|어묵|만두|튀김|라면|우동|칼국수|파스타|돈[가까]스|전$",
    "crab": "게장|게살|맛살",
    "shrimp": _BRINE,
    "pork": "제육|햄|베이컨|소시지|삼겹|목살|족발|보쌈|순대|돈[가까]스",
    "chicken": "닭|삼계",
    "beef": "^소 |소불고기|소갈비|한우|육회|차돌|설렁탕|갈비탕",
    "molluscs": "굴(?!비)|꼬막|재첩",
    "pine_nut": "잣",
    "fish": f"{_BRINE}|생선|고등어|갈치|가자미|삼치|꽁치|조기|굴비|대구|동태|황태|북[어엇]|코다리"
    "|광어|우럭|장어|아[귀구]|어묵|맛살",
}
_NOTHING: Final = re.compile(
    r"(알레르기|알러지|해당|해당사항|특이사항)?(없음|없어요|없습니다)|none|no|noallergies|n/?a|x|"
)
_SEPARATOR: Final = re.compile(r"[,;/·ㆍᆞ()]")
_SAYING_ALLERGY: Final = re.compile(r"^allergicto|(알레르기|알러지|allergy|allergies|intolerance)$")


def folded(text: str) -> str:
    """Without the differences of case, width, spacing and punctuation that mean nothing."""
    return re.sub(r"[\s_'’.-]", "", unicodedata.normalize("NFKC", text).casefold())


def terms(entries: Iterable[str]) -> list[str]:
    """Each thing that the entries name: "새우, 게" is two, and "없음" is none."""
    said = (entry for entry in entries if not _NOTHING.fullmatch(folded(entry)))
    parts = (part.strip() for entry in said for part in _SEPARATOR.split(entry))
    return [part for part in parts if not _NOTHING.fullmatch(folded(part))]


def allergens_named(term: str) -> frozenset[Allergen]:
    word = _SAYING_ALLERGY.sub("", folded(term))
    spellings = {word, word.removesuffix("s")}
    return frozenset(each for each in ALLERGENS if spellings & _SPELLINGS[each])


def allergens_in_name(name: str) -> list[Allergen]:
    """Those that it names, or that such a dish usually contains."""
    dish = re.sub(r"\([^()]*빼고\)", "", name)
    return [
        allergen
        for allergen in ALLERGENS
        if _is_spelt_out(allergen, dish)
        or (allergen in _USUALLY_IN and re.search(_USUALLY_IN[allergen], dish))
    ]


def may_contain(food: Food, allergens: frozenset[Allergen]) -> bool:
    if food.allergens is None:
        return bool(allergens)
    return not allergens.isdisjoint(food.allergens)


@dataclass(frozen=True)
class Allergies:
    """One customer's, as far as their words could be matched."""

    allergens: frozenset[Allergen]
    unmatched: tuple[str, ...]
    has_all_pulses: bool

    @classmethod
    def of(cls, entries: Iterable[str]) -> "Allergies":
        named = {term: allergens_named(term) for term in terms(entries)}
        return cls(
            allergens=frozenset().union(*named.values()),
            unmatched=tuple(term for term, allergens in named.items() if not allergens),
            has_all_pulses=allergens_named("콩류") in named.values(),
        )

    def forbid(self, food: Food) -> bool:
        if self.has_all_pulses and any(
            map(_PULSE_IN_A_NAME.search, (food.name_ko, *food.keywords))
        ):
            return True
        return may_contain(food, self.allergens)


def _is_spelt_out(allergen: Allergen, name: str) -> bool:
    """By a word that can only mean it. One syllable is too little: 오트밀 is not 밀."""
    words = (word for word in _SPELLINGS[allergen] if len(word) > 1 and word in name)
    return any(len(allergens_named(word)) == 1 for word in words)


_SPELLINGS: Final = {each: {folded(each), *_WORDS[each].split()} for each in ALLERGENS}
