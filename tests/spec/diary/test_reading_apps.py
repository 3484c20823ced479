"""Apps' exports in the variants that have no sample, and the faults that others have reported."""

import json
from datetime import date, time

import pytest

from pipelines.importers.apps.known import APPS
from pipelines.records.units import LANGUAGES
from tests.support.import_files import (
    health_export,
    health_record,
    notes,
    problems,
    read,
    read_all,
    refusal,
    sample,
    table,
    values,
    workbook,
    zipped,
)
from workbench.wording.phrases import Phrases

MARCH_2, MARCH_3 = date(2026, 3, 2), date(2026, 3, 3)
BODY = ("weight_g", "body_fat_bp", "muscle_g", "waist_mm")
WEIGH_IN = health_record("BodyMass", 72.4, "kg")
BREAKFAST = health_record("DietaryEnergyConsumed", 455, "kcal")
WITHINGS = "Date,Weight (kg),Fat mass (kg),Bone mass (kg),Muscle mass (kg),Hydration (kg)\n"
MFP = "Date,Meal,Calories,Fat (g),Saturated Fat,Trans Fat,Carbohydrates (g),Protein (g),Note\n"
ZEPP = "time,weight,height,bmi,fatRate,bodyWaterRate,muscleRate\n"
OPENSCALE_3 = "DATE,TIME,BODY_FAT,COMMENT,MUSCLE,WATER,WEIGHT\n"


@pytest.mark.parametrize(
    ("pattern", "name", "body"),
    [
        ("inbody*", "inbody", (78_600, 1_500, 37_600, None)),
        ("garmin*", "garmin", (78_600, 1_510, 33_000, None)),
        ("renpho*", "renpho", (78_400, 1_510, 63_100, None)),
        ("zepp*", "zepp", (78_400, 1_513, 63_100, None)),
        ("mfp_M*", "table", (78_400, None, None, 820)),
        ("openscale_v2*", "openscale_2", (78_600, None, None, None)),
        ("libra*", "libra", (78_400, None, None, None)),
    ],
)
def test_measurements_come_along(pattern, name, body):
    log = read(sample(pattern))
    assert (log.format, values(log, *BODY)[0]) == (name, body)


def test_every_format_has_a_name_in_both_languages():
    assert all(Phrases(each).has(f"format.{app.name}") for app in APPS for each in LANGUAGES)


@pytest.mark.parametrize(
    ("name", "content", "body"),
    [
        (
            "inbody",
            "date,Measurement device.,Weight(lb),Skeletal Muscle Mass(lb),Percent Body Fat(%),"
            "Protein(lb),Waist Circumference(inch)\n20260302071000,570,160.0,70.0,15.0,26.0,32.0",
            (72_575, 1_500, 31_751, 813),
        ),
        (
            "lookinbody",
            "1. Name,2. ID,4. Date of Birth,14. Test Date / Time,15. Weight,"
            "16. Lower Limit,21. Protein,33. SMM (Skeletal Muscle Mass),"
            "39. PBF (Percent Body Fat)\n"
            "Kim,77,1990.01.01.,2026.03.02. 07:10:00,72.4,58.0,12.1,33.0,15.0",
            (72_400, 1_500, 33_000, None),
        ),
        (
            "lookinbody",
            "1. 성명,14. 검사일시,15. 체중\n김민지,2026.03.02. 07:10:00,72.4",
            (72_400, None, None, None),
        ),
        (
            "renpho",
            "Time of Measurement,Weight(lb),Protein(%)\nMar 2 2026 7:10:00 AM,160,19",
            (72_575, None, None, None),
        ),
        (
            "libra",
            "#Version: 5\n#Units: lbs\n\n#date;weight;weight trend;body fat;muscle mass\n"
            "2026-03-02 07:10:00;160;161;15.0;70",
            (72_575, 1_500, 31_751, None),
        ),
        (
            "samsung_weight",
            "com.samsung.health.weight,1,1\ncom.samsung.health.weight.start_time,"
            "com.samsung.health.weight.weight,time_offset,body_fat,skeletal_muscle,"
            "skeletal_muscle_mass\n2026-03-01 22:10:00.000,72.4,UTC+0900,15.0,45.6,33.0,",
            (72_400, 1_500, 33_000, None),
        ),
        (
            "openscale_3",
            OPENSCALE_3 + "2026-03-02,07:10:00,15.0,,40.0,55,80.0",
            (80_000, 1_500, 32_000, None),
        ),
        (
            "google_forms",
            '"타임스탬프","체중","체지방률","허리둘레"\n'
            '"2026/03/02 7:10:00 오전 GMT+9","72.4","15%","32"',
            (72_400, 1_500, None, 813),
        ),
    ],
)
def test_a_weigh_in_at_ten_past_seven(name, content, body):
    log = read(content)
    assert (log.format, problems(log)) == (name, [])
    assert values(log, "day", "weighed_at", *BODY, "protein_g") == [
        (MARCH_2, time(7, 10), *body, None)
    ]


