"""Imports, corrections, conflicts, marks and flags: what operators do to a customer's days."""

import pytest

from pipelines.days.fold import days_of
from pipelines.importers.options import ReadOptions
from pipelines.importers.reader import read_logs
from pipelines.records.observations import Corrected, Observed
from tests.support.builders import OPERATOR, d
from tests.support.desk import desk_after, details, registered
from tests.support.imports import counts
from workbench.diary.corrections import resolve_conflicts
from workbench.diary.flags import clear_flags, raise_flag
from workbench.diary.importing.recording import import_logs
from workbench.roster.withdrawal import withdraw_consent

TWO_DAYS = "date,weight (kg),calories\n2026-03-02,78.0,2300\n2026-03-03,77.8,\n"
THREE_DAYS = TWO_DAYS.replace("77.8,", "77.8,2250") + "2026-03-04,77.6,2200\n"
BOTH = "customer,date,weight (kg)\nc001,2026-03-02,78.0\nc002,2026-03-02,80.0\n"


def two_customers(desk):
    desk.register()
    desk.register("c002", chat_id=1002)


@pytest.fixture
def desk(tmp_path):
    return desk_after(two_customers, tmp_path)


def import_tables(desk, *tables, key="c001", **options):
    """Imports them together, each read from a file on the disk."""
    path, logs = desk.home.path.parent / "log.csv", []
    for table in tables:
        path.write_text(table)
        logs += read_logs(path, ReadOptions(), desk.home.today())
    return import_logs(desk.home, logs, key, OPERATOR, **options)


def on(desk, number, *names, key="c001"):
    days = days_of([desk.case(key).customer.diary])
    return days.filter(day=d(number)).select(names).row(0)


def test_importing_a_file_again_changes_nothing(desk):
    assert counts(import_tables(desk, TWO_DAYS)) == [(2, 0, 0)]
    before = desk.ledger_bytes()
    assert counts(import_tables(desk, TWO_DAYS)) == [(0, 0, 2)]
    assert desk.ledger_bytes() == before


def test_a_longer_export_adds_what_is_new_and_leaves_a_correction_standing(desk):
    import_tables(desk, TWO_DAYS)
    desk.correct(2, weight_g=77_900)
    assert counts(import_tables(desk, THREE_DAYS)) == [(2, 0, 1)]
    assert on(desk, 2, "weight_g", "energy_kcal") == (77_900, 2250)


def test_a_value_that_differs_is_counted_apart_and_becomes_the_days(desk):
    import_tables(desk, TWO_DAYS)
    assert counts(import_tables(desk, TWO_DAYS.replace("2300", "2500"))) == [(0, 1, 1)]
    assert on(desk, 1, "energy_kcal") == (2500,)


def test_a_dry_run_counts_the_same_and_writes_nothing(desk):
    before = desk.ledger_bytes()
    preview = import_tables(desk, TWO_DAYS, THREE_DAYS, dry_run=True)
    assert desk.ledger_bytes() == before
    assert import_tables(desk, TWO_DAYS, THREE_DAYS) == preview


def test_a_customers_share_of_several_files_is_one_batch(desk):
    import_tables(desk, TWO_DAYS, THREE_DAYS)
    rows = desk.ledgers.observations.rows()
    assert {row.envelope.appended_together for row in rows} == {range(1, 6)}


def test_an_unknown_customer_refuses_everyones_rows(desk):
    with desk.refuses("import_customers_unknown") as raised:
        import_tables(desk, BOTH + "c009,2026-03-02,60.0\n", key=None)
    assert details(raised, "key") == ["c009"]


@pytest.mark.parametrize(
    ("table", "key", "code"),
    [
        (TWO_DAYS, None, "import_needs_customer"),
        (TWO_DAYS, "c009", "customer_unknown"),
        ("customer,date,weight (kg)\nc002,2026-03-02,80\n", "c001", "import_is_for_others"),
        ("date,weight\n2026-03-02,128\n", "c001", "import_weight_far"),
    ],
)
def test_rows_are_imported_only_when_their_owner_and_unit_are_clear(desk, table, key, code):
    with desk.refuses(code):
        import_tables(desk, table, key=key)


def test_nothing_is_imported_without_consent(desk):
    withdraw_consent(desk.home, desk.home.customer("c002"), "health_data", OPERATOR)
    with desk.refuses("consent_needed"):
        import_tables(desk, BOTH, key=None)


def test_a_damaged_customer_is_stopped_alone_and_a_second_run_finishes_the_rest(desk):
    path = desk.ledgers.adaptive.path
    path.unlink()
    first, second = import_tables(desk, BOTH, key=None)
    assert (first.problem.code, first.new, second.new) == ("ledger_damaged", 0, 1)
    path.touch()
    assert counts(import_tables(desk, BOTH, key=None)) == [(1, 0, 0), (0, 0, 1)]


def test_corrections_accumulate_and_inherit_what_they_leave_out(desk):
    desk.observe(Observed(flow="import", day=d(1), weight_g=87_000, energy_kcal=2300, fat_g=600))
    assert desk.correct(1, weight_g=78_000)
    assert desk.correct(1, fat_g=None)
    assert not desk.correct(1, weight_g=78_000, fat_g=None)
    assert on(desk, 1, "weight_g", "energy_kcal", "fat_g") == (78_000, 2300, None)


