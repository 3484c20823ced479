"""The rules once more, for one customer, in loops and fractions: slow, and easy to believe.

It shares no code with the pipeline, and states every number itself.
"""

from datetime import time, timedelta
from fractions import Fraction
from itertools import pairwise
from math import ceil, floor
from statistics import median, variance
from types import SimpleNamespace

from msgspec import structs

from pipelines.records.authority import ConsentWithdrawn, FlagsCleared, PauseSet
from pipelines.records.observations import ConflictResolved, Corrected, Marked, Measures, Observed
from pipelines.records.targets import DayTarget, Macros, StandingTarget, Targets
from tests.generative.textbook_filter import estimates
from tests.support.coach_logs import TODAY

INTAKE = ("energy_kcal", "protein_g", "carbs_g", "fat_g")
OF_THE_MORNING = ("sleep_min", "sleep_quality", "condition", "waist_mm")
OF_THE_DAY = ("water_ml", "bristol_type", "bloated", "trained")
LEVELS = ["low", "medium", "high"]


def calendar(first, last):
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def events_of(log, kind):
    return {name: event for name, event in log.observations.items() if isinstance(event, kind)}


# Days


def corrected_records(log):
    """The records that stand, and whether any correction could not be applied."""
    place = {name: n for n, name in enumerate(log.observations)}
    waiting = events_of(log, Corrected)
    discarded = [x for each in events_of(log, ConflictResolved).values() for x in each.discards]
    for name in discarded:
        waiting.pop(name, None)
        discarded += [other for other, each in waiting.items() if each.supersedes == name]

    records = []
    for tip, observed in events_of(log, Observed).items():
        record = SimpleNamespace(**structs.asdict(observed), void=False)
        record.place = record.weight_place = record.energy_place = place[tip]
        while True:
            following = [name for name, each in waiting.items() if each.supersedes == tip]
            if len(following) != 1 or waiting[following[0]].flow != observed.flow:
                break
            [tip] = following
            apply_correction(record, waiting.pop(tip), place[tip])
        if not record.void:
            records.append(record)
    return records, bool(waiting)


def apply_correction(record, correction, place):
    for name in Measures.__struct_fields__:
        if name in correction.clears or getattr(correction, name) is not None:
            setattr(record, name, None if name in correction.clears else getattr(correction, name))
            if name == "weight_g":
                record.weight_place = place
            if name == "energy_kcal":
                record.energy_place = place
    record.day = correction.day
    record.void |= correction.void


def folded(records, day):
    mornings = [each for each in records if each.day == day]
    evenings = [each for each in records if each.day - timedelta(days=each.looks_back) == day]
    weigh_in = min(
        (each for each in mornings if each.weight_g is not None),
        key=lambda each: (each.weighed_at is None, each.weighed_at or time(), -each.weight_place),
        default=None,
    )
    intake = max(
        (each for each in evenings if any(getattr(each, name) is not None for name in INTAKE)),
        key=lambda each: (each.energy_kcal is not None, each.energy_place),
        default=None,
    )
    values = {"weight_g": weigh_in and weigh_in.weight_g}
    values |= {name: intake and getattr(intake, name) for name in INTAKE}
    for names, sources in [(OF_THE_MORNING, mornings), (OF_THE_DAY, evenings)]:
        values |= {name: [None, *known(sources, name)][-1] for name in names}
    sessions = set(known(evenings, "session"))
    return values | {
        "is_recorded": bool(sessions) or any(value is not None for value in values.values()),
        "session_ambiguous": len(sessions) > 1,
        "session": sessions.pop() if len(sessions) == 1 else None,
    }


def marks_on(marked, day):
    standing = {}  # oldest first
    for each in marked:
        if each.day <= day <= each.last_day:
            standing.pop(each.mark, None)
            if not each.removed:
                standing[each.mark] = each
    word = [None, *(mark for mark in standing if mark in ("complete", "incomplete"))][-1]
    plain = ("period", "away", "ill", "weight_confirmed", "intake_confirmed")
    return {mark: mark in standing for mark in plain} | {
        "complete": word == "complete",
        "incomplete": word == "incomplete",
        "fast_confirmed": word == "complete" and not standing["complete"].by_customer,
    }


