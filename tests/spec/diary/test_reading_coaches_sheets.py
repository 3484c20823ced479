"""Sheets as coaches lay them out give the right numbers, or say why they give none.

In the tables, ` / ` ends a row, and D and E are two days.
"""

import re
from datetime import date, time

import pytest

from tests.support.import_files import (
    notes,
    problems,
    read,
    read_all,
    refusal,
    values,
    workbook,
    zipped,
)

D, E = date(2026, 3, 2), date(2026, 3, 3)
MEALS, FOODS = "날짜,끼니,칼로리", "날짜,끼니,음식,칼로리"


def sheet(text):
    rows = text.replace(" / ", "\n")
    return re.sub(r"\b[DE]\b", lambda day: str(D if day[0] == "D" else E), rows)


def energies(log):
    return [each for each in values(log, "energy_kcal") if each is not None]


class TestListsOfMeals:
    @pytest.mark.parametrize(
        "text",
        [
            f"{MEALS} / D,아침,500 / D,소계,500 / D,점심,1500 / D,소계,1500",
            f"{MEALS} / D,아침,500 / D,합계,500 / D,점심,1500 / D,합계,1500",
            f"{MEALS} / D,아침,500 / D,아침 소계,500 / D,점심,1500 / D,평균,1000",
            f"{MEALS} / D,아침,500 / ,점심,1500 / ,목표,1800 / ,운동,300 / ,남은 칼로리,100",
            *(
                f"{MEALS} / D,아침,500 / D,점심,1500 / D,{word},2000"
                for word in ("총 섭취량", "전체")
            ),
            f"{FOODS} / D,아침,밥,500 / D,점심,남은 치킨,1500 / D,,합계,2000",
            f"{FOODS} / D,아침,밥,500 / D,아침,합계,500 / D,점심,국,1500 / D,간식,,",
            f"{FOODS} / D,아침,밥,300 / ,,계란,200 / (월),점심,국,1500",
            f"{FOODS} / D,점심,국,2000 / ,운동,줄넘기,90 / ,,등산,400",
            f"{FOODS} / D,아침,, / ,,밥,2000 / ,점심,-,-",
            "날짜,음식,칼로리 / D,밥,300 / ,계란,200 / ,국,1500",
            f"{MEALS} / D,첫끼,500 / ,둘째끼,1200 / ,운동후,300",
            f"{MEALS} / D,아침,400 / D,점심,600 / D,저녁,1000",
            f"{MEALS} / D,아침,1000 / D,저녁,1000",
        ],
    )
    def test_only_food_is_added_and_only_once(self, text):
        log = read(sheet(text))
        assert (energies(log), problems(log)) == ([2_000], [])

    @pytest.mark.parametrize(
        ("text", "code"),
        [
            (f"{FOODS} / D,아침,밥,600 / D,점심,회식,모름", "cell_meal_without_energy"),
            (f"{FOODS} / D,아침,밥,600 / ,,김밥,", "cell_meal_without_energy"),
            (f"{MEALS} / D,아침,600 / D,점심,", "cell_meal_without_energy"),
            (f"{MEALS} / D,아침,600 / D,점심,700 / D,먹은 양,1300", "cell_equals_the_rest"),
            (f"{MEALS} / D,아침,600 / ,,150", "cell_row_unnamed"),
            (f"{FOODS} / D,아침,밥,600 / D,,,600 / D,점심,국,700", "cell_row_unnamed"),
        ],
    )
    def test_a_day_in_doubt_is_unknown_and_that_is_said(self, text, code):
        log = read(sheet(f"{text} / E,아침,{'밥,' * ('음식' in text)}500"))
        assert (energies(log), [each for _, each in problems(log)]) == ([500], [code])

    def test_an_odd_label_and_a_total_that_is_not_the_sum_are_mentioned(self):
        log = read(sheet(f"{MEALS} / D,아침,500 / D,기타,90 / E,아침,500 / E,합계,900"))
        assert notes(log)[1:] == ["table_total_differs", "table_labels_added"]

    def test_a_merged_name_holds_for_every_day(self):
        log = read(sheet(f"이름,{MEALS} / 민지,D,아침,500 / ,,점심,600 / ,E,아침,400 / ,,점심,650"))
        assert values(log, "customer", "energy_kcal") == [("민지", 1_100), ("민지", 1_050)]

    def test_the_first_of_some_unlabelled_foods_is_not_the_day(self):
        text = sheet("날짜,뭐,칼로리 / D,밥,300 / ,국,400")
        assert refusal(text).code == "table_intake_repeated"
        assert energies(read(text, intake_rows="sum")) == [700]

    def test_a_training_day_is_no_exercise_row_and_zeros_are_counted(self):
        log = read(sheet("날짜,구분,kg,칼로리 / D,운동,70,1800 / E,휴식,,0"))
        assert (energies(log), notes(log)) == ([1_800, 0], ["table_fasts"])


