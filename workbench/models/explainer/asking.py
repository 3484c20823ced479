"""The explainer: a few sentences about a plan. It is told no number, and may write none."""

from collections.abc import Iterator
from typing import Final

import msgspec

from pipelines.records.adaptive import Revision
from pipelines.records.event import Value
from pipelines.records.findings import Finding, finding
from pipelines.records.opinions import ModelWords, Objection
from workbench.case import Case
from workbench.models import text_checks
from workbench.models.consent import ask_about
from workbench.models.explainer.food_words import foods_outside, planned_foods
from workbench.models.transport.endpoints import Endpoint
from workbench.models.transport.question import Question
from workbench.prose.grounding import TARGET_FIELDS
from workbench.prose.quantities import legible, read_quantities
from workbench.wording.languages import name_for_a_model
from workbench.wording.messages.plan import PlanStory, reasons_in_words
from workbench.wording.plain_text import normalised
from workbench.wording.weeks import goal_direction, week_direction

MAX_CHARACTERS: Final = 600

_INSTRUCTIONS: Final = """\
You write the opening of a nutrition coach's weekly message. The plan has been decided already, and
its numbers are printed under your text. You neither calculate nor decide anything.

From the JSON that you are given, write two to four short, warm sentences in {language}: how the
week went, and why the plan is what it is.

- Plain text only: no heading, list, markup, link, name or greeting.
- No digit, and no amount in words, such as "half", "twice" or "두 공기".
- Name no food but those in `foods`.
- Nothing about medication, hormones, cutting water, a diagnosis or whether to see a doctor.
- Claim nothing that the JSON does not say.
"""


class _Brief(Value):
    goal: str
    is_first_plan: bool
    weight_against_the_week_before: str | None
    changes: dict[str, str]
    reasons: list[str]
    foods: list[str]


def explain(endpoint: Endpoint, case: Case, plan: Revision, story: PlanStory) -> ModelWords:
    """One call. Raises `ModelFailure` if no text comes; text that fails a check is not kept."""
    question = Question(
        instructions=_INSTRUCTIONS.format(language=name_for_a_model(story.profile.language)),
        content=msgspec.json.encode(_brief(plan, story)).decode(),
        max_tokens=500,
        max_bytes=4 * MAX_CHARACTERS,
    )
    text = normalised(ask_about(case.customer.ledgers, endpoint, question))
    objections = tuple(map(Objection.of, explanation_faults(text, case, plan)))
    kept = None if objections else text
    return ModelWords(role="explainer", model=endpoint.model, text=kept, objections=objections)


def explanation_faults(text: str, case: Case, plan: Revision) -> Iterator[Finding]:
    yield from text_checks.form_faults(
        text, case.customer.authority.profile.language, MAX_CHARACTERS
    )
    yield from text_checks.content_faults(text, text_checks.names_of(case.customer))
    numbers = [each.text for each in read_quantities(text)]
    if numbers := numbers or [each for each in legible(text) if each.isnumeric()]:
        yield finding("prose_number", numbers=text_checks.quoted(numbers))
    if foods := foods_outside(text, plan.meal_plan, case.practice.catalog):
        yield finding("prose_food", foods=text_checks.quoted(foods))
    if plan.targets:
        yield from text_checks.contradictions(text, plan.changed_from, plan.targets)


def _brief(plan: Revision, story: PlanStory) -> _Brief:
    before, snapshot = story.changed_from or story.targets, story.candidate.snapshot
    changes = {}
    for field in TARGET_FIELDS.values():
        change = getattr(story.targets, field) - getattr(before, field)
        way = "lower" if change < 0 else "higher" if change > 0 else "unchanged"
        changes[field.partition("_")[0]] = way
    return _Brief(
        goal=goal_direction(story.candidate.situation),
        is_first_plan=story.program_day <= 1,
        weight_against_the_week_before=week_direction(snapshot) if snapshot else None,
        changes=changes,
        reasons=reasons_in_words(story),
        foods=planned_foods(plan.meal_plan),
    )
