"""An open Review page keeps up with the practice, and reads only those who may have changed."""

import pytest

from pipelines.history.customer import read_customers
from tests.support.builders import OPERATOR, d
from tests.support.screens import Page
from workbench.agenda import prompts
from workbench.diary.flags import raise_flag
from workbench.practice import features
from workbench.queue import changes, items
from workbench.shelf import Shelf
from workbench.web.apps.review.screen import ReviewScreen

EVERYONE = ["c001", "flagged", "lost", "new", "told", "withdrawn"]


@pytest.fixture
def page(desk, monkeypatch):
    monkeypatch.setattr(changes, "IN_TURN", 0)
    return Page(desk, ReviewScreen)


def read_in_catching_up(page):
    """Their keys. The queue must then be what a new page would show."""
    keys, queue = [], page.screen.queue

    def noting(home, wanted, progress):
        keys.extend(each.key for each in wanted)
        return read_customers(wanted)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(items, "read_for_looking", noting)
        queue.catch_up()
    assert [each.id for each in queue.items] == [
        each.id for each in items.read_queue(page.visit.home)
    ]
    return keys


def test_ten_polls_bring_a_new_flag(desk, page):
    raise_flag(desk.home, desk.home.customer("new"), "dizzy", OPERATOR)
    for _ in range(10):
        page.send("poll")
    assert "new" in [each.key for each in page.screen.queue.items if each.group == "safety"]


def test_only_those_whose_files_changed_are_read(desk, page):
    assert read_in_catching_up(page) == []
    raise_flag(desk.home, desk.home.customer("new"), "dizzy", OPERATOR)
    desk.register("newer", chat_id=7)
    assert read_in_catching_up(page) == ["new", "newer"]
    for _ in ("the first makes the shelf", "the second writes only on it"):
        prompts.skip_today(Shelf(desk.home, desk.home.customer("told")))
        assert read_in_catching_up(page) == ["told"]


def test_one_who_has_gone_leaves_the_queue(desk, page):
    folder = desk.home.customer("new").folder
    folder.rename(desk.home.path / "gone")
    assert read_in_catching_up(page) == []


def test_everyone_is_read_on_a_new_day_and_after_a_change_to_the_practice(desk, page):
    features.disable(desk.home, "candidates", OPERATOR)
    assert read_in_catching_up(page) == EVERYONE
    desk.go_to(d(29), hour=23)
    late = Page(desk, ReviewScreen)
    desk.go_to(d(30), hour=1)
    assert read_in_catching_up(late) == EVERYONE


def test_the_others_are_read_in_turn(page, monkeypatch):
    monkeypatch.setattr(changes, "IN_TURN", 2)
    assert [key for _ in range(3) for key in read_in_catching_up(page)] == EVERYONE
