"""Answers as people type them. None means that the question is asked again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.records.observations import out_of_range
from workbench.checkin import answers

READERS = {
    "weight_g": answers.weight,
    "energy_kcal": answers.calories,
    "water_ml": answers.water,
    "sleep_min": answers.sleep,
}
TYPED = {
    "weight_g": {
        72_400: [
            "72.4",
            "72,4kg",
            "72.4키로",
            "７２．４",
            "72.4 KG",
            "오늘 72.4요",
            "72.4 나왔어요 ㅠㅠ",
        ],
        72_500: ["72키로 반", "72.5킬로그램입니다", "about 72.5"],
        72_000: ["72", "칠십이키로", "72."],
        72_575: ["160lb", "160 pounds"],
        None: [
            "724",
            "7.24",
            "-72",
            "72.4 72.6",
            "72,400",
            "어제랑 같아요",
            "70대",
            "1e2",
            "nan",
            "",
        ],
    },
    "energy_kcal": {
        2_300: [
            "2,300",
            "2300kcal",
            "２３００",
            "약 2300칼로리",
            "2천3백",
            "이천삼백",
            "2300 정도 먹었어요",
        ],
        1_850: ["1850.5", "1,850 calories", "1천850"],
        0: ["0"],
        None: ["2.300", "72.4", "23000", "2000~2300", "2공기", "많이", "-100", "9000kJ"],
    },
    "water_ml": {
        1_500: ["1.5리터", "1.5", "1,5L", "1500", "1,500ml", "1리터 반", "1.5 litres"],
        500: ["500ml", "500미리", "0.5", "500cc 마셨어요"],
        None: ["3잔", "8 cups", "25", "50리터", "많이요"],
    },
    "sleep_min": {
        450: ["7시간 반", "7시간반", "7.5", "7:30", "7시간 30분", "7h30", "일곱시간 반", "450분"],
        390: ["6:30", "6 and a half hours", "6h 30m", "6,5 hours", "６：３０", "6시간 30분 잤어요"],
        420: ["7", "7시간", "7 hours", "한 7시간쯤"],
        None: ["25", "6:75", "11시에 잤어요", "11시~7시", "-7", "푹 잤어요"],
    },
}


@pytest.mark.parametrize("name", TYPED)
def test_an_amount_is_read_as_people_type_it_or_not_at_all(name):
    for amount, ways in TYPED[name].items():
        for typed in ways:
            assert READERS[name](typed) == (None if amount is None else {name: amount}), typed


@pytest.mark.parametrize(
    "typed",
    [
        "탄250 단150 지60",
        "250 150 60",
        "250/150/60",
        "250,150,60",
        "250-150-60",
        "단150 지60 탄250",
        "단백질 150g, 탄수화물 250g, 지방 60g",
        "단탄지 150 250 60",
        "탄단지 250 150 60",
        "P150 F60 C250",
        "150g protein, 60g fat, 250g carbs",
        "２５０　１５０　６０",
    ],
)
def test_labels_may_reorder_the_macros(typed):
    assert answers.macros(typed) == {"carbs_g": 250, "protein_g": 150, "fat_g": 60}


@pytest.mark.parametrize(
    "typed",
    [
        "250 150",
        "250 150 60 10",
        "단150 250 60",
        "50% 30% 20%",
        "2500 150 60",
        "탄 -5 단1 지1",
        "프로틴 150 카브 250 팻 60",
    ],
)
def test_macros_are_never_guessed(typed):
    assert answers.macros(typed) is None


@pytest.mark.parametrize(
    ("name", "typed", "amount"),
    [
        ("weight_g", ["72.4임", "72.4 공복", "72키로4", "공복 체중은 72.4kg이에요"], 72_400),
        ("weight_g", ["어제보다 30kg", "목표 65kg", "72.4키로4"], None),
        ("energy_kcal", ["천800", "1800정도 먹은듯", "어제 총 1800kcal요", "천팔백이요"], 1_800),
        ("energy_kcal", ["300kcal"], 300),
        ("energy_kcal", ["2천3", "500칼로리 초과", "목표보다 300 kcal 더", "78", "+500"], None),
        ("water_ml", ["한 리터", "물 1리터 정도 마신 것 같아요", "한 1리터"], 1_000),
        ("water_ml", ["500ml 네병", "500미리 세 개", "저녁 닭가슴살 200", "2잔"], None),
        ("sleep_min", ["6시간밖에 못 잤어요ㅠ", "6시간 잔 듯", "slept 6 hours", "6.00"], 360),
        ("sleep_min", ["12:30에 잤어요", "11:30 취침", "11:30", "7시간 2번 깸", "7.30"], None),
    ],
)
def test_the_words_around_an_amount_are_understood_or_it_is_asked_again(name, typed, amount):
    for each in typed:
        assert READERS[name](each) == (amount and {name: amount}), each


def test_only_a_whole_word_is_a_label_and_a_ratio_is_no_amount():
    for lead in ("식단", "일단", "간단히", "저녁까지", "탄단지:", "단지"):
        for typed in (f"{lead} 탄250 단150 지60", f"{lead} 단150g 탄수화물은 250 지60"):
            assert answers.macros(typed) == {"carbs_g": 250, "protein_g": 150, "fat_g": 60}, typed
    for typed in ("5:3:2", "탄단지 50 30 20", "4대4대1", "식단단150 탄250 지60", "탄1 탄2 지3"):
        assert answers.macros(typed) is None, typed


def test_a_day_without_training_is_never_stored_as_one_with():
    rested = ["휴식이요", "휴식입니다", "어제는 쉬었어요", "운동 쉼", "쉬는날", "안했어요ㅠ", "0"]
    for typed in (*rested, "운동 없음", "no workout", "didn't train", "rest day", "휴식일"):
        assert answers.training(typed) == {"trained": False, "training": "rest"}, typed
    for typed in (
        "못했어요ㅠㅠ",
        "야근해서 못했어요",
        "회식이 있어서 운동을 못 갔습니다",
        "skipped",
    ):
        missed = {"trained": False, "training": typed, "completion": "not_done"}
        assert answers.training(typed) == missed
    assert answers.training("비 와서 쉼") == {"trained": False, "training": "비 와서 쉼"}
    for typed in ("하체 하고 유산소는 못했어요", "스쿼트 하고 힘들어서 쉬었어요", "쉼 2일째", "30"):
        assert answers.training(typed) is None, typed
    for typed in (
        "스쿼트 5x5, 세트 사이 휴식 2분",
        "chest press",
        "휴식 후 러닝",
        "하체, 통증 없음",
    ):
        assert answers.training(typed) == {"trained": True, "training": typed}


def test_words_that_name_no_exercise_count_as_neither_training_nor_rest():
    for typed in ("야근", "회식했어요", "감기 걸림", "10시간 근무", "was busy", "sick"):
        assert answers.training(typed) == {"training": typed}
    for typed in ("등, 이두", "만보 걸었어요", "40분", "수영", "Ran 5 km", "leg day"):
        assert answers.training(typed) == {"trained": True, "training": typed}


def test_gas_that_is_denied_or_is_a_cutlet_is_no_bloating():
    for typed in ("가스 안 차요", "돈가스 먹고 괜찮았어요", "돈가스 먹음", "wasn't bloated"):
        assert answers.digestion(typed) == {"digestion": typed}
    assert answers.digestion("가스 차서 속이 안 좋아요")["bloated"]


def test_ways_not_to_know():
    for typed in ("모르겠어요ㅠ", "못쟀어요ㅠㅠ", "안 재봤어요"):
        assert answers.is_unknown(typed), typed


def test_appetite_and_stress_are_two_scores_from_1_to_5():
    for typed in ("3 2", "3/2", "3,2", "스트레스 2 식욕 3", "appetite 3/5, stress 2/5"):
        assert answers.appetite_and_stress(typed) == {"appetite": "3", "stress": "2"}, typed
    for typed in ("3", "32", "3 6", "0 2", "2.5 3", "보통", "스트레스지수 2 식욕정도 3"):
        assert answers.appetite_and_stress(typed) is None, typed


def test_words_about_digestion_and_training_are_kept_as_they_were_typed():
    assert answers.digestion("6번, 가스 참") == {
        "digestion": "6번, 가스 참",
        "bristol_type": 6,
        "bloated": True,
    }
    assert answers.digestion("가스 없음") == {"digestion": "가스 없음"}
    assert answers.digestion("2번 갔어요") == {"digestion": "2번 갔어요"}
    assert answers.digestion("8") is None
    assert answers.training("쉬었어요") == {"trained": False, "training": "rest"}
    assert answers.training("하체 PT") == {"trained": True, "training": "하체 PT"}


@given(st.text("0123456789.,:/- ~반시간분천백kgml탄단지٣²", max_size=30) | st.text(max_size=30))
def test_nothing_that_is_typed_crashes_a_reader_or_passes_out_of_range(typed):
    for read in (*READERS.values(), answers.macros, answers.appetite_and_stress, answers.digestion):
        assert not out_of_range(read(typed) or {})
