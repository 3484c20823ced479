"""Whose rows a file holds, what is remembered about it, and how its import is undone."""

import re
from datetime import timedelta

import pytest

from pipelines.records.observations import Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import desk_after
from tests.support.import_files import notes, problems, read_all, refusal, sample, values, workbook
from tests.support.imports import CHECKIN, CORRECTION, HOLD, bring, counts, days, ledger_line
from workbench.diary.flags import clear_flags
from workbench.diary.importing.past import past_imports, undo_import
from workbench.diary.importing.recording import import_logs
from workbench.reports.import_text import difference_lines, summary_of
from workbench.wording.phrases import Phrases

LOG = "day,kg,kcal,waist\n2026-03-02,78.0,2300,82\n2026-03-03,77.8,,\n"
LEDGER = "data/customers/c001/wizard/events.jsonl"


def two_named(desk):
    desk.register(name="김민지")
    desk.register("c002", name="이준", chat_id=1002)


@pytest.fixture
def desk(tmp_path):
    return desk_after(two_named, tmp_path)


def undo(desk, imported):
    return undo_import(desk.home, imported[0].import_id, desk.home.customers(), OPERATOR)


def test_meals_imported_again_are_not_added_and_the_dry_run_says_so(desk):  # nutrition-mcp 69
    meals = sample("mfp_N*")
    assert counts(bring(desk, meals, dry_run=True)) == counts(bring(desk, meals)) == [(3, 0, 0)]
    assert counts(bring(desk, meals, dry_run=True)) == counts(bring(desk, meals)) == [(0, 0, 3)]
    assert days(desk, "energy_kcal") == [(2_105,), (1_330,), (910,)]


def test_the_same_energy_without_its_macros_does_not_displace_them(desk):
    bring(desk, sample("*.nutrition.*"))
    assert counts(bring(desk, sample("*.food_intake.*"))) == [(0, 0, 3)]


def test_a_measurement_is_added_to_a_weigh_in_that_is_there(desk):
    bring(desk, "day,kg\n2026-03-02,78.0")
    bring(desk, LOG)
    assert days(desk, "weight_g", "waist_mm")[0] == (78_000, 820)


def test_the_preview_shows_what_differs(desk):
    bring(desk, LOG)
    [share] = bring(desk, LOG.replace("2300", "2500"), dry_run=True)
    assert [(each.day, each.recorded, each.offered) for each in share.differences] == [
        (d(1), 2_300, 2_500)
    ]


def test_a_name_stands_for_its_customer_unless_two_share_it(desk):
    text = "이름,날짜,체중(kg)\n김 민지,2026-03-02,78\nC002,2026-03-02,80"
    assert [each.key for each in bring(desk, text, key=None)] == ["c001", "c002"]
    desk.register("c003", name="김민지", chat_id=1003)
    for key in (None, "c001"):
        with desk.refuses("import_name_shared"):
            bring(desk, text, key=key)


def test_a_name_may_have_an_honorific_or_stand_beside_a_number_that_is_no_key(desk):
    text = "회원번호,이름,날짜,kg\n7,김민지님,2026-03-02,78\n8,이준 회원님,2026-03-02,80"
    assert [each.key for each in bring(desk, text, key=None)] == ["c001", "c002"]
    with desk.refuses("import_customers_unknown"):
        bring(desk, text.replace("이준 회원님", "김민지"), key=None)


def test_two_files_of_different_bodies_are_not_one_customers(desk):
    logs = read_all("day,kg\n2026-03-02,78") + read_all("day,kg\n2026-03-02,55")
    with desk.refuses("table_several_bodies"):
        import_logs(desk.home, logs, "c001", OPERATOR)


def test_an_older_file_imported_again_says_what_has_replaced_it(desk):
    bring(desk, LOG)
    assert bring(desk, LOG)[0].overtaken == ()
    bring(desk, LOG.replace("2300", "2500"))
    shares = bring(desk, LOG)
    assert [(each.recorded, each.offered) for each in shares[0].overtaken] == [(2_500, 2_300)]
    assert "undo the later import" in difference_lines(Phrases("en"), shares)[0]


def test_the_preview_shows_the_lowest_and_highest_values():
    ranges = summary_of(Phrases("en"), read_all(LOG)[0]).ranges
    assert re.findall(r"\d[\d.,]+", ranges) == ["77.8", "78.0", "2,300", "2,300"]


