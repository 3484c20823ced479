"""A table as people save or type it gives the same days as a clean one, or is refused."""

import re
import subprocess
import sys
import unicodedata
from datetime import date, time
from pathlib import Path

import pytest

import pipelines.importers
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from pipelines.records.findings import Refusal
from pipelines.records.units import LANGUAGES
from tests.support.import_files import (
    TODAY,
    assert_worded,
    notes,
    problems,
    read,
    refusal,
    table,
    values,
    workbook,
)
from workbench.wording.phrases import Phrases

MARCH_1, MARCH_2, MARCH_13 = date(2026, 3, 1), date(2026, 3, 2), date(2026, 3, 13)


class TestFiles:
    def test_the_plain_format(self):
        log = read("""
            customer,day,weight_kg,kcal,protein_g,carbs_g,fat_g,memo
            minji,2026-03-01,72.4,2150,140,230,65,
            minji,2026-03-02,,,,,,away
            jun,2026-03-02,,0,,,,fasted
        """)
        assert log.records.rows() == [
            (2, "minji", MARCH_1, None, 72_400, 2_150, 140, 230, 65, None, None, None),
            (4, "jun", MARCH_2, None, None, 0, None, None, None, None, None, None),
        ]
        assert (log.name, log.columns["energy_kcal"], log.ignored) == ("log.csv", "kcal", ("memo",))
        assert (log.weight_unit_assumed, notes(log), log.problems) == (False, ["table_fasts"], ())

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
    @pytest.mark.parametrize(("separator", "end"), [(",", "\r\n"), ("\t", "\r"), (";", "\n")])
    def test_any_encoding_separator_and_line_end(self, encoding, separator, end):
        text = "이름,날짜,체중(㎏)\n김민지,2026-03-02,72.4".replace(",", separator)
        log = read(text.replace("\n", end).encode(encoding))
        assert values(log, "customer", "day", "weight_g") == [("김민지", MARCH_2, 72_400)]

    def test_names_are_composed(self):
        log = read(unicodedata.normalize("NFD", "고객,날짜,체중\n민지,2026-03-02,72.4"))
        assert values(log, "customer") == ["민지"]

    def test_rows_are_numbered_as_in_a_spreadsheet_past_titles_gaps_and_totals(self):
        log = read("""
            3월 기록, 김민지

            날짜,체중(kg),메모
            2026-03-01,72.4,"회식,
            2차까지"
            ,,
            ="2026-03-02",'72.2,
            평균,72.3,
        """)
        assert values(log, "row", "weight_g") == [(4, 72_400), (6, 72_200)]
        assert (notes(log), problems(log)) == (["table_totals_skipped"], [])

    def test_a_workbook_with_real_dates_and_times(self):
        rows = [
            [],
            ["날짜", "시간", "체중"],
            [MARCH_1, None, 72.1 + 0.3],
            [MARCH_2, time(7, 10), 72],
        ]
        log = read(workbook(guide=[["Fill in the next sheet"]], log=rows))
        assert values(log, "row", "day", "weighed_at", "weight_g") == [
            (3, MARCH_1, None, 72_400),
            (4, MARCH_2, time(7, 10), 72_000),
        ]

    def test_no_sheet_is_silently_left_out(self):
        rows = [["day", "kg"], [MARCH_2, 72.4]]
        assert refusal(workbook(a=rows, b=rows)).finding.params == {"sheets": ("a", "b")}

    def test_files_pasted_end_to_end(self):
        log = read("day,kg\n2026-03-01,72.4\nday,kg\n2026-03-02,72.2")
        assert (values(log, "weight_g"), problems(log)) == ([72_400, 72_200], [])

    @pytest.mark.parametrize(
        ("content", "code"),
        [
            (b"", "table_empty"),
            (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "table_not_text"),
            (b"PK\x03\x04 cut short", "table_not_workbook"),
            ("2026-03-02,72.4", "table_no_header"),
            ("customer,weight\nminji,72.4", "table_no_day_column"),
            ("day,steps\n2026-03-02,9000", "table_no_value_column"),
            ("day,weight\n", "table_no_usable_rows"),
            ("day,weight,weight\n2026-03-02,72.4,88", "table_rival_columns"),
            ('day,kg,memo\n2026-03-01,72.4,"open\n2026-03-02,72.2,', "table_broken_row"),
            ("day,kg\n2026-03-01,72.4\nday,lb\n2026-03-02,160", "table_second_header"),
            ("day,kg\n2026-03-01,72.4\nday,kg\n2026-03-01,88", "table_second_header"),
            ("time,time_offset,kg\n2026-03-01 22:10,UTC+0900,72.4", "table_zone_column"),
            ("day,kg\n" + "," * 1_000, "table_too_wide"),
        ],
    )
    def test_what_cannot_be_used_is_refused_by_its_cause(self, content, code):
        assert refusal(content).code == code

    @pytest.mark.parametrize(
        ("name", "code"),
        [("absent", "table_missing"), (".", "table_is_folder"), ("huge", "table_too_large")],
    )
    def test_some_paths_are_refused_unread(self, tmp_path, name, code):
        with (tmp_path / "huge").open("wb") as file:
            file.truncate(200_000_001)
        with pytest.raises(Refusal, match=code) as raised:
            read_logs(tmp_path / name, ReadOptions(), TODAY)
        assert_worded(raised.value.finding)