def known(rows, name):
    return [getattr(row, name) for row in rows if getattr(row, name) is not None]


def load_on(log, day, session):
    planned = None
    if log.schedule:
        planned = log.schedule.exceptions.get(day, log.schedule.week[day.weekday()])
    level = LEVELS.index(planned or "medium")
    match session:
        case "as_planned":
            return LEVELS[level]
        case "above_plan":
            return LEVELS[min(level + 1, 2)]
        case "below_plan":
            return LEVELS[max(level - 1, 0)]
        case "not_done":
            return "low"
    return planned or ("low" if log.schedule else "medium")


def overlay_on(log, day):
    running = [x for x in log.plans if x.first_day <= day <= min(x.until or day, log.d(84))]
    return running[-1] if running else None


def average_on(log, day):
    if not log.d(1) <= day <= log.d(84):
        return None
    if overlay := overlay_on(log, day):
        return overlay.targets.average
    this_week = (day - log.d(1)).days // 7 + 1
    return log.weeks[max(week for week in log.weeks if week <= this_week)]


def target_on(log, day, session):
    if overlay := overlay_on(log, day):
        load = load_on(log, day, session)
        planned = [each for each in overlay.targets.days if each.day == day]
        return next(each for each in [*planned, *overlay.targets.standing] if each.load == load)
    return average_on(log, day)


def days(log, first_day):
    records, _ = corrected_records(log)
    marked = events_of(log, Marked).values()
    rows = [
        SimpleNamespace(day=day, **folded(records, day), **marks_on(marked, day))
        for day in calendar(first_day, TODAY)
    ]
    for n, row in enumerate(rows):
        target = target_on(log, row.day, row.session)
        row.target_kcal = target and target.energy_kcal
        row.target_protein_g = target and target.protein_g
        judge_weight(row, others=rows[max(n - 7, 0) : n] + rows[n + 1 : n + 8])
        judge_intake(row, earlier=rows[max(n - 28, 0) : n])
        row.offset_bp = steady_offset_bp(earlier=rows[max(n - 84, 0) : n])
    for row, estimate in zip(rows, estimates(log, rows), strict=True):
        vars(row).update(estimate)
    return rows


def judge_weight(row, others):
    weights = [Fraction(each) for each in known(others, "weight_g")]
    row.weight_outlier = (
        row.weight_g is not None
        and len(weights) >= 3
        and abs(row.weight_g / median(weights) - 1) > Fraction(5, 100)
        and not row.weight_confirmed
    )
    row.sample_g = None if row.weight_outlier else row.weight_g


def judge_intake(row, earlier):
    usual = [Fraction(x.energy_kcal) for x in earlier if x.energy_kcal and not x.incomplete]
    row.reference_kcal = row.target_kcal or (round(median(usual)) if len(usual) >= 3 else None)
    is_logged = row.energy_kcal is not None
    share = Fraction(row.energy_kcal, row.reference_kcal) if is_logged and row.reference_kcal else 1
    row.intake_outlier = share > 3 and not row.intake_confirmed
    row.partial = is_logged and (row.incomplete or (share < 0.5 and not row.complete))
    row.very_low = share < 0.5 and not row.incomplete and not row.fast_confirmed
    row.intake_kcal = None if row.partial or row.intake_outlier else row.energy_kcal
    row.mismatched = False
    if all(getattr(row, name) is not None for name in INTAKE):
        gap = abs(row.energy_kcal - 4 * row.protein_g - 4 * row.carbs_g - 9 * row.fat_g)
        row.mismatched = gap > 200 and gap > Fraction(row.energy_kcal, 5)


# The snapshot


