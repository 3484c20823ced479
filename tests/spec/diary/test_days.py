"""From events to days: which value stands, what a correction does, and what was known when."""

from datetime import UTC, datetime, time

import pytest
from msgspec import structs

from pipelines.candidates.chosen import solve_plan
from pipelines.candidates.decide import decide
from pipelines.candidates.policy import SHIPPED
from pipelines.history.customer import read_customers
from pipelines.history.practice import read_practice
from pipelines.records.adaptive import Choices
from pipelines.records.authority import Schedule, ScheduleSet
from pipelines.records.observations import Corrected, Observed
from tests.support.builders import OPERATOR, d
from tests.support.coach_logs import Log, candidates, days_of, flat, on_day, outcome, stalled
from workbench.practice.policy import approve_policy


def values(day, *fields):
    return tuple(day[field] for field in fields)


def conflicts(log):
    return [(each.kind, set(each.corrections)) for each in log.customer().diary.conflicts]


def carbs_g(day):
    return (day["target_kcal"] - 4 * 150 - 9 * 60) / 4


@pytest.fixture(scope="module")
def cycle():
    """The baseline's 290 g of carbs, cycled over H M L H M L L from D+29."""
    return solve_plan(candidates(Log(week="HMLHMLL"))[0], Choices())[0]


class TestFolding:
    def test_a_day_is_seouls_whatever_the_clock_says(self, bench):
        bench.register()
        bench.clock.now = datetime(2026, 3, 29, 14, 59, tzinfo=UTC)
        assert bench.candidate().program_day == 28
        bench.clock.now = datetime(2026, 3, 29, 15, 0, tzinfo=UTC)
        assert bench.candidate().program_day == 29

    def test_a_morning_holds_todays_weight_and_yesterdays_intake(self):
        morning = {"weight_g": 78_000, "sleep_min": 420, "condition": 4, "waist_mm": 820}
        yesterday = {"energy_kcal": 2100, "water_ml": 1500, "bristol_type": 4, "trained": True}
        yesterday |= {"session": "as_planned"}
        [days] = days_of(Log().day(20, looks_back=True, **morning, **yesterday))
        assert values(days[20], *morning, *yesterday) == (*morning.values(), *[None] * 5)
        assert values(days[19], *morning, *yesterday) == (*[None] * 4, *yesterday.values())

    def test_the_days_weight_is_its_earliest_weigh_in(self):
        def weighed(first_at, second_at):
            log = Log().day(20, weight_g=71_000, weighed_at=first_at)
            return log.day(20, flow="import", weight_g=72_000, weighed_at=second_at)

        assert on_day(
            20,
            "weight_g",
            weighed(time(7), time(7, 0, 0, 500)),
            weighed(time(21), time(7)),
            weighed(time(23), None),  # a date alone ranks after any time
            weighed(time(7), time(7)),  # of equals, the last recorded
            weighed(None, None),
        ) == [71_000, 72_000, 71_000, 72_000, 72_000]

    def test_the_days_intake_is_the_latest_total_and_never_a_mixture(self):
        log = (
            Log().day(20, energy_kcal=2000, protein_g=150).day(20, flow="import", energy_kcal=1800)
        )
        log.day(20, protein_g=90).day(20, weight_g=78_000)  # neither is a total
        [days] = days_of(log)
        assert values(days[20], "energy_kcal", "protein_g") == (1800, None)

    def test_other_values_are_each_the_latest_that_was_told(self):
        [days] = days_of(Log().day(20, sleep_min=400, condition=2).day(20, condition=4))
        assert values(days[20], "sleep_min", "condition") == (400, 4)

    def test_unknown_is_not_zero_and_zero_is_not_unknown(self):
        [days] = days_of(Log().day(20, energy_kcal=0, trained=False))
        assert values(days[20], "is_recorded", "energy_kcal", "trained") == (True, 0, False)
        assert values(days[21], "is_recorded", "energy_kcal", "trained") == (False, None, None)

    def test_an_empty_diary_in_a_batch_shifts_nobodys_records(self):
        logs = Log(), Log().day(20, weight_g=71_000), Log(), Log().day(20, weight_g=72_000)
        assert on_day(20, "weight_g", *logs) == [None, 71_000, None, 72_000]