class TestSheets:
    def book(self, *names):
        return workbook(
            **{name: [["day", "kg"], [d(day), 78]] for day, name in enumerate(names, 1)}
        )

    def test_months_are_one_history(self):
        assert values(read_all(self.book("3월", "2026년 4월")), "day") == [d(1), d(2)]

    def test_people_are_not_and_one_can_be_chosen(self):
        assert refusal(self.book("민지", "준")).code == "table_several_sheets"
        assert values(read_all(self.book("민지", "준"), sheet="준"), "day") == [d(2)]


class TestNamingColumns:
    ODD = "언제,값 (lb),메모\n2026-03-02,172,"
    NAMED = {"언제": "day", "값(lb)": "weight_g"}

    def test_a_choice_is_remembered_for_that_header_in_any_order(self, desk):
        bring(desk, self.ODD, columns=self.NAMED)
        bring(desk, "메모;값 (LB);언제\n;171;2026-03-03")
        assert days(desk, "weight_g") == [(78_018,), (77_564,)]

    def test_it_is_not_applied_to_another_table(self, desk):
        bring(desk, self.ODD, columns=self.NAMED)
        with desk.refuses("table_no_header"):
            bring(desk, "언제,값 (lb),운동\n2026-03-03,220,스쿼트")

    def test_a_dry_run_remembers_nothing(self, desk):
        bring(desk, self.ODD, columns=self.NAMED, dry_run=True)
        with desk.refuses("table_no_header"):
            bring(desk, self.ODD)

    def test_a_new_choice_replaces_the_old(self, desk):
        text = "day,kg,evening\n2026-03-0{},78,79"
        bring(desk, text.format(2), columns={"evening": "weight_g"})
        bring(desk, text.format(3), columns={"kg": "weight_g"})
        bring(desk, text.format(4))
        assert days(desk, "weight_g") == [(79_000,), (78_000,), (78_000,)]


class TestUndoing:
    def test_what_was_there_comes_back_and_the_file_can_be_imported_again(self, desk):
        desk.observe(Observed(flow="short", day=d(1), energy_kcal=2_000))
        first = bring(desk, LOG)
        desk.correct(2, weight_g=77_000)
        assert (undo(desk, first).rows, undo(desk, first).rows) == (2, 0)
        assert days(desk, "weight_g", "energy_kcal") == [(None, 2_000)]
        assert counts(bring(desk, LOG)) == [(1, 1, 0)]
        assert days(desk, "weight_g", "energy_kcal") == [(78_000, 2_300), (77_800, None)]

    def test_one_import_of_several_customers_has_one_id_and_others_are_left_alone(self, desk):
        bring(desk, LOG)
        both = bring(desk, "customer,day,kg\nc001,2026-03-09,77\nc002,2026-03-09,80", key=None)
        undo(desk, both)
        assert (len(days(desk, "day")), days(desk, "day", key="c002")) == (2, [])
        past = past_imports(desk.home.customers())
        assert sorted((len(each.shares), each.is_undone) for each in past) == [
            (1, False),
            (2, True),
        ]

    def test_a_file_of_several_customers_leaves_its_name_with_none_of_them(self, desk):
        bring(
            desk,
            "customer,day,kg\nc001,2026-03-09,77\nc002,2026-03-09,80",
            key=None,
            name="이준.csv",
        )
        assert past_imports([desk.ledgers])[0].first.finished.files == ()

    def test_an_unknown_id_is_refused(self, desk):
        with desk.refuses("import_unknown"):
            undo_import(desk.home, "nothing", desk.home.customers(), OPERATOR)


