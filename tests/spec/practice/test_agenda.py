"""The agenda as a function of the clock: a coach's calendar, hour by hour."""

from datetime import datetime, time, timedelta

import pytest

from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.observations import Observed
from pipelines.records.units import KST
from tests.support.builders import OPERATOR, START, customer_form, d
from tests.support.chats import MORNING, Chats
from tests.support.processes import eventually
from workbench.agenda import noon, outages
from workbench.agenda.timetable import Agenda
from workbench.posts import dispatch
from workbench.posts.posting import Words, posted
from workbench.queue import notices
from workbench.queue.items import read_queue, summary
from workbench.roster import enrolment, standing
from workbench.roster.withdrawal import withdraw_consent
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases


def prompted_at(clock_time, chat_id=1001):
    return {"telegram": {"user_id": chat_id, "chat_id": chat_id, "prompt_at": clock_time}}


class Days:
    """A bridge that looks at its agenda, and delivers whatever that posts for c001."""

    def __init__(self, bench):
        self.bench, self.agenda = bench, Agenda(bench.home)

    def at(self, number, clock_time):
        """The keys of what goes out at this moment, without their dates."""
        self.bench.clock.now = datetime.combine(d(number), time.fromisoformat(clock_time), KST)
        assert self.agenda.tick() == []
        shelf = Shelf(self.bench.home, self.bench.home.customer("c001"))
        waiting = [each for each in posted(shelf) if each.phase == "waiting"]
        for record in waiting:
            dispatch.settle(shelf, record, "delivered", message_id=1)
        return [each.key.split()[0] for each in waiting]

    def restart(self):
        self.agenda = Agenda(self.bench.home)

    def prompted_on(self, first, last):
        return [number for number in range(first, last + 1) if self.at(number, "08:00")]

    def check_in(self, number):
        self.bench.observe(Observed(flow="daily", day=d(number), weight_g=78_000))


@pytest.fixture
def days(bench):
    bench.go_to(d(1), hour=0)
    bench.register(**prompted_at("08:00"))
    return Days(bench)


def calendar_items(bench):
    return [summary(Phrases("en"), item) for item in read_queue(bench.home) if item.notice]


# Prompts


def test_a_prompt_then_one_reminder_then_the_operator(bench, days):
    assert days.at(1, "07:59") == []
    assert days.at(1, "08:00") == ["prompt"]
    assert days.at(1, "11:59") == []
    assert days.at(1, "12:01") == ["reminder"]
    assert (days.at(1, "15:59"), calendar_items(bench)) == ([], [])
    assert (days.at(1, "16:01"), calendar_items(bench)) == ([], ["No check-in since Mar 2"])
    days.check_in(1)
    assert calendar_items(bench) == []


def test_a_check_in_spares_the_prompt_or_the_reminder(days):
    days.at(1, "07:00")
    days.check_in(1)
    assert days.at(1, "08:00") == []
    assert days.at(2, "08:00") == ["prompt"]
    days.check_in(2)
    assert days.at(2, "12:01") == []


def test_answers_that_were_never_saved_are_pointed_out_and_then_saved(bench, days):
    chats = Chats(bench)
    kim = chats.person()

    def sent_at(number, hour):
        bench.go_to(d(number), hour=hour)
        days.agenda.tick()
        chats.deliver()
        return kim.card.text

    sent_at(1, 8)
    kim.go_through(["체크인 시작"], *MORNING)
    assert "아직 저장 전이에요" in sent_at(1, 13)
    sent_at(2, 8)
    [silent] = notices.calendar_notices(bench.home, bench.case())
    assert silent.text(Phrases("en"), "advice").startswith("They gave answers for Mar 2,")
    assert "3월 3일(화) 체크인을 시작" in kim.press("체크인 시작")[0]
    assert chats.saved(day=d(1))["weight_g"] == 77_900


def test_an_evening_prompt_is_followed_up_before_midnight(bench):
    bench.register(**prompted_at("21:00"))
    days = Days(bench)
    assert [days.at(29, each) for each in ("21:00", "22:29", "22:31")] == [
        ["prompt"],
        [],
        ["reminder"],
    ]


def test_there_is_no_prompt_until_a_time_is_set(bench):
    bench.register()
    days = Days(bench)
    assert days.at(29, "13:00") == []
    enrolment.update(bench.home, "c001", customer_form(**prompted_at("14:00")), OPERATOR)
    assert [days.at(29, "13:30"), days.at(29, "14:00")] == [[], ["prompt"]]


def test_prompts_thin_out_in_silence_and_return_with_an_answer(days):
    assert days.prompted_on(1, 20) == [1, 2, 3, 6, 9, 12, 19]
    days.check_in(20)
    assert days.prompted_on(21, 22) == [21, 22]