class TestSeveralPeople:
    @pytest.mark.parametrize(
        "header",
        [
            "회원님 성함",
            "고객 성명",
            "이름(실명)",
            "이름/닉네임",
            "수강생",
            "이메일 주소",
            "성함이 어떻게 되시나요?",
        ],
    )
    def test_a_column_of_names_is_found(self, header):
        log = read(sheet(f"날짜,{header},kg / D,a@example.org,55 / D,b@example.org,56"))
        assert log.columns["customer"] == header

    def test_one_address_throughout_names_nobody(self):
        log = read(sheet("날짜,이메일,kg / D,a@example.org,55 / E,a@example.org,56"))
        assert "customer" not in log.columns

    def test_nameless_rows_of_two_people_are_refused(self):
        assert refusal(sheet("날짜,누구,kg / D,민지,55 / D,철수,82")).code == "table_several_bodies"
        blocks = sheet("날짜,kg / 김민지, / D,55 / 박철수, / D,56")
        assert refusal(blocks).code == "table_days_start_again"
        assert notes(read(sheet("날짜,kg / 김민지, / D,55 / 박철수, / E,56"))) == ["table_headings"]

    def test_a_zips_folders_may_be_months_but_not_people(self):
        def folders(*names):
            logs = (f"날짜,kg\n{day},55" for day in (D, E))
            return zipped({f"{name}/체중.csv": log for name, log in zip(names, logs, strict=True)})

        assert refusal(folders("회원1", "회원2")).code == "zip_several_tables"
        logs = read_all(folders("3월", "4월"), name="a.zip")
        assert [log.name for log in logs] == ["a.zip/3월/체중.csv", "a.zip/4월/체중.csv"]


class TestColumnsAndSheets:
    def test_a_sheet_that_is_not_read_is_named(self):
        march, april = ([["날짜", "kg"], [day, 60]] for day in (D, E))
        logs = read_all(workbook(**{"2026.3": march, "26년 4월": april, "5월": [[E, 58]]}))
        assert [note.params for log in logs for note in log.notes] == [{"sheets": ("5월",)}]

    @pytest.mark.parametrize(
        ("columns", "cells", "unread"),
        [
            ("음식,섭취량", "밥,210", "energy_kcal"),
            ("운동,운동시간,칼로리", "달리기,30,300", "energy_kcal"),
            ("체수분,단백질,무기질", "40,10.5,3.5", "protein_g"),
            ("운동,세트,횟수,kg", "스쿼트,5,5,80", "weight_g"),
            ("탄수화물,단백질,지방", "0.5,0.3,0.2", "carbs_g"),
            ("칼로리,탄수화물,단백질,지방", "1800,50,30,20", "carbs_g"),
        ],
    )
    def test_a_lookalike_is_not_read_and_that_is_said(self, columns, cells, unread):
        log = read(sheet(f"날짜,허리,{columns} / D,80,{cells}"))
        assert (unread in log.columns, notes(log)[0]) == (False, "table_column_doubted")

    def test_a_days_food_beside_its_exercise_is_read(self):
        log = read(sheet('날짜,체중,운동,세트,칼로리 / D,70,하체,20,"1,800"'))
        assert values(log, "weight_g", "energy_kcal") == [(70_000, 1_800)]

    @pytest.mark.parametrize(
        "headers",
        [
            "날짜(요일),체중 기록",
            "작성일,기상 직후 체중",
            "날짜,일일 체중",
            "날짜,공복체중(소수점 첫째자리까지)",
            "날짜,오늘 몸무게는 몇 kg인가요?",
        ],
    )
    def test_headers_as_people_word_them(self, headers):
        assert values(read(f"{headers}\n{D},70"), "day", "weight_g") == [(D, 70_000)]

    def test_twin_headers_are_told_apart_by_their_headings_or_by_number(self):
        twins = sheet("날짜,칼로리,단백질,칼로리,단백질 / D,1800,100,2100,90")
        assert values(read(f",목표,,실제,\n{twins}"), "energy_kcal", "protein_g") == [(2_100, 90)]
        assert refusal(twins).finding.params == {"headers": ("칼로리#1", "칼로리#2")}
        chosen = {"칼로리#2": "energy_kcal", "단백질#2": "protein_g"}
        assert energies(read(twins, columns=chosen)) == [2_100]

    def test_a_memo_may_begin_with_a_quotation(self):
        assert values(read(sheet('날짜,메모,kg / D,"치팅" 했음,70')), "weight_g") == [70_000]

    def test_an_own_sheet_with_garmins_headers_is_a_table(self):
        text = sheet("Date,Time,Weight,Change,BMI,Calories / E,07:00,70,0,22,1800")
        assert values(read(text, intake_day="before"), "day", "energy_kcal")[0] == (D, 1_800)


