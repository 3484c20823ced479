"""What a customer reads, and the checks on what an operator writes into it."""

import unicodedata
from unittest.mock import ANY

import pytest

from pipelines.records.adaptive import Choices
from tests.support.builders import OPERATOR, d
from tests.support.desk import desk_after, registered
from workbench.prose.grounding import Facts
from workbench.review.actions import revising
from workbench.wording.explaining import Explained
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import normalised

SCHEDULE = {"mon": "high", "tue": "medium", "thu": "high", "fri": "medium"}
CUT = {
    "ko": """\
[D+29 식단 안내]

김하나 님, 지난주 평균 체중은 78.0kg으로 그 전 주와 거의 같았어요.
기록을 꾸준히 해 주신 덕분에 흐름이 잘 보여요. 최근에는 목표만큼 체중이 줄지 않고 있어요.
오늘부터 하루 평균 섭취량을 2,300kcal에서 2,000kcal로 조정할게요.

하루 평균 목표 2,000kcal
탄수화물 215g · 단백질 150g · 지방 60g

요일별 목표 (단백질과 지방은 매일 같아요)
- 고강도 운동일(월·목): 2,204kcal · 탄수화물 266g
- 중강도 운동일(화·금): 2,024kcal · 탄수화물 221g
- 저강도·휴식일(수·토·일): 1,848kcal · 탄수화물 177g

이번 주 할 일
- 새 목표에 맞춰 드셔 보시고, 힘든 점이 있으면 바로 알려 주세요.
- 아침 공복 체중을 지금처럼 계속 기록해 주세요.""",
    "en": """\
[Your plan, D+29]

김하나, your weight averaged 78.0 kg last week, about the same as the week before.
Your steady logging makes the trend clear: \
lately your weight isn't coming down as fast as we planned.
From today, your daily average goes from 2,300 kcal to 2,000 kcal.

Daily average: 2,000 kcal
Carbs 215 g · Protein 150 g · Fat 60 g

Day by day (protein and fat never change)
- Hard training (Mon, Thu): 2,204 kcal · carbs 266 g
- Moderate training (Tue, Fri): 2,024 kcal · carbs 221 g
- Rest or easy days (Wed, Sat, Sun): 1,848 kcal · carbs 177 g

This week
- Give the new targets a try, and tell me right away if they feel hard.
- Keep weighing in each morning, just as you have been.""",
}


@pytest.mark.parametrize("language", CUT)
def test_a_cut_gives_the_week_the_reason_the_targets_and_what_to_do(desk, language):
    desk.update(language=language, schedule=SCHEDULE)
    assert desk.run()[0].content.message == CUT[language]


def computed(**log):
    def make(desk):
        desk.log(1, 29, **log)
        return desk.run()[0].id

    return make


def own(on=29, **choices):
    def make(desk):
        desk.go_to(d(on))
        return desk.own_plan(**choices)

    return make


def rolled_back(desk):
    desk.roll_back(desk.handed_over(desk.own_plan(energy_kcal=2100)))
    return desk.latest("note")


def rolled_back_unheard(desk):
    desk.activated(desk.own_plan(energy_kcal=2400))
    desk.roll_back(desk.activated(desk.own_plan(energy_kcal=2500)))
    return desk.latest("note")


KINDS = {
    "on track": (computed(g_per_day=-68), "지금 목표 그대로", "keeping the same targets"),
    "raise": (computed(g_per_day=-140), "조금 더 드시는 게", "Eating a little more"),
    "off target": (computed(energy_kcal=2800), "어떤 점이 어려웠는지", "what got in the way"),
    "start": (own(on=-1), "3월 2일(월)부터", "We start on Mon, Mar 2"),
    "first day": (own(on=1), "오늘부터 아래 목표로", "We start today"),
    "protein": (own(protein_g=170), "150g에서 170g으로", "from 150 g to 170 g"),
    "break": (own(energy_kcal=2600, until=d(35)), "4월 5일(일)까지", "through Sun, Apr 5"),
    "roll-back": (rolled_back, "조정은 취소할게요", "taking back the last change"),
    "unheard": (rolled_back_unheard, "지금 목표를", "your current targets"),
}


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize(("make", "korean", "english"), KINDS.values(), ids=KINDS)
def test_each_kind_of_plan_says_what_it_is(blank, language, make, korean, english):
    blank.update(language=language)
    assert (korean if language == "ko" else english) in blank.message(make(blank))