class TestColumns:
    @pytest.mark.parametrize(
        ("header", "field", "value"),
        [
            (" Body Weight ", "weight_g", 100_000),
            ("WeightLbs", "weight_g", 45_359),
            ("1. 오늘 아침 공복 체중을 입력해 주세요 (예: 72.4)", "weight_g", 100_000),
            ("총칼로리", "energy_kcal", 100),
            ("Calories (kJ)", "energy_kcal", 24),
            ("단백질 섭취량(g)", "protein_g", 100),
            ("탄", "carbs_g", 100),
            ("Total Fat", "fat_g", 100),
        ],
    )
    def test_a_column_is_found_by_name(self, header, field, value):
        assert values(read(table([header, "Date"], [100, MARCH_2])), field) == [value]

    @pytest.mark.parametrize(
        "header",
        [
            *("Target weight", "Calories burned", "Net Carbs (g)", "Protein(%)", "Fat"),
            *(
                "목표 체중",
                "운동 칼로리",
                "아침 칼로리",
                "기초대사량(kcal)",
                "단백질(kg)",
                "체지방",
            ),
        ],
    )
    def test_a_lookalike_is_ignored(self, header):
        assert read(table(["day", header, "kg"], [MARCH_2, 30, 72.4])).ignored == (header,)

    def test_an_exact_name_beats_one_that_contains_it(self):
        log = read("Day,Date,Current weight,Weight\nMon,2026-03-02,70,72.4")
        assert values(log, "day", "weight_g") == [(MARCH_2, 72_400)]

    @pytest.mark.parametrize("row", ["2026-03-02,72,4,2150,140", "2026-03-02,72.4,2,150"])
    def test_a_row_shifted_by_an_unquoted_comma_is_left_out(self, row):
        log = read(f"day,kg,kcal,protein\n2026-03-01,72.4,2000,140\n{row}")
        assert (values(log, "row"), problems(log)) == ([2], [(3, "cell_shifted")])

    @pytest.mark.parametrize(
        ("header", "cells"),
        [
            ("체중,메모", "70,2"),
            ("체중,메모", "70,2kg"),
            ("체중,kcal,비고", "70,0,1900"),
            ("체중,kcal", "70,2"),
            ("체중,체지방률,note", "70.2,21,5"),
        ],
    )
    def test_so_is_one_whose_memo_has_made_room_for_the_comma(self, header, cells):
        log = read(f"날짜,{header}\n2026-03-01,70.4\n2026-03-02,{cells}")
        assert (values(log, "row"), problems(log)) == ([2], [(3, "cell_shifted")])

    @pytest.mark.parametrize("cells", ["70,2", "70,2,2시간 걷기", "70,,5"])
    def test_a_whole_weight_may_stand_before_a_score(self, cells):
        assert values(read(f"날짜,체중,기분,메모\n2026-03-02,{cells}"), "weight_g") == [70_000]

    def test_names_under_a_merged_heading(self):
        log = read("""
            날짜,목표,,섭취,
            ,탄,단,탄,단
            2026-03-02,250,160,230,140
        """)
        assert values(log, "energy_kcal", "carbs_g", "protein_g") == [(None, 230, 140)]

    def test_a_share_of_energy_is_not_body_fat(self):
        log = read("day,kg,Carbs %,Fat %\n2026-03-02,72.4,45,25")
        assert log.ignored == ("Carbs %", "Fat %")

    def test_a_comma_in_a_closing_note_shifts_nothing(self):
        assert values(read("day,kg,memo\n2026-03-02,72.4,회식, 2차"), "weight_g") == [72_400]