class TestDaysAndTimes:
    @pytest.mark.parametrize(
        ("header", "morning", "evening", "clocks"),
        [
            ("구분", "아침", "저녁", [None]),
            ("시간", "아침 7시 반", "저녁 9시", [time(7, 30), time(21)]),
        ],
    )
    def test_the_morning_is_the_days_weight(self, header, morning, evening, clocks):
        log = read(sheet(f"날짜,{header},kg / D,{morning},60 / D,{evening},61.5"))
        assert (values(log, "weight_g")[0], values(log, "weighed_at")) == (60_000, clocks)
        assert "table_meals_added" not in notes(log)

    def test_a_time_that_cannot_be_read_is_mentioned(self):
        assert notes(read(sheet("날짜,시간,kg / D,출근 전,60"))) == ["table_times_unread"]

    def test_a_forms_own_date_beats_its_timestamp(self):
        answers = "2026. 3. 3 오전 7:10,2026. 3. 2,55\n2026. 3. 3 오전 7:11,,56"
        log = read(f"타임스탬프,기록할 날짜를 선택해주세요,kg\n{answers}")
        assert values(log, "day") == [D, E]
        assert notes(read(f"타임스탬프,언제 쟀나요?,kg\n{answers}")) == ["table_day_is_when_sent"]

    @pytest.mark.parametrize("cell", ["26.03.02(월)", "2026.03.02월", "3/2(월)", "3월 2일"])
    def test_dates_as_they_are_typed(self, cell):
        assert values(read(f"날짜,kg\n{cell},70", year=2026), "day") == [D]

    def test_one_year_is_not_given_to_two(self):
        assert refusal("날짜,kg\n12/31,70\n1/1,70", year=2025).code == "table_year_turns"

    def test_nor_to_a_december_and_a_january_on_two_sheets(self):
        def months(*numbers):
            return workbook(**{f"{n}월": [["날짜", "kg"], [f"{n}월 20일", 70]] for n in numbers})

        assert refusal(months(12, 1), year=2025).code == "table_year_turns_between"
        assert refusal(months(4, 8, 12, 1), year=2025).code == "table_year_turns_between"
        assert values(read_all(months(12, 1), year=2025, sheet="12월"), "day") == [
            date(2025, 12, 20)
        ]
        assert len(read_all(months(1, 6, 12), year=2025)) == 3

    @pytest.mark.parametrize("cell", ["46082.9375", "2026-03-01 10:30 오후"])
    def test_samsungs_times_are_utc_also_when_saved_again(self, cell):
        log = read(f"com.samsung.health.weight,1,1\nstart_time,weight\n{cell},70")
        assert values(log, "day", "weighed_at") == [(D, time(7, 30))]