def test_wording_replaces_the_explanation_and_never_the_targets(desk):
    choices = Choices(energy_kcal=2100, wording="{name} *힘내요*", actions=("물\n마시기", " "))
    message = revising.edit(desk.home, desk.latest(), choices, OPERATOR).tracked.content.message
    assert "\n{name} *힘내요*\n오늘부터 하루 평균 섭취량을 2,300kcal에서 2,100kcal로" in message
    assert message.endswith("이번 주 할 일\n- 물 마시기")


def test_a_message_has_at_most_three_actions(blank):
    with blank.refuses("too_many_actions"):
        blank.own_plan(actions=("하나", "둘", "셋", "넷"))


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        (unicodedata.normalize("NFD", "한글"), "한글"),
        ("  one \r\ntwo\rthree\u2028four\n\n", "one\ntwo\nthree\nfour"),
        ("a\x00b\tc", "a b c"),
        ("\u202e123\ud83d", "123"),
        ("👩\u200d🍳", "👩\u200d🍳"),
    ],
    ids=["decomposed", "line ends", "controls", "override and half a pair", "joined emoji"],
)
def test_text_is_normalised_as_it_would_arrive(typed, stored):
    assert normalised(typed) == normalised(stored) == stored


def test_the_same_words_typed_another_way_are_the_same_note(blank):
    assert blank.note("한글\n메모") == blank.note(unicodedata.normalize("NFD", "한글 \r\n메모\n"))


def test_an_empty_note_is_refused(blank):
    with blank.refuses("text_missing"):
        blank.note(" \n\t")


def test_a_message_fits_4096_utf16_units(blank):
    assert len(blank.message(blank.note("💪" * 2048))) == 2048
    with blank.refuses("message_too_long") as raised:
        blank.note("💪" * 2048 + "!")
    assert raised.value.finding.params["over"] == 1


def test_the_limit_counts_the_targets_too(blank):
    with blank.refuses("message_too_long"):
        blank.own_plan(wording="가" * 4000)


def test_numbers_that_are_neither_facts_nor_targets_are_found(desk):
    plan = desk.revision(desk.latest()).content
    facts = Facts(plan.candidate, plan.targets, plan.changed_from, until=None)
    expected = {
        "평균 78kg, D+29, 3월 30일": [],
        "2,300kcal에서 300kcal 줄여 이천 칼로리": [],
        "단백질은 150g, 60 g of fat, from March 30": [],
        "평균 76.5kg": ["76.5kg"],
        "１８００kcal": ["1800kcal"],
        "천팔백 칼로리": ["천팔백 칼로리"],
        "단백질 60g": ["60g"],
        "1,800~2,000kcal": ["1,800"],
        "D+30, 5월 5일": ["D+30", "5월 5일"],
        "maybe 90 g of protein": ["90 g"],
        "천천히 백미로 드세요": [],
    }
    assert {text: [each.text for each in facts.unverified(text)] for text in expected} == expected


def test_an_unverified_number_is_pointed_out_and_does_not_block(blank):
    plan = blank.revision(
        blank.approved(blank.own_plan(wording="5kg 남았어요", actions=("8000보",)))
    )
    assert plan.content.unverified == ("5kg", "8000보")
    assert "unverified_number" in plan.content.warnings


@pytest.mark.parametrize(
    "text", ["내일부터 1,800kcal", "하루 1800으로 가요", "단백질 200g", "maybe 90 g of protein"]
)
def test_a_note_that_states_other_targets_is_refused(blank, text):
    with blank.refuses("note_states_other_targets"):
        blank.note(text)


def test_a_note_may_state_the_active_targets_or_the_size_of_a_snack(blank):
    note = blank.note("하루 2,300kcal, 단백질 150g이에요. 간식은 200kcal까지.")
    assert blank.revision(note).content.unverified == ("200kcal",)


def test_a_cut_that_allows_for_an_offset_says_so_to_the_customer_and_the_operator(tmp_path):
    desk = desk_after(registered, tmp_path)
    desk.log(1, 29, energy_kcal=2_530)
    [plan] = desk.run()
    assert "목표보다 조금 더 드시는 편이라" in plan.content.message
    told = Explained.of_candidate(Phrases("en"), plan.content.candidate)
    assert ("Allowing for eating +10% against target", ANY) in told.working
    assert "They steadily eat +10% against target" in told.headline
