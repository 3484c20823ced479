"""Histories that are mostly sound, so that many reach the last gate, with incidents on top.

Hypothesis chooses the incidents, and can shrink them. The hundreds of ordinary numbers beneath them
come from a seed.
"""

from datetime import time
from random import Random

from hypothesis import strategies as st

from pipelines.records.authority import ConsentWithdrawn, FlagsCleared, PauseSet
from pipelines.records.observations import MARKS, Observed
from tests.generative import reference
from tests.support.coach_logs import Log, macros

LONGEST_DAYS = 50
SESSIONS = ["as_planned", "above_plan", "below_plan", "not_done"]


@st.composite
def histories(draw):
    dice = Random(draw(st.integers(0, 2**32)))
    log = _enrol(dice)
    _add_plans(log, dice)
    _live(log, dice)
    for incident, days_ago in draw(st.lists(st.tuples(INCIDENTS, st.integers(0, 16)), max_size=6)):
        incident(log, log.on - days_ago, dice)
    if dice.random() < 0.2:
        dice.choice(SETBACKS)(log, log.on - dice.randint(0, 16), dice)
    return log


def _mostly(dice, usual, *others):
    return usual if dice.random() < 0.93 else dice.choice(others)


def _targets(dice, weight_g):
    kg = weight_g / 1000
    protein, fat = round(kg * dice.uniform(1.3, 2.9)), round(kg * dice.uniform(0.52, 1.0))
    least_carbs = max(50, (1_503 - 4 * protein - 9 * fat) // 4)
    carbs = least_carbs + dice.choice([0, 15, 60, 150, 220, 300])
    return 4 * protein + 4 * carbs + 9 * fat, protein, fat


def _enrol(dice):
    weight_g = dice.randint(54_000, 105_000)
    on = _mostly(dice, dice.randint(12, 84), -3, 0, 1, 85, 95)
    return Log(
        on,
        baseline=_targets(dice, weight_g),
        steps={dice.randint(2, 12): _targets(dice, weight_g)} if dice.random() < 0.3 else {},
        goal_bp=_mostly(dice, dice.choice([(-75, -50), (-100, -25), (-10, 10), (15, 50)]), None),
        goal_weight_g=_mostly(dice, None, weight_g),
        extended_through=_mostly(dice, 84, None, on - 1, on),
        week=dice.choice([None, "".join(dice.choices("HML-", k=7))]),
        exceptions={on + dice.randint(-7, 7): dice.choice(reference.LEVELS)},
        overrides=dice.choice([{}, {"step_kcal": 500}, {"step_kcal": 100, "cooldown_days": 7}]),
        sex=dice.choice(["female", "male"]),
        birth_year=_mostly(dice, 1990, 2007, 2008),
        height_mm=dice.choice([1_600, 1_700, 1_800]),
        weight_g=weight_g,
    )


def _add_plans(log, dice):
    firsts = sorted(log.on - dice.randint(0, 45) for _ in range(dice.choice([0, 0, 1, 2])))
    firsts = [first for first in firsts if 1 <= first <= 84]
    for number, first in enumerate(firsts, 1):
        targets = reference.cycled(log, macros(*_targets(dice, log.profile.weight_g)), log.d(first))
        until = dice.choice([None, None, first + dice.randint(0, 20)])
        log.plan(first, targets, until=until, is_told=number < len(firsts) or dice.random() < 0.8)


def _live(log, dice):
    first = log.on - _mostly(dice, dice.randint(16, LONGEST_DAYS), 0, 5, 9)
    g_per_day = _mostly(dice, dice.randint(-120, 60), -260, 220)
    appetite = _mostly(dice, dice.uniform(0.9, 1.1), 0.5, 0.65, 0.85, 1.15)
    skips = _mostly(dice, 0.08, 0.3, 0.6)
    back_on = log.on - dice.randint(0, 12)
    gap = range(back_on - _mostly(dice, 0, 14, 15, 18, 25), back_on)
    looks_back = dice.random() < 0.5
    for number in range(first, log.on + 1):
        if number in gap:
            continue
        target = reference.average_on(log, log.d(number - looks_back)) or log.weeks[1]
        values = {
            "weight_g": log.profile.weight_g + g_per_day * (number - log.on) + dice.randint(0, 700),
            "energy_kcal": round(target.energy_kcal * appetite * dice.uniform(0.85, 1.15)),
            "protein_g": dice.randint(80, 200),
            "carbs_g": dice.randint(100, 350),
            "fat_g": dice.randint(40, 90),
            "sleep_min": dice.randint(300, 500),
            "water_ml": dice.randint(500, 3_000),
        }
        told = {name: value for name, value in values.items() if dice.random() > skips}
        log.day(number, looks_back=looks_back, **told)
        if dice.random() < 0.15:
            log.day(number, flow="trainer", session=dice.choice(SESSIONS))


def _name(log):
    return f"event {len(log.observations)}"


def more_weigh_ins(log, day, dice):
    for _ in range(dice.randint(1, 3)):
        weight_g = log.profile.weight_g + dice.randint(-900, 900)
        log.day(day, weight_g=weight_g, weighed_at=dice.choice([None, time(7), time(21)]))


def odd_weight(log, day, dice):
    log.day(day, weight_g=round(log.profile.weight_g * dice.choice([0.6, 0.95, 1.05, 1.06, 1.5])))


def odd_intake(log, day, dice):
    usual = log.weeks[1].energy_kcal
    energy_kcal = dice.choice([None, 0, usual // 2 - 1, usual // 2, 3 * usual, 3 * usual + 1])
    log.day(day, flow="import", energy_kcal=energy_kcal, protein_g=90)


def marks(log, day, dice):
    for mark in dice.choices(MARKS, k=dice.randint(1, 3)):
        removed, by_customer = dice.random() < 0.2, dice.random() < 0.5
        log.mark(mark, day, day + dice.randint(0, 4), removed=removed, by_customer=by_customer)


def corrections(log, day, dice):
    """A chain on one of the day's records that has none yet."""
    taken = {getattr(event, "supersedes", None) for event in log.observations.values()}
    records = reference.events_of(log, Observed)
    names = [name for name in records if records[name].day == log.d(day) and name not in taken]
    changes = [
        {"weight_g": log.profile.weight_g + 111},
        {"weighed_at": time(6)},
        {"energy_kcal": 2_222},
        {"protein_g": 133},
        {"clears": ("weight_g",)},
        {"clears": ("energy_kcal", "sleep_min")},
        {"void": True},
    ]
    for tip in names[:1]:
        flow = records[tip].flow
        for change in dice.sample(changes, dice.randint(1, 3)):
            log.correct(day, tip, tip := _name(log), flow=flow, **change)


def resolved_conflict(log, day, dice):
    log.discard(conflict(log, day, dice))


def cleared_flag(log, day, dice):
    log.day(day, name := _name(log), flags=("dizziness",))
    log.amend(FlagsCleared(events=(name,), reason="seen by a doctor"))


def conflict(log, day, dice):
    """Returns the correction that makes it a fork, an orphan or a cycle."""
    log.day(day, record := _name(log), condition=3)
    log.correct(day, record, condition=4)
    name = _name(log)
    log.correct(day, dice.choice([record, "missing", name]), name, condition=5)
    return name


def open_flag(log, day, dice):
    log.day(day, flags=("dizziness",))


def stop(log, day, dice):
    log.amend(dice.choice([PauseSet(since=log.d(day)), ConsentWithdrawn(purpose="health_data")]))


def contradiction(log, day, dice):
    for session in dice.sample(SESSIONS, 2):
        log.day(day, flow="trainer", session=session)


INCIDENTS = st.sampled_from(
    [corrections, more_weigh_ins, odd_weight, odd_intake, marks, resolved_conflict, cleared_flag]
)
SETBACKS = [conflict, open_flag, stop, contradiction]