def test_a_thinned_prompt_has_no_reminder(days):
    days.prompted_on(1, 3)
    assert days.at(3, "12:01") == ["reminder"]
    assert [days.at(6, "08:00"), days.at(6, "12:01")] == [["prompt"], []]


def test_marked_days_are_quiet_and_do_not_count_as_silence(bench, days):
    bench.go_to(d(4), hour=0)
    bench.mark("away", 4, 8)
    bench.mark("away", 6, removed=True)
    assert days.prompted_on(4, 11) == [6, 9, 10]


def test_prompts_stop_in_a_pause_without_consent_and_after_the_programme(bench, days):
    ledgers = bench.home.customer("c001")
    standing.set_paused(bench.home, ledgers, True, OPERATOR)
    assert days.prompted_on(1, 2) == []
    standing.set_paused(bench.home, ledgers, False, OPERATOR)
    assert days.prompted_on(84, 86) == [84]


def test_prompts_stop_with_the_consent_to_telegram(bench, days):
    withdraw_consent(bench.home, bench.home.customer("c001"), "telegram", OPERATOR)
    assert days.prompted_on(1, 2) == []


def test_a_restart_repeats_nothing_even_if_only_the_post_was_stored(bench, days):
    assert days.at(1, "08:00") == ["prompt"]
    (bench.home.customer("c001").folder / "chat" / "prompts.json").unlink()
    days.restart()
    assert days.at(1, "08:01") == []
    assert days.at(1, "12:02") == ["reminder"]
    days.restart()
    assert days.at(1, "12:03") == []


def test_an_idle_agenda_reads_no_customer(bench, days):
    days.at(1, "06:00")
    customers = bench.home.path / "customers"
    customers.rename(customers.with_name("away"))  # any look at it would now raise
    bench.clock.now += timedelta(minutes=30)
    assert days.agenda.tick() == []


def test_a_damaged_customer_stops_nobody_elses_prompt(bench, days):
    other = bench.register("a001", **prompted_at("08:00", chat_id=1002))
    bench.log(1, 1, key="a001")
    other.observations.path.write_text("not a row\n")
    bench.go_to(d(1), hour=8)
    assert [each.code for each in days.agenda.tick()] == ["ledger_damaged"]
    assert days.at(1, "08:01") == ["prompt"]


def test_a_prompt_is_not_sent_once_the_authority_has_lost_its_rows(bench, days):
    bench.go_to(d(1), hour=8)
    days.agenda.tick()
    ledgers = bench.home.customer("c001")
    shelf = Shelf(bench.home, ledgers)
    [prompt] = posted(shelf)
    with bench.home.lock(ledgers.id) as held:
        ledgers.authority.rewrite(held, [])
    with pytest.raises(LedgerDamaged):
        dispatch.reserve(shelf, prompt)


# Outages


def test_after_an_outage_only_todays_prompt_goes_out_and_the_operator_is_told(bench, days):
    days.at(1, "07:00")
    days.at(1, "07:50")
    assert outages.undismissed(bench.home) is None
    days.restart()
    assert days.at(3, "10:00") == ["prompt"]
    assert days.at(3, "12:01") == []  # the reminder counts from the late prompt
    told = outages.undismissed(bench.home).text(Phrases("en"))
    assert "from Mar 2 07:50 to Mar 4 10:00" in told
    assert "never arrived" in told
    assert outages.dismiss(bench.home)
    assert outages.undismissed(bench.home) is None


def test_a_bridge_that_only_sends_plans_may_come_and_go(bench):
    bench.register()
    days = Days(bench)
    days.at(29, "09:00")
    days.at(30, "09:00")
    assert outages.undismissed(bench.home) is None


# The daily run


def kinds_proposed(bench):
    return [each.content.kind for each in bench.case().customer.revisions]


def prompts_to(kim, day, hour, minute=0):
    kim.chats.bench.clock.now = datetime.combine(d(day), time(hour, minute), KST)
    before = len(kim.received)
    kim.chats.chores.tick()
    kim.chats.deliver()
    return [each.text for each in kim.received[before:]]


def test_a_prompt_does_not_break_into_a_check_in(bench):
    bench.register(**prompted_at("08:00"))
    kim = Chats(bench).person()
    prompts_to(kim, 30, 7, 58)
    kim.go_through("/checkin", "77.9")
    assert prompts_to(kim, 30, 8) == []
    assert len(prompts_to(kim, 30, 8, 20)) == 1


def test_after_an_outage_the_prompt_says_how_to_fill_in_the_lost_day(bench):
    bench.register(**prompted_at("08:00"))
    kim = Chats(bench).person()
    prompts = [prompts_to(kim, day, 8)[0] for day in (30, 32, 33)]
    assert ["/past" in each for each in prompts] == [False, True, False]


