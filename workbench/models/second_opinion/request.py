"""What the model is told: verified facts, and no name, candidate or menu of actions."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Final, NamedTuple

import msgspec

from pipelines.records.event import Value
from pipelines.records.observations import Observed
from pipelines.records.practice import Principle
from pipelines.records.targets import Macros
from pipelines.records.units import Language
from workbench.case import Case
from workbench.models.second_opinion.claims import TrueNumbers
from workbench.models.text_checks import names_of
from workbench.prose.grounding import TARGET_FIELDS, Facts, shown_change_g
from workbench.prose.identities import anonymous
from workbench.prose.quantities import read_quantities

SCHEMA_VERSION: Final = "nutrition-coach-request-v2"
# The steps of the daily check-in.
FOCUS_IDS: Final = (
    "weight", "calories", "macros", "meals", "water", "sleep", "sleep_quality", "digestion",
    "condition", "appetite_stress", "training", "note",
)  # fmt: skip
# The bot's own notice promises that nothing which the customer writes goes to a model.
NOTICES_WITHOUT_WORDS: Final = ("chat-v1",)

_CHANGES: Final = 4
_NOTES: Final = 7
_NOTE_CHARACTERS: Final = 300
_NOTE_DAYS: Final = timedelta(days=14)


class _Source(NamedTuple):
    field: str | None  # of the snapshot or the situation; None if `figures_of` works it out
    per_unit: int  # how many stored units make one that is sent
    unit: str


# By evidence id.
_FACTS: Final = {
    "mean_weight": _Source("current_mean_g", 1_000, "kg"),
    "prior_mean_weight": _Source("prior_mean_g", 1_000, "kg"),
    "trend_weight": _Source("trend_weight_g", 1_000, "kg"),
    "trend_rate": _Source("rate_bp", 100, "% a week"),
    "mean_intake": _Source("intake_mean_kcal", 1, "kcal"),
    "intake_to_target": _Source("intake_ratio_bp", 100, "%"),
    "expenditure": _Source("expenditure_kcal", 1, "kcal"),
    "mean_protein": _Source("protein_mean_g", 1, "g"),
    "protein_to_target": _Source("protein_ratio_bp", 100, "%"),
    "mean_sleep": _Source("sleep_mean_min", 60, "hours"),
    "mean_condition": _Source("condition_mean_tenths", 10, "out of 5"),
    "weight_change": _Source(None, 1_000, "kg"),
    "steady_intake_offset": _Source(None, 100, "% above target, week after week"),
}
_SAMPLES: Final = {
    "weigh_ins": _Source("current_weigh_ins", 1, "of 7 days"),
    "prior_weigh_ins": _Source("prior_weigh_ins", 1, "of 7 days"),
    "food_logs": _Source("nutrition_days", 1, "of 7 days"),
}
_GOAL: Final = {
    "goal_rate_low": _Source("goal_low_bp", 100, "% a week"),
    "goal_rate_high": _Source("goal_high_bp", 100, "% a week"),
    "goal_weight": _Source("goal_weight_g", 1_000, "kg"),
}


class Amount(Value):
    value: int
    unit: str


class Fact(Value):
    id: str
    value: int | float
    unit: str


class PastTargets(Value):
    since: date
    energy_kcal: int


class CustomerNote(Value):
    day: date
    text: str


class Request(Value):
    schema_version: str = SCHEMA_VERSION
    customer_key: str  # their random id, and not the key that the practice knows them by
    revision_digest: str
    customer_language: Language
    rationale_language: Language
    as_of: date
    program_day: int | None
    current_targets: dict[str, Amount]
    facts: list[Fact]
    sample_quality: list[Fact]
    target_history: list[PastTargets]
    principles: tuple[Principle, ...]
    evidence_ids: list[str]
    focus_ids: tuple[str, ...] = FOCUS_IDS
    untrusted_customer_notes: list[CustomerNote]


FACT_IDS: Final = (*_FACTS, *_GOAL, *_SAMPLES)
UNIT_OF: Final = {"energy": "kcal", "protein": "g", "carbs": "g", "fat": "g"}
FIELD_OF: Final = dict(zip(UNIT_OF, TARGET_FIELDS.values(), strict=True))


def request_for(case: Case, revision_id: str, current: Macros, language: Language) -> Request:
    candidate, principles = case.candidate, case.practice.principles
    figures = figures_of(case)
    facts, samples = _read(figures, _FACTS | _GOAL), _read(figures, _SAMPLES)
    return Request(
        customer_key=case.customer.ledgers.id,
        revision_digest=revision_id.partition("-")[2],
        customer_language=case.customer.authority.profile.language,
        rationale_language=language,
        as_of=candidate.as_of,
        program_day=candidate.program_day,
        current_targets={
            name: Amount(value=getattr(current, FIELD_OF[name]), unit=unit)
            for name, unit in UNIT_OF.items()
        },
        facts=facts,
        sample_quality=samples,
        target_history=_history(case),
        principles=principles,
        evidence_ids=[*(each.id for each in facts + samples), *(each.id for each in principles)],
        untrusted_customer_notes=_notes(case),
    )


def verified_facts(case: Case, targets: Macros, evidence: tuple[str, ...]) -> Facts:
    """The numbers that a model may state beside these targets. No note's number is among them."""
    facts = Facts(case.candidate, targets.average, case.active, until=None)
    for past in _history(case):
        facts.allow(read_quantities(f"{past.since}: {past.energy_kcal} kcal"))
    for principle in case.practice.principles:
        if principle.id in evidence:
            stated = read_quantities(principle.text)
            facts.allow(each for each in stated if not facts.reads_as_a_target(each))
    return facts