class TestThePredecessorsLedger:
    def signs(self, desk):
        return [flag.signs for flag in desk.case().customer.open_flags(desk.home.today())]

    def test_the_sample_gives_its_days_and_is_imported_once(self, desk):
        text = sample("predecessor*").replace(b"2027-", b"2026-")
        [log] = read_all(text)
        assert log.notes[0].params == {"rows": 6, "kept": 6, "corrections": 1, "holds": 1}
        assert "meal_summary (2)" in log.notes[1].params["names"]
        assert counts(bring(desk, text)) + counts(bring(desk, text)) == [(6, 0, 0), (0, 0, 6)]
        assert days(desk, "day", "weight_g", "energy_kcal", "water_ml", "sleep_min", "session") == [
            (d(0), None, 1_980, None, None, None),
            (d(1), 65_100, 1_930, 2_100, 435, None),
            (d(2), 64_600, None, None, 390, "above_plan"),
            (d(3), 64_700, None, None, 330, None),
        ]
        assert values(log, "day", "weight_g", "energy_kcal")[:4] == [
            (d(0), None, 1_980),
            (d(1), 65_100, None),
            (d(1), None, 1_930),
            (d(2), 64_600, None),
        ]
        assert self.signs(desk) == [("pain",)]

    def test_a_later_correction_replaces_its_target_whole_and_can_be_undone(self, desk):
        bring(desk, CHECKIN, key=None, name=LEDGER)
        longer = bring(desk, CHECKIN + CORRECTION, key=None, name=LEDGER)
        assert days(desk, "weight_g", "energy_kcal", "fat_g") == [
            (None, 1_900, None),
            (78_100, None, None),
        ]
        undo(desk, longer)
        assert days(desk, "weight_g", "fat_g") == [(None, 57), (78_400, None)]

    def test_after_an_undoing_holds_stay_and_corrections_find_their_new_targets(self, desk):
        first = bring(desk, CHECKIN + HOLD)
        bring(desk, CHECKIN + HOLD + CORRECTION)
        assert undo(desk, first).flags_kept == 1
        assert (days(desk, "day"), self.signs(desk)) == ([], [("pain",)])
        clear_flags(desk.home, desk.ledgers, "saw a doctor", OPERATOR)
        bring(desk, CHECKIN + HOLD + CORRECTION)
        assert (days(desk, "weight_g")[1], self.signs(desk)) == ((78_100,), [])

    @pytest.mark.parametrize(
        "line",
        [
            ledger_line("h", d(2), status="unsafe"),
            ledger_line("h", d(2), "something_new", safety={"coaching_held": True}),
            ledger_line("h", d(2), "safety_flag", status="rejected"),
            ledger_line("h", "soon", "safety_flag"),
            ledger_line("h", d(29) + timedelta(days=400), "safety_audit"),
            ledger_line("h", d(2), status="unsafe")[:-3] + "\n",
            ledger_line("h", d(2), status="unsafe")
            + ledger_line("i", d(2), supersedes="h", check_in={}),
        ],
    )
    def test_no_hold_is_lost(self, desk, line):
        bring(desk, CHECKIN + line)
        bring(desk, CHECKIN + line)
        assert self.signs(desk) == [("safety hold",)]

    def test_forks_and_orphans_become_conflicts_which_an_undoing_ends(self, desk):
        fork, orphan = CORRECTION.replace('"b"', '"f"'), ledger_line("o", d(5), supersedes="gone")
        imported = bring(desk, CHECKIN + CORRECTION + fork + orphan)
        assert {each.kind for each in desk.case().customer.diary.conflicts} == {"fork", "orphan"}
        undo(desk, imported)
        assert (desk.case().customer.diary.conflicts, days(desk, "day")) == ([], [])

    def test_a_correction_of_a_skipped_row_takes_its_place(self, desk):
        unclear = {"status": "needs_clarification", "check_in": {"body_weight_kg": 7}}
        ledger = [
            CHECKIN,
            ledger_line("s", d(2), supersedes="a", **unclear),
            ledger_line("t", d(2), supersedes="s", check_in={"body_weight_kg": 78}),
            ledger_line("u", d(3), **unclear),
            ledger_line("v", d(3), supersedes="u", check_in={"body_weight_kg": 77}),
        ]
        bring(desk, "".join(ledger))
        assert days(desk, "weight_g") == [(78_000,), (77_000,)]
        assert desk.case().customer.diary.conflicts == []

    def test_what_is_not_carried_over_is_counted(self):
        odd = ledger_line("x", d(2), "photo_sent", photo={}) + ledger_line(
            "y", d(2), check_in={"body_weight_kg": 784}
        )
        [log] = read_all(CHECKIN + odd)
        assert notes(log) == ["ledger_counts", "ledger_types_passed", "ledger_fields_passed"]
        assert [note.params["names"] for note in log.notes[1:]] == [
            ("photo_sent (1)",),
            ("photo (1)",),
        ]
        assert problems(log) == [(3, "cell_measure_impossible")]

    def test_a_ledger_goes_only_to_the_customer_of_its_folder(self, desk):
        with desk.refuses("import_is_for_others"):
            bring(desk, CHECKIN, key="c002", name=LEDGER)
        with desk.refuses("import_owners_unknown"):
            bring(desk, CHECKIN, key=None, name=LEDGER.replace("c001", "c009"))