class TestCorrections:
    def typed(self):
        return Log().day(20, "typed", weight_g=27_200, energy_kcal=2000, protein_g=150)

    def test_they_change_what_they_carry_inherit_the_rest_and_accumulate(self):
        log = self.typed().correct(20, "typed", "first", weight_g=72_200)
        [days] = days_of(log.correct(20, "first", energy_kcal=2100))
        assert values(days[20], "weight_g", "energy_kcal", "protein_g") == (72_200, 2100, 150)

    def test_one_can_clear_a_field_void_the_record_or_move_it_to_another_day(self):
        cleared, voided, moved = days_of(
            self.typed().correct(20, "typed", clears=("weight_g",)),
            self.typed().correct(20, "typed", void=True),
            self.typed().correct(19, "typed"),
        )
        assert values(cleared[20], "weight_g", "energy_kcal") == (None, 2000)
        assert values(voided[20], "weight_g", "energy_kcal", "is_recorded") == (None, None, False)
        assert (moved[19]["energy_kcal"], moved[20]["energy_kcal"]) == (2000, None)

    def test_a_void_record_stays_void_under_later_corrections(self):
        log = self.typed().correct(20, "typed", "voided", void=True)
        assert on_day(20, "is_recorded", log.correct(20, "voided", weight_g=72_200)) == [False]

    def test_a_corrected_morning_still_looks_back(self):
        log = Log().day(20, "morning", looks_back=True, energy_kcal=200)
        assert on_day(19, "energy_kcal", log.correct(20, "morning", energy_kcal=2000)) == [2000]

    def test_only_a_value_that_was_corrected_becomes_the_latest(self):
        def then_imported(**correction):
            log = self.typed().day(20, flow="import", weight_g=73_000, energy_kcal=2200)
            return log.correct(20, "typed", **correction)

        found = days_of(
            then_imported(weight_g=72_200),
            then_imported(energy_kcal=2100),
            then_imported(protein_g=120),
        )
        assert [values(days[20], "weight_g", "energy_kcal") for days in found] == [
            (72_200, 2200),
            (73_000, 2100),
            (73_000, 2200),
        ]

    def test_a_correction_may_be_recorded_before_what_it_supersedes(self):
        log = Log().correct(20, "late", weight_g=72_200).day(20, "late", weight_g=27_200)
        assert (conflicts(log), on_day(20, "weight_g", log)) == ([], [72_200])

    def test_a_fork_keeps_what_came_before_it_until_a_branch_is_set_aside(self):
        def forked():
            log = self.typed().correct(20, "typed", "sound", weight_g=72_000)
            log.correct(20, "sound", "left", weight_g=72_100).correct(20, "left", "further")
            return log.correct(20, "sound", "right", weight_g=72_200)

        assert conflicts(forked()) == [("fork", {"left", "further", "right"})]
        assert conflicts(forked().discard("left")) == []
        assert on_day(
            20, "weight_g", forked(), forked().discard("left"), forked().discard("right")
        ) == [72_000, 72_200, 72_100]

    @pytest.mark.parametrize(("supersedes", "flow"), [("missing", "daily"), ("typed", "import")])
    def test_an_orphan_supersedes_nothing_in_its_flow(self, supersedes, flow):
        log = self.typed().correct(20, supersedes, "orphan", flow=flow, weight_g=72_200)
        assert conflicts(log) == [("orphan", {"orphan"})]
        assert on_day(20, "weight_g", log) == [27_200]
        assert conflicts(log.discard("orphan")) == []

    def test_a_cycle_is_one_conflict_with_all_that_hangs_from_it(self):
        log = Log().correct(20, "tail", "tip").correct(20, "a", "tail")
        log.correct(20, "b", "a").correct(20, "a", "b").correct(20, "self", "self")
        assert conflicts(log) == [("cycle", {"a", "b", "tail", "tip"}), ("cycle", {"self"})]
        assert conflicts(log.discard("a", "self")) == []

    def test_a_flag_counts_though_its_event_was_voided_or_set_aside(self):
        log = Log().day(20, "told", flags=("fainting",))
        log.correct(20, "told", void=True, clears=("flags",))
        log.correct(21, "missing", "orphan", flags=("pain",)).discard("orphan")
        assert [flag.signs for flag in log.customer().open_flags(d(29))] == [
            ("fainting",),
            ("pain",),
        ]


class TestMarks:
    def test_a_mark_covers_its_days_and_can_be_taken_back_in_part_and_set_again(self):
        log = Log().mark("away", 20, 24).mark("away", 21, 23, removed=True).mark("away", 23)
        [days] = days_of(log.mark("ill", 20, removed=True))
        assert [number for number, day in days.items() if day["away"]] == [20, 23, 24]

    def test_of_complete_and_incomplete_the_later_holds(self):
        found = days_of(
            Log().mark("complete", 20).mark("incomplete", 20),
            Log().mark("incomplete", 20).mark("complete", 20),
        )
        assert [values(days[20], "complete", "incomplete", "fast_confirmed") for days in found] == [
            (False, True, False),
            (True, False, True),
        ]


