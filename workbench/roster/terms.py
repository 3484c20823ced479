"""A customer's form in stored units, once it has passed every rule that needs no ledger."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from typing import Final

from msgspec import structs

from pipelines.candidates.chosen import Solved, StatedWeek, solve_baselines
from pipelines.candidates.policy import GOAL_BP, policy_findings
from pipelines.records.authority import (
    PURPOSES,
    Address,
    ConsentGranted,
    Destination,
    Goal,
    MealConstraints,
    Profile,
    Purpose,
    Schedule,
)
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.policy import Overrides
from pipelines.records.targets import BaselineWeek, energy_of
from pipelines.records.units import EARLIEST_DAY, WEEKDAYS, scaled
from workbench.roster.form import CustomerForm, ProgramForm, WeekForm

GUARDIAN_AGE: Final = 14  # below it, Korean law asks for a guardian's verified consent
LATEST_START: Final = timedelta(days=366)
STATED_CARBS_SLACK_PCT: Final = 2


@dataclass(frozen=True)
class Terms:
    profile: Profile
    starts_on: date
    weeks: tuple[BaselineWeek, ...]
    goal: Goal | None
    extended_through: date | None
    consents: dict[Purpose, ConsentGranted]
    address: Address | None
    schedule: Schedule | None
    meal_constraints: MealConstraints | None
    overrides: Overrides


def terms_of(forms: Sequence[CustomerForm], today: date) -> list[Terms]:
    """Refuses the first form that breaks a rule, naming every rule that it breaks."""
    solved = iter(
        solve_baselines([_stated(form, week) for form in forms for week in form.program.weeks])
    )
    return [_terms(form, [next(solved) for _ in form.program.weeks], today) for form in forms]


def _terms(form: CustomerForm, solved: list[Solved], today: date) -> Terms:
    program = form.program
    findings = [
        *_person_findings(form, today),
        *_program_findings(program, today),
        *_goal_findings(program),
        *_week_findings(program.weeks, solved),
        *policy_findings(form.policy.overrides()),
    ]
    if findings:
        raise Refusal("customer_unusable").because(findings)
    weeks = zip(program.weeks, solved, strict=True)
    return Terms(
        profile=_profile(form),
        starts_on=program.starts_on,
        weeks=tuple(
            BaselineWeek(week=each.week, **structs.asdict(exact.macros)) for each, exact in weeks
        ),
        goal=_goal(program),
        extended_through=program.extended_through,
        consents=_consents(form),
        address=_address(form),
        schedule=_schedule(form),
        meal_constraints=_meal_constraints(form),
        overrides=form.policy.overrides(),
    )


def _person_findings(form: CustomerForm, today: date) -> Iterator[Finding]:
    # Only the birth year is known, so someone who turns 14 this year may still be 13.
    if today.year - form.birth_year <= GUARDIAN_AGE:
        yield finding("customer_too_young", field="birth_year", age=GUARDIAN_AGE)
    for purpose, consent in _consents(form).items():
        if consent.granted_on > today:
            yield finding("consent_in_future", field=f"consent.{purpose}.granted_on")


def _program_findings(program: ProgramForm, today: date) -> Iterator[Finding]:
    latest = today + LATEST_START
    if not EARLIEST_DAY <= program.starts_on <= latest:
        yield finding(
            "day_out_of_range", field="program.starts_on", first=EARLIEST_DAY, last=latest
        )
    if program.extended_through and program.extended_through < program.starts_on:
        yield finding("extension_before_start", field="program.extended_through")
    numbers = [each.week for each in program.weeks]
    if numbers[:1] != [1] or numbers != sorted(set(numbers)):
        yield finding("weeks_out_of_order", field="program.weeks")


def _goal_findings(program: ProgramForm) -> Iterator[Finding]:
    goal = _goal(program)
    if goal and not GOAL_BP[0] <= goal.low_bp <= goal.high_bp <= GOAL_BP[1]:
        yield finding(
            "goal_out_of_bounds", field="program.goal_pct_per_week", low=GOAL_BP[0], high=GOAL_BP[1]
        )
    if goal is None and program.goal_weight_kg is not None:
        yield finding("goal_weight_without_band", field="program.goal_weight_kg")


def _week_findings(weeks: list[WeekForm], solved: list[Solved]) -> Iterator[Finding]:
    for place, (stated, exact) in enumerate(zip(weeks, solved, strict=True), 1):
        field = f"program.weeks[{place}]"
        for broken in exact.broken:
            yield finding("week_out_of_bounds", field=field, **broken.params)
        if stated.carbs_g is None:
            continue
        kcal = energy_of(stated.protein_g, stated.carbs_g, stated.fat_g)
        if 100 * abs(kcal - stated.energy_kcal) > STATED_CARBS_SLACK_PCT * stated.energy_kcal:
            yield finding("carbs_miss_energy", field=field, kcal=kcal, carbs_g=exact.macros.carbs_g)


def _stated(form: CustomerForm, week: WeekForm) -> StatedWeek:
    profile = _profile(form)
    return StatedWeek(
        sex=profile.sex,
        height_mm=profile.height_mm,
        registered_weight_g=profile.weight_g,
        energy_kcal=week.energy_kcal,
        protein_g=week.protein_g,
        present_fat_g=week.fat_g,
    )


def _profile(form: CustomerForm) -> Profile:
    return Profile(
        key=form.key,
        name=form.name,
        language=form.language,
        sex=form.sex,
        birth_year=form.birth_year,
        height_mm=scaled(form.height_cm, 10),
        weight_g=scaled(form.weight_kg, 1_000),
        pregnant=form.pregnant,
        conditions=form.conditions,
        review_weekday=form.review_weekday,
    )


def _goal(program: ProgramForm) -> Goal | None:
    if program.goal_pct_per_week is None:
        return None
    # "−0.5 to −0.75" is as natural a way to write a loss as the other way round.
    low_bp, high_bp = sorted(scaled(edge, 100) for edge in program.goal_pct_per_week)
    weight_g = scaled(program.goal_weight_kg, 1_000) if program.goal_weight_kg else None
    return Goal(low_bp=low_bp, high_bp=high_bp, weight_g=weight_g)


def _consents(form: CustomerForm) -> dict[Purpose, ConsentGranted]:
    return {
        purpose: ConsentGranted(purpose=purpose, granted_on=given.granted_on, notice=given.notice)
        for purpose in PURPOSES
        if (given := getattr(form.consent, purpose))
    }


def _address(form: CustomerForm) -> Address | None:
    if (telegram := form.telegram) is None:
        return None
    destination = Destination(chat_id=telegram.chat_id, topic_id=telegram.topic_id)
    return Address(
        user_id=telegram.user_id, destination=destination, prompt_at=_time(telegram.prompt_at)
    )


def _schedule(form: CustomerForm) -> Schedule | None:
    if (schedule := form.schedule) is None:
        return None
    week = tuple(getattr(schedule, weekday) for weekday in WEEKDAYS)
    return Schedule(week=week, exceptions=schedule.exceptions)


def _meal_constraints(form: CustomerForm) -> MealConstraints | None:
    if (meals := form.meals) is None:
        return None
    return MealConstraints(
        count=meals.count,
        allergies=meals.allergies,
        exclusions=meals.exclusions,
        preferences=meals.preferences,
        budget=meals.budget,
        cooking=meals.cooking,
        training_time=_time(meals.training_time),
    )


def _time(text: str | None) -> time | None:
    return time.fromisoformat(text.zfill(5)) if text else None