class TestDates:
    @pytest.mark.parametrize(
        "cell",
        [
            *(
                "2026-03-02",
                "2026/3/2",
                "2026. 3. 2.",
                "20260302",
                "46083",
                "20260302.0",
                "20,260,302",
                "２０２６.０３.０２",
            ),
            *("2026년 3월 2일 월요일", "26년 3월 2일", "2026-03-02(월)", "2026-03-02 00:00:00"),
            *("2 Mar 2026", "2-Mar-26", "Monday, March 2nd, 2026"),
        ],
    )
    def test_a_date_that_speaks_for_itself(self, cell):
        log = read(table(["day", "kg"], [cell, 72.4]))
        assert values(log, "day", "weighed_at") == [(MARCH_2, None)]

    @pytest.mark.parametrize(
        ("cell", "clock"),
        [
            ("2026. 3. 2 오전 12:20:00", time(0, 20)),
            ("2026. 3. 2 오후 12:05", time(12, 5)),
            ("2026년 3월 2일 오후 7시 5분", time(19, 5)),
            ("2026/03/02 7:10:00 오전 GMT+9", time(7, 10)),
            ("Mar 2, 2026 9:40 PM", time(21, 40)),
            ("20260302071000", time(7, 10)),
            ("46083.25", time(6)),
            ("2026-03-01T22:10:00.000Z", time(7, 10)),
            ("2026-03-01 17:10:00 -0500", time(7, 10)),
        ],
    )
    def test_a_time_is_kept_as_in_seoul(self, cell, clock):
        log = read(table(["day", "kg"], [cell, 72.4]))
        assert values(log, "day", "weighed_at") == [(MARCH_2, clock)]

    @pytest.mark.parametrize("cells", [("02/03/2026", "13/03/2026"), ("3/2/26", "3/13/26")])
    def test_one_cell_settles_the_order_for_its_column(self, cells):
        log = read(table(["day", "kg"], *([cell, 72.4] for cell in cells)))
        assert values(log, "day") == [MARCH_2, MARCH_13]

    @pytest.mark.parametrize(
        ("cell", "order"), [("02/03/2026", "dmy"), ("03/02/2026", "mdy"), ("26.03.02", "ymd")]
    )
    def test_if_two_orders_fit_the_user_is_asked(self, cell, order):
        content = f"day,kg\n{cell},72.4"
        assert f"--date-order {order} (2026-03-02)" in refusal(content).finding.params["choices"]
        assert values(read(content, date_order=order), "day") == [MARCH_2]

    def test_a_serial_date_keeps_the_time_beside_it(self):
        assert values(read("date,time,kg\n46083,07:10,72.4"), "weighed_at") == [time(7, 10)]

    def test_dates_set_ahead_do_not_settle_the_order(self):
        assert refusal("day,kg\n26.12.20,72.4\n27.01.05,").code == "table_date_order"

    def test_the_order_is_never_guessed_cell_by_cell(self):
        content = "day,kg\n13/03/2026,72.4\n03/14/2026,72.2"
        assert refusal(content).code == "table_dates_mixed"
        assert problems(read(content, date_order="dmy")) == [(3, "cell_day_unreadable")]

    def test_a_row_without_a_usable_day_or_customer_is_reported(self):
        log = read("""
            customer,day,kg
            minji,2026-12-25,72.4
            minji,2026-12-26,72.4
            minji,1969-12-31,72.4
            minji,2026-02-30,72.4
            minji,3월 2일,72.4
            minji,,72.4
            ,2026-03-02,72.4
        """)
        assert values(log, "day") == [TODAY]
        assert problems(log) == [
            (3, "cell_day_future"),
            (4, "cell_day_too_early"),
            (5, "cell_day_unreadable"),
            (6, "cell_day_without_year"),
            (7, "cell_day_blank"),
            (8, "cell_customer_blank"),
        ]