def test_the_run_is_at_noon_and_once_a_day(bench):
    bench.register()
    bench.log(1, 29)
    days = Days(bench)
    days.at(29, "11:59")
    assert kinds_proposed(bench) == []
    days.at(29, "12:00")
    assert kinds_proposed(bench) == ["plan", "report"]
    assert not noon.run_if_due(bench.home)
    bench.go_to(d(31), hour=9)
    assert not noon.run_if_due(bench.home)  # yesterday's is not made up before today's intake is in
    bench.go_to(d(31), hour=18)
    assert noon.run_if_due(bench.home)


def test_a_prompt_does_not_wait_for_the_end_of_a_long_run(bench, monkeypatch):
    bench.register(**prompted_at("12:05"))
    bench.register("c002", chat_id=1002)
    days, shelf, prompts_before_batch = (
        Days(bench),
        Shelf(bench.home, bench.home.customer("c001")),
        [],
    )

    def ten_minutes(*_, **__):
        prompts_before_batch.append(len(posted(shelf)))
        bench.clock.now += timedelta(minutes=10)
        return noon.proposals.Run()

    monkeypatch.setattr(noon, "_BATCH", 1)
    monkeypatch.setattr(noon.proposals, "run", ten_minutes)
    days.at(29, "11:59")
    assert days.at(29, "12:00") == ["prompt"]
    assert prompts_before_batch == [0, 1]


def test_a_first_start_in_the_afternoon_records_nothing(bench):
    bench.register()
    bench.log(1, 29)
    days = Days(bench)
    days.at(29, "15:00")
    days.at(29, "15:01")
    assert kinds_proposed(bench) == []


def test_without_a_bot_the_server_makes_the_run(bench):
    bench.register()
    bench.log(1, 29)
    bench.go_to(d(29), hour=11)
    with noon.standing_in_for_the_bridge(bench.home, every_s=0.05):
        eventually((bench.home.path / "chat" / "noon.json").exists)
        bench.go_to(d(29), hour=12)
        eventually(lambda: kinds_proposed(bench) == ["plan", "report"])


# Extensions and renewals


def items_on(bench, number):
    bench.go_to(d(number))
    return calendar_items(bench)


def test_an_extension_is_asked_for_from_d22_until_it_is_recorded(bench):
    ledgers = bench.register(program={"extended_through": None})
    assert [items_on(bench, 21), items_on(bench, 22)] == [[], ["Agreed only to Mar 29"]]
    standing.extend(bench.home, ledgers, d(56), OPERATOR)
    assert [items_on(bench, 49), items_on(bench, 50)] == [[], ["Agreed only to Apr 26"]]


def test_a_renewal_is_asked_for_from_d70_until_there_is_another_programme(bench):
    bench.register()
    assert [items_on(bench, 69), items_on(bench, 70)] == [[], ["Last day May 24"]]
    again = {"starts_on": START + timedelta(days=84), "extended_through": None}
    enrolment.update(bench.home, "c001", customer_form(program=again), OPERATOR)
    assert items_on(bench, 71) == []


def test_a_silence_that_lasts_comes_back_two_weeks_after_it_was_dismissed(bench, days):
    days.prompted_on(1, 2)
    [item] = [each for each in read_queue(bench.home) if each.notice]
    notices.dismiss(bench.home, item.ledgers, item.notice.name)
    stored = Shelf(bench.home, item.ledgers).read("dismissed.json", list[str])
    assert stored == ["silent-2026-03-02 on 2026-03-03"]
    assert [items_on(bench, 15), items_on(bench, 16)] == [[], ["No check-in since Mar 2"]]


@pytest.mark.parametrize(("back_on", "words"), [(3, "어제는 알림을"), (4, "며칠 동안 알림을")])
def test_the_prompt_after_an_outage_owns_up_to_all_of_it(bench, days, back_on, words):
    days.at(1, "08:00")
    bench.go_to(d(back_on), hour=9)
    assert days.agenda.tick() == []
    shelf = Shelf(bench.home, bench.home.customer("c001"))
    [prompt] = [each for each in posted(shelf) if each.phase == "waiting"]
    assert words in shelf.read(prompt.words_file, Words).text


def test_a_dismissed_silence_stays_away_and_the_next_one_shows(bench, days):
    days.prompted_on(1, 2)
    [item] = [each for each in read_queue(bench.home) if each.notice]
    assert notices.dismiss(bench.home, item.ledgers, item.notice.name)
    assert not notices.dismiss(bench.home, item.ledgers, item.notice.name)
    days.prompted_on(3, 3)
    assert calendar_items(bench) == []
    days.check_in(3)
    days.prompted_on(4, 5)
    assert calendar_items(bench) == ["No check-in since Mar 5"]