def test_correcting_an_empty_day_enters_it(desk):
    desk.correct(5, weight_g=78_000)
    assert on(desk, 5, "weight_g") == (78_000,)


def test_intake_is_corrected_on_the_day_that_it_describes(desk):
    desk.observe(
        Observed(flow="daily", day=d(2), looks_back=True, weight_g=78_000, energy_kcal=230)
    )
    desk.correct(1, energy_kcal=2300)
    assert on(desk, 1, "energy_kcal") + on(desk, 2, "energy_kcal") == (2300, None)


def test_correcting_one_value_does_not_bring_back_an_older_records_others(desk):
    desk.observe(
        Observed(flow="short", day=d(1), energy_kcal=900, protein_g=50),
        Observed(flow="import", day=d(1), energy_kcal=2300, protein_g=150),
    )
    desk.correct(1, energy_kcal=2300)
    assert on(desk, 1, "energy_kcal", "protein_g") == (2300, 150)


@pytest.mark.parametrize(
    ("number", "values", "code"),
    [
        (30, {"weight_g": 78_000}, "day_out_of_range"),
        (1, {"weight_g": 24_999}, "day_unusable"),
        (1, {"energy_kcal": 15_001}, "day_unusable"),
        (1, {"fat_g": -1}, "day_unusable"),
    ],
)
def test_a_future_day_or_an_impossible_value_is_refused(desk, number, values, code):
    with desk.refuses(code):
        desk.correct(number, **values)


def weight_correction(supersedes, weight_g):
    return Corrected(flow="import", day=d(1), supersedes=supersedes, weight_g=weight_g)


@pytest.mark.parametrize(("keeps_one", "weight_g"), [(True, 77_000), (False, 78_000)])
def test_a_fork_stops_the_customer_until_it_is_resolved(desk, keeps_one, weight_g):
    [record] = desk.log(1, 1, weight_g=78_000)
    one, _ = desk.observe(weight_correction(record, 77_000), weight_correction(record, 79_000))
    assert desk.candidate().reasons[0] == "correction_conflict"
    with desk.refuses("conflict_unresolved"):
        desk.correct(1, weight_g=76_000)
    resolve_conflicts(desk.home, desk.ledgers, one if keeps_one else None, "asked", OPERATOR)
    assert on(desk, 1, "weight_g") == (weight_g,)
    assert desk.correct(1, weight_g=76_000)
    assert desk.case().customer.diary.conflicts == []


def test_an_orphan_can_only_be_set_aside(desk):
    [orphan] = desk.observe(weight_correction("no such event", 77_000))
    with desk.refuses("correction_cannot_be_kept"):
        resolve_conflicts(desk.home, desk.ledgers, orphan, "asked", OPERATOR)
    assert resolve_conflicts(desk.home, desk.ledgers, None, "asked", OPERATOR) == 1
    assert resolve_conflicts(desk.home, desk.ledgers, None, "asked", OPERATOR) == 0


def test_a_mark_can_be_set_taken_back_and_set_again(desk):
    desk.log(1, 3)
    assert not desk.mark("away", 1, 3, removed=True)
    assert [desk.mark("away", 1, 3), desk.mark("away", 1, 3)] == [True, False]
    assert desk.mark("away", 2, removed=True)
    assert [on(desk, number, "away") for number in (1, 2)] == [(True,), (False,)]
    assert desk.mark("away", 1, 3)


def test_a_mark_may_lie_ahead_but_not_end_before_it_begins(desk):
    assert desk.mark("away", 40, 45)
    with desk.refuses("day_out_of_range"):
        desk.mark("away", 45, 40)


def test_a_flag_outlives_its_record_until_it_is_cleared_with_a_reason(desk):
    [record] = desk.observe(Observed(flow="daily", day=d(20), flags=("fainting",)))
    desk.observe(Corrected(flow="daily", day=d(20), supersedes=record, void=True))
    assert desk.candidate().reasons[0] == "safety_hold"
    with desk.refuses("text_missing"):
        clear_flags(desk.home, desk.ledgers, " ", OPERATOR)
    assert clear_flags(desk.home, desk.ledgers, "saw a doctor", OPERATOR) == ["fainting"]
    assert "safety_hold" not in desk.candidate().reasons


def test_clearing_the_flags_that_were_seen_leaves_a_newer_one_open(desk):
    assert raise_flag(desk.home, desk.ledgers, "dizzy", OPERATOR)
    assert not raise_flag(desk.home, desk.ledgers, "dizzy", OPERATOR)
    seen = [flag.event for flag in desk.case().customer.open_flags(d(29))]
    raise_flag(desk.home, desk.ledgers, "chest pain", OPERATOR)
    clear_flags(desk.home, desk.ledgers, "asked", OPERATOR, seen)
    assert [flag.signs for flag in desk.case().customer.open_flags(d(29))] == [("chest pain",)]


def test_no_writer_can_record_a_value_outside_its_range(tmp_path):
    desk = desk_after(registered, tmp_path)
    with desk.refuses("form_unusable"):
        desk.observe(Observed(flow="daily", day=d(1), sleep_min=24 * 60 + 1))