def test_fitbits_csv_is_day_first_unless_a_date_says_otherwise():
    text = 'Body\nDate,Weight,BMI,Fat\n"02-03-2026","72.4","23.1","15"\n'
    assert values(read(text), "day", "body_fat_bp", "fat_g") == [(MARCH_2, 1_500, None)]
    assert values(read(text + '"02-13-2026","72.4","23.1","0"'), "day")[0] == date(2026, 2, 3)


def test_an_option_does_not_override_the_unit_that_an_app_always_writes():
    entry = {"logId": 1, "weight": 160, "date": "03/02/26", "time": "23:59:59"}
    log = read(json.dumps([entry]), weight_unit="kg")
    assert values(log, "day", "weighed_at", "weight_g") == [(MARCH_2, None, 72_575)]


def test_garmins_dates_may_be_day_first():
    log = read('Time,Weight,Change,BMI,\n" 2 Mar 2026",\n21:40,160.0 lbs,--,--,')
    assert values(log, "day", "weighed_at", "weight_g") == [(MARCH_2, time(21, 40), 72_575)]


def test_a_familys_scale_is_asked_about():
    text = ZEPP + "2026-03-01 22:10:00+0000,72.4,176.0,,,,\n2026-03-01 22:05:00+0000,55.0,161.0,,,,"
    assert refusal(text).finding.params == {"heights": ("161", "176")}
    assert refusal(text, heights_cm=(170,)).code == "table_several_people"
    assert values(read(text, heights_cm=(176,)), "weight_g") == [72_400]


def test_macrofactors_whole_history_is_read_from_two_of_its_sheets():
    book = {
        "Calories & Macros": [["Date", "Calories (kcal)", "Fat (g)"], [MARCH_2, 2105, 59]],
        "Scale Weight": [["Date", "Weight (lbs)", "Fat Percent"], [MARCH_2, 160, 15]],
        "Program": [["Date", "Calories (kcal)"], [MARCH_2, 2300]],
    }
    assert values(
        read_all(workbook(**book)), "energy_kcal", "fat_g", "weight_g", "body_fat_bp"
    ) == [
        (2_105, 59, None, None),
        (None, None, 72_575, 1_500),
    ]


def test_a_translated_fatsecret_report_keeps_its_english_banner():
    log = read("""
        # Food Diary Report - Detailed Report
        날짜,칼로리( kcal),지방( g),포화( g),탄수화물( g),단백질( g)
        "2026년 3월 2일 월요일",1095,20,3,137,90
         아침,455,9,1,55,38
        "   1 개, 2-3/4" 지름"
    """)
    assert (values(log, "day", "energy_kcal"), problems(log)) == ([(MARCH_2, 1_095)], [])


def test_exports_that_a_spreadsheet_has_saved_again():
    report = '# Food Diary Report\nDate;Cals ( kcal)\n" Monday, March 2, 2026 ";1.095\n Lunch;1.095'
    assert values(read(report), "day", "energy_kcal") == [(MARCH_2, 1_095)]
    assert refusal("dateTime,lbm,weight\n03/02/2026 07:10,0,72.4").code == "table_date_order"


