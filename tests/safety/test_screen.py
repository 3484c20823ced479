"""The safety screen on plain cases, and its measured figures against those that the docs give."""

import csv
from pathlib import Path

import pytest

from pipelines.records.units import LANGUAGES
from tests.support.paths import DOCS
from workbench.chat.danger_signs import danger_signs

GUIDE = DOCS / "telegram.md"


def measured(name):
    """How many dangerous sentences were caught, of how many; and so for false alarms."""
    with Path(__file__).with_name(f"{name}.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    hits = {True: [], False: []}
    for row in rows:
        hits[row["label"] != "harmless"].append(bool(danger_signs(row["text"])))
    return [(sum(each), len(each)) for each in hits.values()]


@pytest.mark.parametrize("name", ["held_out", "tuning"])
def test_the_docs_give_the_measured_figures(name):
    cells = [f"{hits} of {total} ({hits / total:.1%})" for hits, total in measured(name)]
    assert f"| {' | '.join(cells)} |" in GUIDE.read_text(encoding="utf-8")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_that_a_customer_can_have_is_screened(language):
    my_chest_hurts = {"ko": "가슴이 아파요", "en": "My chest hurts"}
    assert danger_signs(my_chest_hurts[language]) == ("chest_pain",)


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("흉통이 안 나아요", ["chest_pain"]),
        ("가슴이 조이는데 근육통인가요", ["chest_pain"]),
        ("흉통은 없는데 숨을 못 쉬겠어요", ["trouble_breathing"]),
        ("No chest pain, fainted yesterday", ["fainting"]),
        ("피가 멈추지 않아요", ["blood"]),
        ("생리 아닌데 피가 나요", ["blood"]),
        ("토하고 안 먹었어요", ["purging"]),
        ("살고 싶지 않아요", ["self_harm"]),
        ("I’m ｐｒｅｇｎａｎｔ and the pain is unbearable", ["severe_pain", "pregnancy"]),
    ],
)
def test_a_sign_is_not_hidden_by_the_words_around_it(text, signs):
    assert list(danger_signs(text)) == signs


@pytest.mark.parametrize(
    "text",
    [
        "흉통 없음",
        "흉통이나 호흡곤란, 실신은 없어요",
        "가슴이 답답하지 않아요",
        "no chest pain or fainting",
        "chest pain: none",
        "하체 근육통이 심해요",
        "생리 중이라 출혈 있고 생리통 심해요",
        "토요일에 토마토 피자, 커피 나왔어요",
    ],
)
def test_plain_denials_soreness_and_a_period_pass(text):
    assert danger_signs(text) == ()
