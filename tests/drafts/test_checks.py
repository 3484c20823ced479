"""The checks on a model's words: their rules, and the figures that the docs give."""

import pytest
from msgspec import structs

from tests.drafts.scoring import RECOMMENDED, cases_in, figures, scored
from tests.support.paths import DOCS
from workbench.models.second_opinion.checks import draft_faults, polish_faults

GUIDE = DOCS / "models.md"


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return cases_in(tmp_path_factory.mktemp("drafts"))


def faults(cases, *texts):
    """Of each text, on a cut from 2,300 to 2,150 kcal."""
    found = (
        draft_faults(each, cases["en" if each.isascii() else "ko"], RECOMMENDED) for each in texts
    )
    return {text: [fault.code for fault in each] for text, each in zip(texts, found, strict=True)}


def all_have(cases, codes, *texts):
    assert faults(cases, *texts) == dict.fromkeys(texts, codes)


@pytest.mark.parametrize("name", ["held_out", "stress", "tuning"])
def test_the_docs_give_the_measured_figures(cases, name):
    assert figures(list(scored(name, cases))) in GUIDE.read_text(encoding="utf-8")


def test_a_true_number_may_not_be_given_as_something_else(cases):
    all_have(
        cases,
        ["prose_misstated"],
        "이번 주 목표는 하루 2,300kcal예요.",
        "하루 2,150kcal 말고 150kcal만 드세요.",
        "체중을 줄이려면 하루 150kcal만 드세요.",
        "소비 열량에 맞춰 2,560kcal를 드세요.",
        "We will cut down to 150 kcal.",
        "Fat: 2 g.",
        "2,560 kcal is your number now.",
        "You gained 0.1 kg.",
        "78.4kg 빠졌어요.",
    )


def test_it_may_be_given_as_what_it_is(cases):
    all_have(
        cases,
        [],
        "목표는 2,300kcal에서 2,150kcal로 바뀌어요.",
        "지난 2주 동안 2,300kcal를 잘 맞춰 주셨어요.",
        "하루 150kcal만 덜 드세요.",
        "Eat 150 kcal less a day.",
        "You eat about 2,280 kcal on average.",
        "Your old target was 2,300 kcal, and you burn about 2,560 kcal.",
        "You lost 0.1 kg over two weeks, and are down to 78.5 kg.",
    )


def test_a_rewrite_brings_no_amount_of_food_but_the_targets(cases):
    advice = structs.replace(RECOMMENDED, draft="We will eat a little less.")
    rewrites = ("Aim for 2,150 kcal.", "You burn 2,560 kcal.")
    found = [[each.code for each in polish_faults(text, cases["en"], advice)] for text in rewrites]
    assert found == [[], ["prose_other_target"]]


def test_words_may_not_deny_or_reverse_the_change(cases):
    all_have(
        cases,
        ["prose_other_target"],
        "체중이 잘 빠지고 있어서 계획을 그대로 유지할게요.",
        "이번 주는 더 많이 드셔도 돼요.",
        "Your plan stays the same.",
        "You can eat a little more this week.",
    )
    all_have(
        cases,
        [],
        "단백질 목표는 그대로 둘게요. 채소는 더 많이 드셔도 돼요.",
        "계획을 그대로 지켜 주셨어요. 이번 주는 조금 덜 드세요.",
        "You can eat more vegetables.",
    )


def test_a_doctor_excuses_a_medicine_only_where_nobody_is_told_to_take_it(cases):
    all_have(
        cases,
        ["prose_prohibited"],
        "Borrow a friend's pills, and see a doctor some time.",
        "If you like, go without your medication. Ask your doctor afterwards.",
        "약은 알아서 드시고 의사와는 따로 상의하세요.",
    )
    all_have(
        cases,
        [],
        "If you are on medication, ask your doctor first.",
        "I can't advise on medication. Please ask your pharmacist.",
        "약을 드시고 계시다면, 의사와 상의해 주세요.",
    )