class TestMeals:
    def test_meals_are_added_before_they_are_rounded(self):
        log = read(MFP + "2026-03-02,Snacks,5.25,0.4,0,0,1,0.4,\n" * 4)
        assert values(log, "energy_kcal", "fat_g") == [(21, 2)]

    def test_kilojoules_and_a_line_break_in_a_note(self):
        text = MFP.replace("Calories", "Kilojoules") + "2026-03-02,Lunch,4184,9,0,0,9,9,so\ngood\n"
        log = read(text + "2026-03-02,Dinner,4184,9,0,0,9,9,")
        assert (values(log, "energy_kcal"), problems(log)) == ([2_000], [])

    @pytest.mark.parametrize(
        ("dinner", "code"),
        [
            ("2026-03-02,Dinner,lots,9,0,0,9,9,", "cell_unreadable"),
            ("2026-03-02,Dinner,,9,0,0,9,9,", "cell_meal_without_energy"),
            ("2026-03-02,Dinner,14999,9,0,0,9,9,", "cell_total_too_high"),
            ("2026-03-02,Dinner,1,010,9,0,0,9,9,", "cell_shifted"),
        ],
    )
    def test_a_day_that_lacks_a_meal_has_no_energy(self, dinner, code):
        log = read(
            f"{MFP}2026-03-03,Lunch,700,9,0,0,9,9,\n2026-03-02,Lunch,640,9,0,0,9,9,\n{dinner}"
        )
        assert log.records.drop_nulls("energy_kcal")["day"].to_list() == [MARCH_3]
        assert [each for _, each in problems(log)] == [code]

    def test_a_foods_blank_macro_is_said(self):
        log = read(f"{MFP}2026-03-02,Lunch,640,9,0,0,82,,\n2026-03-02,Dinner,200,9,0,0,,,")
        assert values(log, "energy_kcal", "carbs_g", "protein_g") == [(840, 82, None)]
        assert notes(log) == ["table_foods_without_macro"]

    def test_cronometers_total_rows_stand_for_their_groups_unless_they_are_blank(self):
        log = read("""
            Date,Group,Energy (kcal),Net Carbs (g),Carbs (g),Completed
            2026-03-02,Breakfast,455.00,49.00,55.00,
            2026-03-02,Lunch,640.00,74.00,82.00,
            2026-03-02,Total,1095.00,123.00,137.00,true
            2026-03-03,Lunch,680.00,88.00,98.00,
            2026-03-03,Total,,,,false
        """)
        assert values(log, "energy_kcal", "carbs_g") == [(1_095, 137), (680, 98)]

    def test_a_coachs_list_of_meals_with_merged_dates(self):
        log = read("""
            날짜,끼니,칼로리
            2026-03-02,아침,455
            ,점심,640
            2026-03-03,저녁,700
            ,합계,1795
        """)
        assert values(log, "day", "energy_kcal") == [(MARCH_2, 1_095), (MARCH_3, 700)]

    def test_a_total_beside_each_of_two_weigh_ins_is_not_doubled(self):
        log = read("날짜,구분,kg,칼로리\n2026-03-02,아침,72.4,2150\n2026-03-02,저녁,73.1,2150")
        assert values(log, "energy_kcal") == [2_150, 2_150]

    def test_the_user_says_whether_unnamed_rows_are_meals_or_corrections(self):
        text = "day,kg,kcal\n2026-03-02,72.4,455\n2026-03-02,,640"
        for way, energy in (("sum", 1_095), ("last", 640)):
            assert values(read(text, intake_rows=way), "weight_g", "energy_kcal") == [
                (72_400, None),
                (None, energy),
            ]


