"""Which day a check-in belongs to, and how a day is resumed, filled in or corrected."""

from datetime import datetime, time, timedelta

import pytest

from pipelines.records.observations import Corrected, Observed
from pipelines.records.units import KST
from tests.support.builders import d
from tests.support.chats import SHORT, UNKNOWN, asked, events, progress, shorten


class TestASavedDay:
    @pytest.fixture(autouse=True)
    def saved(self, desk, kim):
        shorten(desk)
        kim.check_in(*SHORT)

    def test_reopening_it_duplicates_nothing(self, desk, kim):
        assert "77.9kg" in kim.say("/checkin")[0]
        assert kim.say("감사합니다") == []
        assert kim.press("저장하기") == ["바뀐 내용이 없어 그대로 두었어요."]
        assert len(events(desk)) == 1

    def test_a_correction_supersedes_it_and_can_clear_a_value(self, desk, chats, kim):
        kim.go_through(
            "/checkin", ["수정하기"], ["체중"], "77.5", ["수정하기"], ["탄단지"], UNKNOWN
        )
        assert "- 체중: 77.5kg" in kim.press("저장하기")[0]
        assert [type(each) for each in events(desk)] == [Observed, Corrected]
        assert chats.saved("short") == {"weight_g": 77_500, "energy_kcal": 1930}

    def test_a_correction_does_not_undo_an_operators(self, desk, chats, kim):
        kim.go_through("/checkin", ["수정하기"], ["체중"], "77.5")
        desk.correct(28, energy_kcal=2000)
        assert "- 섭취: 2,000kcal" in kim.press("저장하기")[0]
        assert desk.case().customer.diary.conflicts == []


def test_a_corrected_note_replaces_the_old_one(chats, kim):
    kim.check_in()
    kim.go_through("/checkin", ["수정하기"], ["식사"], "라면", ["저장하기"])
    assert (chats.saved()["meals"], chats.saved()["training"]) == ("라면", "걷기 40분")


def test_an_expired_card_takes_nothing_and_checkin_resumes_at_the_exact_step(desk, chats, kim):
    desk.go_to(d(29), hour=7)
    kim.go_through("/checkin", *SHORT)
    chats.wait(hours=12, minutes=1)
    chats.restart()
    assert (kim.press("잘 모르겠어요"), kim.say("김밥")) == ([], [])
    kim.say("/checkin")
    assert asked(kim) == [progress(3), "[식사]"]


def test_a_draft_keeps_the_day_on_which_it_began(desk, chats, kim):
    shorten(desk)
    desk.go_to(d(29), hour=23)
    kim.go_through("/checkin", "77.9")
    desk.go_to(d(30), hour=13)
    assert "3월 29일 하루 동안" in kim.say("/checkin")[0]
    assert kim.go_through(*SHORT[1:], ["저장하기"])[0].startswith("3월 30일 체크인 완료")
    assert (bool(chats.saved("short", d(29))), chats.saved("short", d(30))) == (True, None)


@pytest.mark.parametrize(
    ("opening", "day"), [(["/checkin"], 30), (["/past", ["3월 28일(토)"]], 27)]
)
def test_todays_draft_moves_to_the_new_day_if_it_has_no_answers(desk, chats, kim, opening, day):
    shorten(desk)
    desk.go_to(d(29), hour=23)
    kim.go_through(*opening)
    desk.go_to(d(30), hour=7)
    kim.go_through(*SHORT, ["저장하기"])
    assert [each.day for each in events(desk)] == [d(day)]


def test_moving_on_to_today_saves_what_was_answered_before(desk, chats, kim):
    kim.go_through("/checkin", "77.9")
    desk.go_to(d(31))
    kim.go_through("/checkin", ["오늘 체크인 하기"])
    assert asked(kim) == [progress(0), "[체중]"]
    assert chats.saved(day=d(29)) == {"weight_g": 77_900}


def test_an_answer_is_dated_by_telegram_and_not_by_when_it_was_read(desk, kim):
    shorten(desk)
    desk.go_to(d(30), hour=1)
    sent_at = datetime.combine(d(29), time(23, 50), KST)
    for minutes, text in enumerate(["/checkin", *SHORT, "저장"]):
        kim.say(text, at=sent_at + timedelta(minutes=minutes))
    assert (events(desk)[0].day, events(desk)[0].weighed_at) == (d(29), time(23, 51))


def test_a_past_day_is_filled_in_beside_todays_draft(desk, chats, kim):
    shorten(desk)
    kim.go_through("/checkin", "77.0", "/past")
    assert list(kim.card.buttons) == ["3월 29일(일)", "3월 28일(토)", "3월 27일(금)"]
    kim.go_through(["3월 28일(토)"], *SHORT, ["저장하기"], "/checkin")
    assert chats.saved("short", d(27))["weight_g"] == 77_900
    assert asked(kim) == ["진행 1/3", "[칼로리]"]
