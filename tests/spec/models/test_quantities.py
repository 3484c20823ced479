"""Every way of writing a number is read with its unit, and ordinary words are left alone."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.prose.number_forms import FORMS
from workbench.prose.quantities import read_quantities

READINGS = {
    "2,100kcal, 77.4 kg, 77,4kg, 2.1k calories": "2100 kcal; 77.4 kg; 77.4 kg; 2100 kcal",
    "1,800~2,000kcal": "1800 kcal; 2000 kcal",
    "between 0.5 and 0.75% a week": "0.5 pct; 0.75 pct",
    "단백질 140~150g": "140 protein; 150 protein",
    "150g protein and 60g fat": "150 protein; 60 fat",
    "Protein averaged 138 g against 150 g. Eat 150 g": "138 protein; 150 protein; 150 g",
    "D+29, 29일차, day 29": "29 program_day; 29 program_day; 29 program_day",
    "2026-03-30, 3월 30일, 3/30": "2026 year; 330 date; 330 date; 330 date",
    "March 30th, 2026, or 30 March": "330 date; 2026 year; 330 date",
    "１８００kcal ١٨٠٠ kcal १८०० kcal": "1800 kcal; 1800 kcal; 1800 kcal",
    "1\u200b800kcal, Ⅳ kg": "1800 kcal; 4 kg",
    "이천백 칼로리, 2천 100kcal, 하루천팔백칼로리": "2100 kcal; 2100 kcal; 1800 kcal",
    "칠십칠 점 사 킬로, 오 킬로, 백 퍼센트": "77.4 kg; 5 kg; 100 pct",
    "천팔백으로 가요": "1800 None",
    "만 보, 1만 2천 보, 삼십 분": "10000 other; 12000 other; 30 other",
    "두 공기, 열두 시간, 스무 번, 네끼, 사흘": "2 other; 12 hours; 20 times; 4 other; 3 days",
    "바나나 하나 드세요": "1 other",
    "반 공기, 절반, 3분의 1": "0.5 other; 0.5 other; 0.333 other",
    "½컵, 1/4 cup": "0.5 other; 0.25 other",
    "여섯 시간 반, 6시간 30분, six and a half hours": "6.5 hours; 6.5 hours; 6.5 hours",
    "two thousand one hundred and fifty calories": "2150 kcal",
    "twenty-one hundred kcal, seventy-seven point four kilos": "2100 kcal; 77.4 kg",
    "half a kilo, two thirds of it, half your rice": "0.5 kg; 0.667 other; 0.5 other",
    "a dozen eggs, a cup of milk, twice a day, double it": "12 other; 1 other; 2 times; 2 other",
    "6 of 7 days, 6/7 days, 3.2/5": "6 days; 7 days; 6 days; 7 days; 3.2 score; 5 score",
    "60 jumping jacks, 150미리": "60 other; 150 other",
    "수백 칼로리, 두세 번, a few hundred": "0 unreadable; 0 unreadable; 0 unreadable",
    "hundred " * 20: "0 unreadable",
    "1.2.3, 2,10,0, 三": "0 unreadable; 0 unreadable; 0 unreadable",
}
ORDINARY = [
    "천천히 백미로 드세요. 이 칼로리면 충분하고, 만일 힘들면 올리브 오일로 만회해요.",
    "이번 한 주도 한 걸음씩, 하나씩 한번 해 봐요. 한 끼도 거르지 말고 꾸준한 기록을 이어 가요.",
    "네, 반가워요. 열심히 하셨고 반찬도 잘 구분하셨어요. 운동일만 칼로리가 높아요.",
    "No one is perfect. Take it one step at a time; this one was a good one.",
    "Once you decrease it, double-check often. You may feel tense, and that is one of the signs.",
    "1. 기록하기\n2) Sleep",
]


@pytest.mark.parametrize("text", READINGS)
def test_a_number_is_read_with_its_unit(text):
    read = [f"{round(each.amount, 3).normalize():f} {each.unit}" for each in read_quantities(text)]
    assert "; ".join(read) == READINGS[text]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.example)
def test_each_form_is_the_one_that_reads_its_example(form):
    quantities = read_quantities(form.example)
    assert form in [first_form_at(form.example, each.start) for each in quantities]


def first_form_at(text, place):
    return next(each for each in FORMS if re.compile(each.pattern, re.I).match(text, place))


@pytest.mark.parametrize("text", ORDINARY)
def test_words_that_only_look_like_numbers_are_not(text):
    assert list(read_quantities(text)) == []


PIECES = "0 1 25 , . / ⁄ : ½ 천 만 점 분의 영 이 반 한 월 시간 "
PIECES += "kg a half one hundred point and may ſix D+ k"


@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", "-"])).map("".join) | st.text())
def test_any_text_can_be_read_and_no_digit_is_passed_over(text):
    read = list(read_quantities(f"x {text}"))
    assert read or not any(each.isdecimal() for each in text) or "\n" in text