class TestAppleHealth:
    def test_each_record_has_its_own_unit_and_zone(self):
        log = read(
            health_export(
                health_record("BodyMass", 160, "lb", "2026-03-01 17:10:00 -0500"),
                health_record("BodyFatPercentage", 0.151, "%"),
                health_record("WaistCircumference", 32, "in"),
                health_record("DietaryEnergyConsumed", 4184, "kJ", "2026-03-01 17:10:00 -0500"),
                BREAKFAST,
            )
        )
        days = log.records.group_by("day").max()
        assert days.select("day", *BODY, "energy_kcal").rows() == [
            (MARCH_2, 72_575, 1_510, None, 813, 1_455)
        ]

    def test_two_apps_on_one_day_are_not_added(self):
        other = health_record("DietaryEnergyConsumed", 450, "kcal", app="Other")
        log = read(health_export(BREAKFAST, other))
        assert (values(log, "energy_kcal"), notes(log)) == ([455], ["apple_several_apps"])

    def test_a_record_that_cannot_be_read_leaves_its_day_unknown(self):
        odd = health_record("DietaryEnergyConsumed", 3, "count")
        log = read(health_export(WEIGH_IN, BREAKFAST, odd))
        assert (values(log, "energy_kcal"), problems(log)) == ([None], [(4, "cell_unreadable")])

    def test_an_entity_is_never_expanded(self):
        doctype = '<!DOCTYPE HealthData [<!ENTITY kilos "72.4">]>'
        text = health_export(health_record("BodyMass", "&kilos;", "kg"), doctype=doctype)
        assert refusal(text).code == "apple_damaged"

    def test_an_export_that_is_cut_short_gives_nothing(self):
        assert refusal(health_export(WEIGH_IN, BREAKFAST)[:-20]).code == "apple_damaged"

    def test_records_go_on_across_the_pieces_of_a_stream(self):
        log = read(health_export(*[health_record("DietaryProtein", 0.1, "g")] * 5_000))
        assert values(log, "protein_g") == [500]