def true_numbers(case: Case, targets: Macros) -> TrueNumbers | None:
    if case.active is None or case.candidate.snapshot is None:
        return None
    earlier_kcal = [each.energy_kcal for each in _history(case)]
    return TrueNumbers(targets, case.active, earlier_kcal, case.candidate.snapshot)


def figures_of(case: Case) -> dict[str, int]:
    """The facts that are known, by evidence id, in the units in which they are stored."""
    snapshot, situation = case.candidate.snapshot, case.candidate.situation
    figures = {
        name: stored
        for record, table in ((snapshot, _FACTS | _SAMPLES), (situation, _GOAL))
        for name, source in table.items()
        if source.field and (stored := getattr(record, source.field, None)) is not None
    }
    if snapshot and snapshot.current_mean_g and snapshot.prior_mean_g:
        figures["weight_change"] = shown_change_g(snapshot.current_mean_g, snapshot.prior_mean_g)
    if snapshot and snapshot.offset_bp:
        figures["steady_intake_offset"] = snapshot.offset_bp
    return figures


def _read(figures: dict[str, int], table: dict[str, _Source]) -> list[Fact]:
    return [
        Fact(id=name, value=_as_people_read_it(figures[name], source.per_unit), unit=source.unit)
        for name, source in table.items()
        if name in figures
    ]


def _as_people_read_it(stored: int, per: int) -> int | float:
    return stored if per == 1 else float(round(Decimal(stored) / per, 2 if per == 100 else 1))


def _history(case: Case) -> list[PastTargets]:
    """The last few changes of energy."""
    changes: list[PastTargets] = []
    for span in case.customer.timeline.spans:
        energy_kcal = span.average.energy_kcal
        is_a_change = not changes or changes[-1].energy_kcal != energy_kcal
        if is_a_change and span.first_day <= case.today:
            changes.append(PastTargets(since=span.first_day, energy_kcal=energy_kcal))
    return changes[-_CHANGES:]


def _notes(case: Case) -> list[CustomerNote]:
    """The last question of recent check-ins, as corrected. Other messages reach no model."""
    customer = case.customer
    consent = customer.authority.consents.get("model")
    if consent is None or consent.notice in NOTICES_WITHOUT_WORDS:
        return []
    records = (msgspec.json.decode(each, type=Observed) for each in customer.diary.records)
    notes = [
        CustomerNote(day=each.day, text=anonymous(note, names_of(customer))[:_NOTE_CHARACTERS])
        for each in records
        if each.flow != "trainer" and each.day > case.today - _NOTE_DAYS
        if (note := each.notes.get("note"))
    ]
    return sorted(notes, key=lambda each: each.day)[-_NOTES:]
