"""A customer's terms and standing, in an operator's words."""

from collections.abc import Iterable
from datetime import date

from msgspec import structs

from pipelines.history.customer import Customer
from pipelines.history.diary import Flag
from pipelines.records.authority import (
    AuthorityEvent,
    ConsentGranted,
    ConsentWithdrawn,
    Goal,
    Schedule,
)
from pipelines.records.event import stored_type
from pipelines.records.units import WEEKDAYS
from workbench.wording.history import destination_text
from workbench.wording.lines import Line
from workbench.wording.phrases import Phrases
from workbench.wording.targets import targets_text


def day_number_text(say: Phrases, program_day: int | None) -> str:
    if program_day is None:
        return say("common.unknown")
    if program_day < 1:
        return say("common.starts_in", count=1 - program_day)
    return f"D+{program_day}"


def program_day_text(say: Phrases, customer: Customer, today: date) -> str:
    if customer.authority.is_paused_on(today):
        return say("reason.customer_inactive")
    program = customer.authority.program_for(today)
    if today > program.ends_on:
        return say("reason.program_ended")
    return day_number_text(say, program.day_number(today))


def goal_text(say: Phrases, goal: Goal | None) -> str:
    if goal is None:
        return say("reason.goal_missing")
    return say(
        "about.goal_with_weight" if goal.weight_g else "about.goal_value", **structs.asdict(goal)
    )


def schedule_text(say: Phrases, schedule: Schedule | None) -> str:
    if schedule is None:
        return say("about.no_schedule")
    planned = [
        (weekday, load) for weekday, load in zip(WEEKDAYS, schedule.week, strict=True) if load
    ]
    return ", ".join(say("about.session", weekday=weekday, load=load) for weekday, load in planned)


def change_line(say: Phrases, event: AuthorityEvent) -> str:
    purpose = event.purpose if isinstance(event, ConsentGranted | ConsentWithdrawn) else None
    return say(f"changed.{stored_type(event)}", purpose=purpose)


def flag_texts(say: Phrases, flags: list[Flag]) -> list[str]:
    return [
        say("about.flag_value", day=each.day, signs=sign_texts(say, each.signs)) for each in flags
    ]


def sign_texts(say: Phrases, signs: Iterable[str]) -> list[str]:
    """The safety screen's signs are codes, and an operator's are their own words."""
    return [
        say(f"danger_sign.{each}") if say.has(f"danger_sign.{each}") else each for each in signs
    ]


def concern_texts(say: Phrases, customer: Customer, today: date) -> list[str]:
    concerns = (each.partition(":") for each in customer.authority.uncleared_concerns(today))
    return [name or say(f"about.{kind}") for kind, _, name in concerns]


def conflict_texts(say: Phrases, customer: Customer) -> list[str]:
    return [
        say("about.conflict_value", day=each.day, kind=each.kind)
        for each in customer.diary.conflicts
    ]


def fork_sides(say: Phrases, customer: Customer) -> dict[str, str]:
    """The corrections of which one could be kept, by id: who made each, and what it says."""
    forked = {
        identity
        for each in customer.diary.conflicts
        if each.kind == "fork"
        for identity in each.corrections
    }
    return {
        row.envelope.id: say(
            "about.side", by=row.envelope.by, moment=row.envelope.at, **structs.asdict(row.event)
        )
        for row in customer.observations()
        if row.envelope.id in forked
    }


def alert_lines(say: Phrases, customer: Customer, today: date) -> list[Line]:
    """What holds the customer's coaching until an operator has dealt with it."""
    alerts = {
        "flag": flag_texts(say, customer.open_flags(today)),
        "concern": concern_texts(say, customer, today),
        "conflict": conflict_texts(say, customer),
    }
    return [Line(say(f"about.{name}"), text) for name, texts in alerts.items() for text in texts]


def terms_lines(say: Phrases, customer: Customer, today: date) -> list[Line]:
    authority = customer.authority
    profile, program = authority.profile, authority.program_for(today)
    consents = [say(f"purpose.{each}") for each in authority.consents]
    lines = {
        "name": f"{profile.name} ({profile.key})",
        "body": say("about.body_value", **structs.asdict(profile)),
        "program": say("about.program_value", first=program.starts_on, last=program.ends_on),
        "today": program_day_text(say, customer, today),
        "extension": say.format(program.extended_through, "date"),
        "goal": goal_text(say, program.goal),
        "targets": targets_text(say, customer.timeline.average_on(customer.plan_day(today))),
        "review_weekday": say(f"weekday.{authority.review_weekday(today)}"),
        "schedule": schedule_text(say, authority.schedule),
        "consents": ", ".join(consents) or say.format(None),
        "telegram": destination_text(say, authority.destination),
        "check_in": say(f"daily_flow.{authority.daily_flow}"),
        "trainer": authority.trainer.name if authority.trainer else say.format(None),
    }
    return [Line(say(f"about.{name}"), value) for name, value in lines.items()]