def steady_offset_bp(earlier):
    off_bp = [
        round(Fraction(10_000 * row.intake_kcal, row.target_kcal)) - 10_000
        for row in earlier
        if row.intake_kcal is not None and row.target_kcal
        if not (row.away or row.ill or row.fast_confirmed)
    ]
    if len(off_bp) < 14:
        return 0
    average, by_chance = mean(off_bp), variance(map(Fraction, off_bp)) / len(off_bp)
    if average**2 <= 3 * by_chance:
        return 0
    way = 1 if average > 0 else -1
    at_either_end = [
        way * mean(logs) + 1.5 * (variance(logs) / 14) ** 0.5
        for logs in (off_bp[:14], off_bp[-14:])
    ]
    size = min(abs(average - 3 * by_chance / average), 1_500, *at_either_end)
    return way * round(size) if size >= 200 else 0


def mean(values):
    return Fraction(sum(values), len(values)) if values else None


def whole(value):
    return None if value is None else round(value)


def ratio_bp(rows, name, target):
    rows = [row for row in rows if None not in (getattr(row, name), getattr(row, target))]
    if not rows:
        return None
    return round(Fraction(10_000 * sum(known(rows, name)), sum(known(rows, target))))


def snapshot(rows):
    today, current, prior = rows[-1], rows[-8:-1], rows[-15:-8]
    now, before = mean(known(current, "sample_g")), mean(known(prior, "sample_g"))
    fed = [row for row in current if row.intake_kcal is not None]
    return SimpleNamespace(
        current_mean_g=whole(now),
        prior_mean_g=whole(before),
        weekly_change_bp=now and before and round(10_000 * (now - before) / before),
        current_weigh_ins=len(known(current, "sample_g")),
        prior_weigh_ins=len(known(prior, "sample_g")),
        estimate_weigh_ins=sum(row.sample_g is not None and not row.period for row in current),
        nutrition_days=len(fed),
        intake_mean_kcal=whole(mean(known(fed, "energy_kcal"))),
        intake_ratio_bp=ratio_bp(fed, "energy_kcal", "target_kcal"),
        long_intake_ratio_bp=ratio_bp(rows[-43:-1], "intake_kcal", "target_kcal"),
        protein_mean_g=whole(mean(known(fed, "protein_g"))),
        protein_ratio_bp=ratio_bp(fed, "protein_g", "target_protein_g"),
        sleep_mean_min=whole(mean(known(current, "sleep_min"))),
        coverage_days=sum(row.is_recorded for row in current),
        very_low_days=sum(row.very_low for row in current),
        offset_bp=today.offset_bp,
        rate_with_glycogen_bp=today.rate_with_glycogen_bp,
        trend_weight_g=today.trend_weight_g,
        rate_bp=today.rate_bp,
        expenditure_kcal=today.expenditure_kcal,
        expenditure_sd_kcal=today.expenditure_sd_kcal,
    )


# Gates 1 to 7