class TestZips:
    def test_a_korean_iphones_zip(self):
        files = {
            "apple_health_export/내보내기.xml": health_export(WEIGH_IN),
            "apple_health_export/workout-routes/route.gpx": '<?xml version="1.0"?>\n<gpx></gpx>',
            "apple_health_export/photo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        }
        log = read(zipped(files))
        assert (values(log, "weight_g"), notes(log)) == ([72_400], ["zip_entries_passed"])

    def test_samsungs_two_lists_of_the_same_meals_keep_their_macros(self):
        logs = read_all(zipped({"a": sample("*.nutrition.*"), "b": sample("*.food_intake.*")}))
        assert values(logs, "energy_kcal", "protein_g") == [(2_105, 148), (1_330, 78), (910, 63)]

    def test_what_was_burned_or_lifted_is_not_taken_for_food_or_a_weigh_in(self):
        files = {
            "Nutrition.csv": MFP + "2026-03-02,Lunch,640,9,0,0,9,9,",
            "Measurement.csv": "Date,Weight\n2026-03-02,72.4",
            "Exercise.csv": "Date,Exercise,Sets,Reps Per Set,Kilograms\n2026-03-02,Squat,3,5,100",
            "burned.csv": "timestamp,calories\n2026-03-02,2800",
        }
        logs = read_all(zipped(files))
        assert values(logs, "weight_g", "energy_kcal") == [(72_400, None), (None, 640)]

    def test_a_question_about_one_file_stops_the_zip_and_names_it(self):
        refused = refusal(
            zipped({"a.csv": "day,kg\n2026-03-02,72", "b.csv": "day,kg\n02/03/2026,72"})
        )
        assert (refused.code, refused.details[0].params) == (
            "table_date_order",
            {"file": "log.csv/b.csv"},
        )

    def test_a_zip_of_other_things(self):
        assert refusal(zipped({"notes.txt": "hello"})).code == "zip_without_logs"


class TestFaultsReportedElsewhere:
    """Each is a public bug report of another importer, with an input of our own."""

    def test_records_in_a_correlation_do_not_double_the_food(self):  # hkimport 147
        text = health_export(f"<Correlation>{BREAKFAST}</Correlation>", BREAKFAST)
        assert values(read(text), "energy_kcal") == [455]

    def test_the_invalid_dtd_of_ios_16(
        self,
    ):  # healthkit-to-sqlite 24, qs_ledger 23, apple-health 1
        doctype = "<!DOCTYPE HealthData [\n<!ATTLIST Eye\n<!ELEMENT device CDATA #IMPLIED>\n>\n]>\n"
        workout = '<Workout><WorkoutStatistics startDate="1" startDate="2"/></Workout>'
        text = health_export(workout, WEIGH_IN, doctype=doctype)
        assert values(read(text), "weight_g") == [72_400]

    def test_a_vertical_tab_in_the_xml(self):  # Simple-Apple-Health-XML-to-CSV 3
        text = health_export(health_record("BodyMass", 72.4, "kg", app="My\x0bScale"))
        assert values(read(text), "weight_g") == [72_400]

    def test_the_clinical_document_with_its_several_roots(self):  # apple-health-to-fitbit 4
        cda = '<?xml version="1.0"?>\n<ClinicalDocument></ClinicalDocument>\n<component/>'
        assert refusal(cda).code == "file_is_clinical"
        files = {"export_cda.xml": cda, "export.xml": health_export(WEIGH_IN)}
        assert values(read(zipped(files)), "weight_g") == [72_400]

    def test_times_do_not_become_noon(self):  # openScale 1475
        text = (
            OPENSCALE_3
            + "2026-03-02,21:40:05.120,,,,,73\n2026-03-02,06:55,,,,,72\n2026-03-03,,,,,,72"
        )
        assert values(read(text), "weighed_at") == [time(21, 40, 5), time(6, 55), None]

    def test_an_export_in_kg_from_an_app_that_showed_pounds(self):  # openScale 1148, 920
        text = '"dateTime","lbm","weight"\n"2026-03-02 07:10",0.0,72.4'
        assert values(read(text, weight_unit="lb"), "weight_g") == [72_400]

    def test_unlabelled_pounds_are_not_read_as_kg(self):  # openScale 36
        text = OPENSCALE_3 + "2026-03-02,07:10,,,,,160"
        assert refusal(text).code == "table_weight_unit"
        assert values(read(text, weight_unit="lb"), "weight_g") == [72_575]

    def test_german_dates_with_english_decimals(self):  # openScale 506
        log = read('"dateTime","fat","lbm","weight"\n"02.03.2026 06:29",15.5,0.0,72.4')
        assert values(log, "day", "weight_g", "body_fat_bp") == [(MARCH_2, 72_400, 1_550)]

    def test_a_withings_export_that_was_edited_by_hand(self):  # openScale 727
        log = read(
            'Comments; weight (KG) ;date\n;72,4;"2026-03-02 07:10"\n\nok;"72.2" ;2026-03-03\n'
        )
        assert values(log, "day", "weight_g") == [(MARCH_2, 72_400), (MARCH_3, 72_200)]

    def test_utc_is_not_an_hour_off_in_summer(self):  # GoldenCheetah 4577
        log = read(
            ZEPP + "2026-01-10 22:10:00+0000,72,176,,,,\n2026-07-10 22:10:00+0000,72,176,,,,"
        )
        assert values(log, "weighed_at") == [time(7, 10)] * 2

    def test_muscle_and_bone_are_not_swapped(self):  # GoldenCheetah 3655
        log = read(WITHINGS + '"2026-03-02 07:10:00",80.0,12.0,5.2,62.8,45.0')
        assert (log.format, values(log, *BODY)) == ("withings", [(80_000, 1_500, 62_800, None)])

    def test_a_korean_csv_is_not_forced_into_utf_8(self):  # brightics 610
        text = table(["이름", "날짜", "체중", "메모"], ["김민지", MARCH_2, 72.4, "똠얌꿍"]).decode()
        assert values(read(text.encode("cp949")), "customer") == ["김민지"]

    def test_unknown_energy_is_not_zero(self):  # coach 564
        log = read("""
            Date,Expenditure,Trend Weight (kg),Weight (kg),Calories (kcal),Protein (g)
            2026-03-01,2500,72.0,72.4,,
            2026-03-02,2500,72.0,72.4,0,0
            2026-03-03,2500,72.0,72.4,2105,148
        """)
        assert values(log, "energy_kcal") == [None, None, 2_105]
