"""A home with imports, an undoing and remembered columns as first stored. Never change it."""

from tests.frozen.homes import desk_at
from tests.support.builders import OPERATOR
from tests.support.imports import CHECKIN, CORRECTION, HOLD, bring, counts, days
from workbench.diary.importing.past import past_imports, undo_import


def test_imports_and_choices_are_still_known(tmp_path):
    desk = desk_at("imports", tmp_path)
    past = {each.first.finished.files: each.is_undone for each in past_imports([desk.ledgers])}
    assert past == {("wrong.csv",): True, ("odd.csv",): False, ("events.jsonl",): False}
    assert days(desk, "weight_g") == [(None,), (78_100,), (77_500,)]
    assert counts(bring(desk, "언제,값\n2026-03-05,77.5\n")) == [(0, 0, 1)]
    assert counts(bring(desk, CHECKIN + CORRECTION + HOLD)) == [(0, 0, 3)]


def test_an_import_that_has_no_row_to_name_it_can_be_undone(tmp_path):
    desk = desk_at("format-1", tmp_path)
    [ledgers] = desk.home.customers()
    largest = max(past_imports([ledgers]), key=lambda each: each.rows)
    before = len(desk.case().customer.diary.records)
    assert undo_import(desk.home, largest.id, [ledgers], OPERATOR).rows == largest.rows > 20
    assert len(desk.case().customer.diary.records) <= before - 20