def failed_gates(log, rows, seen):
    """Each failing reason with its decision. `seen` is None when the days may not be used."""
    goal, profile, adherence = log.goal, log.profile, seen and seen.intake_ratio_bp
    direction = goal.low_bp + goal.high_bp if goal else 0
    trend_g = seen and seen.trend_weight_g
    bmi = Fraction((trend_g or profile.weight_g) * 1_000, profile.height_mm**2)
    cleared = [x for each in amendments(log, FlagsCleared) for x in each.events]
    flagged = [x for x, each in events_of(log, Measures).items() if each.flags]
    weigh_ins = (seen.current_weigh_ins, seen.prior_weigh_ins) if seen else None
    overlay = overlay_on(log, TODAY)

    if corrected_records(log)[1]:
        yield "correction_conflict", "human_review"
    if amendments(log, PauseSet):
        yield "customer_inactive", "observe"
    if amendments(log, ConsentWithdrawn):
        yield "consent_missing", "observe"
    if set(flagged) - set(cleared):
        yield "safety_hold", "human_review"
    if TODAY.year - profile.birth_year < 19 or profile.conditions or (direction < 0 and bmi < 18.5):
        yield "medical_review", "human_review"
    is_underfed = adherence is not None and adherence < 6_500 and seen.nutrition_days >= 3
    if seen and (seen.very_low_days >= 3 or is_underfed):
        yield "very_low_intake", "human_review"
    is_crashing = seen and (seen.rate_with_glycogen_bp or 0) < -150 and adherence in range(8_500)
    if seen and (abs(seen.rate_bp or 0) > 150 or is_crashing) and min(weigh_ins) >= 3:
        yield "rapid_change", "human_review"
    if not goal:
        yield "goal_missing", "observe"
    if log.on < 1:
        yield "not_started", "observe"
    if 29 <= log.on <= 84 and not (log.extended_through and TODAY <= log.extended_through):
        yield "extension_required", "observe"
    if log.on >= 85:
        yield "program_ended", "human_review"
    has_both = direction and trend_g and goal.weight_g
    if has_both and (trend_g - goal.weight_g) * direction >= 0 and seen.current_weigh_ins:
        yield "goal_reached", "human_review"
    if seen and (min(weigh_ins) < 4 or sum(weigh_ins) < 10):
        yield "too_few_weights", "observe"
    if seen and seen.nutrition_days < 5:
        yield "too_few_nutrition_days", "observe"
    if adherence is not None and abs(adherence - 10_000) > 1_500:
        yield "low_adherence", "maintain"
    if is_cooling_down(log):
        yield "cooldown", "maintain"
    if overlay and overlay.until:
        yield "temporary_plan", "maintain"
    if seen and any(row.away or row.ill for row in rows[-8:-1]):
        yield "settling", "maintain"
    if overlay and not overlay.is_told:
        yield "not_told", "maintain"


def amendments(log, kind):
    return [event for event in log.amendments if isinstance(event, kind)]


def is_cooling_down(log):
    recent = calendar(TODAY - timedelta(days=log.overrides.cooldown_days or 14), TODAY)
    averages = [average_on(log, day) for day in recent]
    return any(after and after != before for before, after in pairwise(averages))


# Energy, macros and the carb cycle, under the shipped policy


def lowest_kcal(log):
    return {"female": 1_200, "male": 1_500}[log.profile.sex]


def energy_rule(log, seen, active_kcal):
    """The verdict, and the energy to propose: None if there is no room."""
    low, high = log.goal.low_bp, log.goal.high_bp
    kcal_per_bp = Fraction(seen.trend_weight_g, 1_000) / 10_000 * 7_700 / 7
    to_eat = seen.expenditure_kcal + round(kcal_per_bp * (low + high) / 2)
    need = round(to_eat / (1 + Fraction(seen.offset_bp, 10_000))) - active_kcal
    if abs(need) <= max(round(kcal_per_bp * (high - low) / 2), seen.expenditure_sd_kcal):
        return "on_track", active_kcal
    step = log.overrides.step_kcal or 300
    change = 50 * round(Fraction(min(abs(need), step), 50))
    is_weighed = seen.estimate_weigh_ins >= 4 and seen.rate_bp is not None
    if is_weighed and need < 0 and seen.rate_bp > high:
        deepest = ceil(Fraction(70, 100) * seen.expenditure_kcal)
        energy = max(active_kcal - change, lowest_kcal(log), deepest)
        return "above_goal_band", energy if active_kcal - energy >= 25 else None
    if is_weighed and need > 0 and seen.rate_bp < low:
        energy = min(active_kcal + change, 6_000)
        return "below_goal_band", energy if energy - active_kcal >= 25 else None
    return "trend_unconfirmed", active_kcal


def least_fat_g(energy, kg):
    return ceil(max(kg / 2, Fraction(15, 100) * energy / 9))