class TestTargets:
    def test_the_baseline_holds_from_step_to_step_and_nothing_outside_the_programme(self):
        [days] = days_of(Log(on=90, steps={3: (2200, 140, 60)}).day(-5, weight_g=78_000))
        targets = [
            values(days[n], "target_kcal", "target_protein_g") for n in (0, 1, 14, 15, 84, 85)
        ]
        assert targets == [(None, None), *[(2300, 150)] * 2, *[(2200, 140)] * 2, (None, None)]

    def test_one_overlay_applies_at_a_time_and_then_what_applied_before(self):
        log = Log(steps={4: (2400, 150, 60)}).plan(16, flat(2200)).plan(18, flat(2100), until=19)
        [days] = days_of(log.plan(25, flat(2000), rolled_back=27))
        by_day = {15: 2300, 16: 2200, 18: 2100, 19: 2100, 20: 2200, 22: 2200, 26: 2000, 27: 2200}
        assert {number: days[number]["target_kcal"] for number in by_day} == by_day

    def test_a_plan_gives_its_seven_days_and_then_each_loads_standing_target(self, cycle):
        [days] = days_of(Log(week="HMLHMLL").plan(29, cycle), through=d(42))
        assert [carbs_g(days[number]) for number in range(29, 43)] == [
            *(358, 299, 239, 358, 298, 239, 239),
            *(358, 299, 239, 358, 299, 239, 239),
        ]

    def test_a_session_that_turns_out_otherwise_rebalances_nothing(self, cycle):
        log = Log(week="HMLHMLL").plan(29, cycle).day(30, session="above_plan")
        [days] = days_of(log, through=d(35))
        by_day = [carbs_g(days[number]) for number in range(29, 36)]
        assert by_day == [358, 358, 239, 358, 298, 239, 239]

    def test_the_seven_days_end_with_their_plan(self, cycle):
        [days] = days_of(Log(week="HMLHMLL").plan(29, cycle, until=30), through=d(32))
        assert [carbs_g(days[number]) for number in (29, 30, 31, 32)] == [358, 299, 290, 290]

    def test_a_load_that_an_operator_chose_holds_only_while_their_plan_does(self, cycle):
        log = Log().plan(2, cycle).plan(20, cycle, loads={21: "high", 23: "high"}, until=22)
        [days] = days_of(log)
        assert [carbs_g(days[number]) for number in (21, 22, 23)] == [358, 299, 299]

    def test_a_new_schedule_speaks_from_its_day_and_the_past_keeps_its_loads(self, cycle):
        new = Schedule(week=("low",) * 7, exceptions={d(28): "low"})  # set on D+29
        log = Log(week="HHHHHHH", exceptions={27: "medium", 29: "high"}).plan(2, cycle)
        [days] = days_of(log.amend(ScheduleSet(schedule=new)))
        assert [carbs_g(days[number]) for number in (27, 28, 29)] == [299, 358, 239]


class TestTwoTimes:
    def test_as_of_uses_no_later_day(self):
        later = stalled().days(30, 40, weight_g=74_000, energy_kcal=900).day(30, flags=("pain",))
        assert candidates(later.mark("away", 30, 35)) == candidates(stalled())

    def test_as_of_uses_all_that_is_known_now_and_known_at_what_was_known_then(self, bench):
        bench.register()
        last_night = bench.log(1, 29)[27]
        seen, then = bench.candidate(), bench.clock()

        bench.go_to(d(31))
        bench.observe(Corrected(flow="import", day=d(28), supersedes=last_night, energy_kcal=3000))
        bench.observe(Observed(flow="operator", day=d(31), flags=("pain",)))
        approve_policy(bench.home, structs.replace(SHIPPED, step_kcal=100), OPERATOR)
        bench.register("c002", chat_id=1002)

        def on_d29(known_at):
            customers = read_customers(bench.home.customers(), known_at)
            return decide(customers, read_practice(bench.home, known_at), d(29))

        assert on_d29(known_at=then) == [seen]
        now, newcomer = on_d29(known_at=None)
        assert (outcome(now), newcomer.customer) == ("adjust_energy: above_goal_band", "c002")
        assert now.snapshot.intake_mean_kcal == (6 * 2300 + 3000) / 7
        assert (seen.targets.energy_kcal, now.targets.energy_kcal) == (2300 - 300, 2300 - 100)