class TestAmounts:
    @pytest.mark.parametrize(
        ("weight", "energy", "expected"),
        [
            ("72.4 kg", "2,150kcal", (72_400, 2_150)),
            ("72,4", "2.150", (72_400, 2_150)),
            ("72,4", "2,150", (72_400, 2_150)),
            ("72.4", "2.150", (72_400, 2_150)),
            ("72,450", "2 150,4", (72_450, 2_150)),
            ("７２．４", "2.15e3", (72_400, 2_150)),
            ("160 lbs", "8,368 kJ", (72_575, 2_000)),
            ("72.4005", "2150.5", (72_400, 2_150)),  # halves go to the even neighbour
            ("72.4015", "2151.5", (72_402, 2_152)),
            ("0", "2150", (None, 2_150)),
            ("72.4", "-", (72_400, None)),
        ],
    )
    def test_numbers_as_people_write_them(self, weight, energy, expected):
        log = read(table(["day", "weight_kg", "kcal"], [MARCH_2, weight, energy]))
        assert (values(log, "weight_g", "energy_kcal"), problems(log)) == ([expected], [])

    def test_a_bad_cell_is_reported_and_its_neighbours_are_kept(self):
        log = read("""
            day,weight_kg,kcal
            2026-03-01,724,2150
            2026-03-02,72~73,2000
            2026-03-03,72.4,-5
            2026-03-04,72.2,2.15
        """)
        assert values(log, "weight_g") == [None, None, 72_400, 72_200]
        assert values(log, "energy_kcal") == [2_150, 2_000, None, None]
        assert problems(log) == [
            (2, "cell_weight_out_of_range"),
            (3, "cell_unreadable"),
            (4, "cell_out_of_range"),
            (5, "cell_thousands_unclear"),
        ]

    def test_a_weight_without_a_unit_is_kg_and_that_is_said(self):
        log = read("day,weight\n2026-03-02,72.4")
        assert (log.weight_unit_assumed, notes(log)) == (True, ["table_kg_assumed"])

    def test_if_it_may_be_pounds_the_user_is_asked(self):
        content = "day,weight\n2026-03-02,160"
        assert refusal(content).code == "table_weight_unit"
        assert values(read(content, weight_unit="lb"), "weight_g") == [72_575]
        assert values(read(content, weight_unit="kg"), "weight_g") == [160_000]

    @pytest.mark.parametrize(
        "content",
        [
            "day,weight\n,(lb)\n2026-03-02,110",
            "day,weight,unit\n2026-03-02,110,lbs",
            "day,weight_kg,unit\n2026-03-02,110,lb",
            "#Units: lb\n#date;weight\n2026-03-02;110",
        ],
    )
    def test_the_unit_may_stand_apart_from_the_header(self, content):
        assert values(read(content), "weight_g") == [49_895]

    def test_a_scales_zeros_are_not_a_fast(self):
        log = read("day,kg,calories\n2026-03-01,72.4,0.0\n2026-03-02,72.2,0.0")
        assert (values(log, "energy_kcal"), notes(log)) == ([None, None], ["table_intake_all_zero"])


class TestDays:
    def test_several_weigh_ins_and_a_repeated_total_are_normal(self):
        log = read("day,time,kg,kcal\n2026-03-02,7:10,72.4,2150\n2026-03-02,9:40 PM,73.1,2150")
        assert values(log, "weighed_at") == [time(7, 10), time(21, 40)]

    def test_meals_are_neither_summed_nor_taken_for_a_day(self):
        refused = refusal("day,kcal\n2026-03-01,455\n2026-03-01,640\n2026-03-02,420")
        assert refused.code == "table_intake_repeated"
        assert [cause.params for cause in refused.details] == [{"day": MARCH_1, "rows": ("2", "3")}]

    def test_intake_cannot_move_before_the_earliest_day(self):
        refused = refusal("day,kcal\n1970-01-01,2150", intake_day="before")
        assert [cause.code for cause in refused.details] == ["cell_day_too_early"]

    def test_a_morning_form_can_ask_about_yesterday(self):
        content = "타임스탬프,체중(kg),어제 섭취 칼로리\n2026. 3. 2 오전 7:10,72.4,2150"
        assert notes(read(content)) == ["table_asks_about_yesterday"]
        log = read(content, intake_day="before")
        assert values(log, "row", "day", "weighed_at", "weight_g", "energy_kcal") == [
            (2, MARCH_1, None, None, 2_150),
            (2, MARCH_2, time(7, 10), 72_400, None),
        ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_a_sentence(language):
    modules = Path(pipelines.importers.__file__).parent.rglob("*.py")
    source = "".join(module.read_text(encoding="utf-8") for module in modules)
    codes = re.findall(r'(?:finding|Refusal)\(\s*"(\w+)"', source)
    assert codes
    assert [code for code in codes if not Phrases(language).has(f"problem.{code}")] == []


def test_the_options_load_without_polars():
    script = "import sys, pipelines.importers.options; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