def solved(energy, protein, present_fat, kg, *, is_cut):
    """Tries every fat. None if nothing fits."""
    fits = [
        Macros(energy_kcal=energy, protein_g=protein, carbs_g=rest // 4, fat_g=fat)
        for fat in range(least_fat_g(energy, kg), 700)
        if (rest := energy - 4 * protein - 9 * fat) % 4 == 0 and rest >= 4 * 50
    ]

    def badness(each):
        leaves_policy = each.fat_g < kg * Fraction("0.6") <= present_fat
        return leaves_policy, abs(each.fat_g - present_fat), each.fat_g * (1 if is_cut else -1)

    is_sound = kg * Fraction("1.2") <= protein <= kg * Fraction("3.3")
    return min(fits, key=badness) if fits and is_sound else None


def cycled(log, average, first_day, session=None):
    dates = calendar(first_day, first_day + timedelta(days=6))
    loads = [load_on(log, day, session if day == first_day else None) for day in dates]

    def with_carbs(carbs_g):
        energy_kcal = average.energy_kcal + 4 * (carbs_g - average.carbs_g)
        return structs.asdict(average) | {"carbs_g": carbs_g, "energy_kcal": energy_kcal}

    for spread in (20, 15, 10, 5, 0):
        weights = {"high": 100 + spread, "medium": 100, "low": 100 - spread}
        total = sum(weights[load] for load in loads)
        shares = {load: Fraction(7 * average.carbs_g * x, total) for load, x in weights.items()}
        grams = [floor(shares[load]) for load in loads]
        by_fraction = sorted(range(7), key=lambda n: (-(shares[loads[n]] % 1), n))
        for n in by_fraction[: 7 * average.carbs_g - sum(grams)]:
            grams[n] += 1
        week = [DayTarget(day=dates[n], load=loads[n], **with_carbs(grams[n])) for n in range(7)]
        standing = [StandingTarget(load=x, **with_carbs(round(shares[x]))) for x in shares]
        if all(
            each.carbs_g >= 50 and lowest_kcal(log) <= each.energy_kcal <= 6_000
            for each in week + standing
        ):
            return Targets(**structs.asdict(average), days=tuple(week), standing=tuple(standing))
    raise ValueError("the average day is itself out of bounds")


def proposal(log, seen, *, may_change):
    """The rules' reasons and average day, and what makes that infeasible."""
    active = average_on(log, TODAY)
    kg = min(Fraction(seen.trend_weight_g, 1_000), 30 * Fraction(log.profile.height_mm, 1_000) ** 2)
    energy, protein, fat = active.energy_kcal, active.protein_g, active.fat_g
    verdict, energy = energy_rule(log, seen, energy) if may_change else (None, energy)
    problems = [] if energy else ["at_energy_bound"]
    energy = energy or active.energy_kcal
    if verdict in ("on_track", "trend_unconfirmed"):
        protein = min(max(protein, ceil(kg * Fraction("1.6"))), floor(kg * Fraction("2.7")))
        fat = max(fat, ceil(kg * Fraction("0.6")), least_fat_g(energy, kg))
    reasons = [verdict]
    reasons += ["protein_out_of_range"] * (protein != active.protein_g)
    reasons += ["fat_too_low"] * (fat != active.fat_g)
    average = solved(energy, protein, fat, kg, is_cut=energy < active.energy_kcal)
    if (
        average is None
        or (not may_change and average != active)
        or ("fat_too_low" in reasons and average.fat_g < fat)
    ):
        problems.append("infeasible_targets")
    return reasons, average, problems


def candidate(log, rows):
    """The decision, reasons, snapshot and targets."""
    is_hidden = corrected_records(log)[1] or amendments(log, PauseSet | ConsentWithdrawn)
    seen = None if is_hidden else snapshot(rows)
    failed = dict(failed_gates(log, rows, seen))
    ambiguous = ["schedule_ambiguous"] * any(row.session_ambiguous for row in rows[-8:])
    decision = next(iter(failed.values()), None)
    if decision in ("observe", "human_review"):
        return decision, (*failed, *ambiguous), seen, None

    reasons, average, problems = proposal(log, seen, may_change=not failed)
    if problems or (ambiguous and not failed):
        return "human_review", (*failed, *problems, *ambiguous), seen, None
    targets = cycled(log, average, TODAY, rows[-1].session)
    if failed:
        return "maintain", (*failed, *ambiguous), seen, targets
    if average.energy_kcal != average_on(log, TODAY).energy_kcal:
        return "adjust_energy", tuple(reasons), seen, targets
    return "adjust_macros" if reasons[1:] else "maintain", tuple(reasons), seen, targets
