"""What a customer reads after saving: the facts as stored, and a few things to do, by rule."""

from collections.abc import Iterator
from datetime import date
from typing import Final

from msgspec import structs

from pipelines.candidates.gates import ADHERENCE_BP, Gate, checks_named
from pipelines.history.customer import Customer
from pipelines.records.authority import DAILY_FLOWS
from pipelines.records.candidate import Candidate
from pipelines.records.observations import Flow
from pipelines.records.targets import Macros
from pipelines.records.units import BP_PER_WHOLE, Load
from workbench.checkin.answers import Values
from workbench.checkin.flows import feels_poorly, slept_badly
from workbench.checkin.in_words import digestion_in_words
from workbench.checkin.saving import saved_record
from workbench.models.selector.choosing import Slotted
from workbench.review.followed_plan import followed_on
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import excerpt, spaced
from workbench.wording.weeks import only_weighs_in

MAX_BULLETS: Final = 3
LITTLE_WATER_ML: Final = 1_000
_INTAKE: Final = ("energy_kcal", "carbs_g", "protein_g", "fat_g")
_ASKED_IN_SHORT: Final = ("weight_g", *_INTAKE)
_MEASURED: Final = (*_ASKED_IN_SHORT, "sleep_min", "sleep_quality", "condition")


def confirmation_text(
    customer: Customer, candidate: Candidate, flow: Flow, day: date, values: Values
) -> Slotted:
    """For the check-in of `day`. `candidate` is today's, so an earlier day gets nothing to do."""
    say = Phrases(customer.authority.profile.language)
    facts, form = _facts(say, values), "confirmation.facts"
    if flow == "short":  # what was never asked is not missing
        form, names = _short_form(candidate, values)
        facts = {name: facts[name] for name in names}
    listed = say(form, **{name: fact or say("told.missing") for name, fact in facts.items()})
    if day != candidate.as_of:
        title = say("confirmation.title_earlier", day=day)
        is_today_done = any(saved_record(customer, each, candidate.as_of) for each in DAILY_FLOWS)
        closing = say("confirmation.earlier_alone" if is_today_done else "confirmation.earlier")
        return Slotted(spaced(title, listed, closing))
    bullets = list(_to_do(say, customer, candidate, values))[:MAX_BULLETS]
    is_whole = all(facts.values())
    acknowledgement = say("confirmation.whole" if is_whole else "confirmation.partial")
    opening = spaced(say("confirmation.title"), listed, acknowledgement)
    to_do = "\n".join(f"- {bullet}" for bullet in bullets)
    # By its place and not by a search, since the customer may have typed the same words above it.
    slot = slice(len(opening) - len(acknowledgement), len(opening))
    return Slotted(
        spaced(opening, say("confirmation.to_do"), to_do),
        slot if is_whole and say.language == "ko" else None,
    )


def _short_form(candidate: Candidate, values: Values) -> tuple[str, tuple[str, ...]]:
    """The phrase and its facts. An absent intake is one line, or none if they never log food."""
    if any(name in values for name in _INTAKE):
        return "confirmation.short_facts", _ASKED_IN_SHORT
    if only_weighs_in(candidate):
        return "confirmation.weight_alone", ("weight_g",)
    return "confirmation.no_intake", ("weight_g", "energy_kcal")


def _facts(say: Phrases, values: Values) -> dict[str, str]:
    """Each answer in words, or empty where it is missing."""
    facts = {name: say(f"told.{name}", **values) if name in values else "" for name in _MEASURED}
    training = str(values.get("training", ""))
    if training in ("rest", "by_trainer"):
        training = say(f"told.{training}")
    return facts | {
        "training": excerpt(training),
        "digestion": excerpt(digestion_in_words(say, values)),
    }


def _to_do(say: Phrases, customer: Customer, candidate: Candidate, values: Values) -> Iterator[str]:
    """The most important first. Under a safety gate there is one line, and no target."""
    failed = checks_named(candidate.reasons)
    if holds := [check.reason for check in failed if check.gate <= Gate.SAFETY]:
        # A quick rate is mostly water. The operator sees it, and may well have nothing to say.
        is_the_rate_alone = holds == ["rapid_change"] and not _undereats(candidate)
        yield say("to_do.keep_steady" if is_the_rate_alone else "to_do.wait_for_coach")
        return
    load = candidate.situation.loads[0] if candidate.situation else "medium"
    target = _target(customer, candidate.as_of, load)
    yield say("to_do.target", **structs.asdict(target)) if target else say("to_do.log")
    if target and (feels_poorly(values) or slept_badly(values)):
        yield say("to_do.recover" if load == "low" else "to_do.go_easy")
    elif target and customer.authority.schedule:
        yield say(f"to_do.{load}")
    elif slept_badly(values):
        yield say("to_do.sleep")
    water_ml = values.get("water_ml")
    if "weight_g" not in values:
        yield say("to_do.weigh")
    elif isinstance(water_ml, int) and water_ml < LITTLE_WATER_ML:
        yield say("to_do.water")


def _undereats(candidate: Candidate) -> bool:
    ratio_bp = candidate.snapshot.intake_ratio_bp if candidate.snapshot else None
    return ratio_bp is not None and ratio_bp < BP_PER_WHOLE - ADHERENCE_BP


def _target(customer: Customer, day: date, load: Load) -> Macros | None:
    """The day's targets by the plan that they were given, even if another is active by now."""
    tracked, program = followed_on(customer, day), customer.authority.program_for(day)
    if tracked is None or not program.covers(day) or tracked.content.pins.authority < program.seq:
        return None
    revision = tracked.content
    if customer.authority.program_for(revision.candidate.as_of) is not program:
        return None  # a renewal has its own targets, which they have yet to be told
    if revision.targets is None:
        return revision.pins.replaces  # what a roll-back went back to
    planned = (each for each in revision.targets.days if (each.day, each.load) == (day, load))
    standing = next(each for each in revision.targets.standing if each.load == load)
    return next(planned, standing)
