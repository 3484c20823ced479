"""A customer's present terms as the form that would give them, as the start of a change."""

from datetime import time

from msgspec import structs

from pipelines.history.authority import Authority, Program
from pipelines.records.authority import Address, MealConstraints, Schedule
from pipelines.records.units import WEEKDAYS
from workbench.practice.policy import overrides_form
from workbench.roster.form import (
    ConsentForm,
    ConsentsForm,
    CustomerForm,
    MealsForm,
    ProgramForm,
    ScheduleForm,
    TelegramForm,
    WeekForm,
)


def form_of(authority: Authority, program: Program) -> CustomerForm:
    profile = authority.profile
    consents = {
        str(purpose): ConsentForm(granted_on=consent.granted_on, notice=consent.notice)
        for purpose, consent in authority.consents.items()
    }
    return CustomerForm(
        key=profile.key,
        name=profile.name,
        language=profile.language,
        sex=profile.sex,
        birth_year=profile.birth_year,
        height_cm=profile.height_mm / 10,
        weight_kg=profile.weight_g / 1_000,
        pregnant=profile.pregnant,
        conditions=profile.conditions,
        review_weekday=profile.review_weekday,
        program=_program(program),
        consent=ConsentsForm(**consents),
        telegram=_telegram(authority.address) if authority.address else None,
        schedule=_schedule(authority.schedule) if authority.schedule else None,
        meals=_meals(authority.meal_constraints) if authority.meal_constraints else None,
        policy=overrides_form(authority.overrides),
    )


def _program(program: Program) -> ProgramForm:
    goal = program.goal
    return ProgramForm(
        starts_on=program.starts_on,
        extended_through=program.extended_through,
        goal_pct_per_week=(goal.low_bp / 100, goal.high_bp / 100) if goal else None,
        goal_weight_kg=goal.weight_g / 1_000 if goal and goal.weight_g else None,
        weeks=[
            WeekForm(
                week=each.week,
                energy_kcal=each.energy_kcal,
                protein_g=each.protein_g,
                fat_g=each.fat_g,
            )
            for each in program.weeks
        ],
    )


def _telegram(address: Address) -> TelegramForm:
    return TelegramForm(
        user_id=address.user_id,
        prompt_at=_clock(address.prompt_at),
        **structs.asdict(address.destination),
    )


def _schedule(schedule: Schedule) -> ScheduleForm:
    week = {str(weekday): load for weekday, load in zip(WEEKDAYS, schedule.week, strict=True)}
    return ScheduleForm(exceptions=schedule.exceptions, **week)


def _meals(meals: MealConstraints) -> MealsForm:
    fields = structs.asdict(meals)
    fields["training_time"] = _clock(meals.training_time)
    return MealsForm(**fields)


def _clock(moment: time | None) -> str | None:
    return f"{moment:%H:%M}" if moment else None
