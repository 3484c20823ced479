"""What blocks a model's recommendation, what only warns, and when its rewrite is not taken."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Final

from msgspec import structs

from pipelines.candidates.chosen import solve_plan
from pipelines.records.adaptive import Choices
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.opinions import Recommendation
from pipelines.records.targets import Macros, energy_of
from workbench.case import Case
from workbench.models import text_checks
from workbench.models.second_opinion.reply import DRAFT_CHARACTERS, Reply
from workbench.models.second_opinion.request import UNIT_OF, Request, true_numbers, verified_facts
from workbench.prose.grounding import TARGET_FIELDS
from workbench.prose.quantities import read_quantities

_FEW_SAMPLES: Final = {"too_few_weights", "too_few_nutrition_days"}
_POOR_RECOVERY: Final = {"poor_sleep", "poor_condition", "digestive_trouble", "settling"}
# The warnings that an operator's numbers would get, as they are put of a model's.
PAST_POLICY: Final = {
    "step_past_policy": "opinion_large_change",
    "change_in_cooldown": "opinion_in_cooldown",
    "deficit_past_policy": "opinion_deep_deficit",
    "protein_past_policy": "opinion_unusual_protein",
    "fat_past_policy": "opinion_low_fat",
}


def hard_blocks(case: Case, request: Request, reply: Reply) -> list[Finding]:
    """All that keeps the recommendation from being adopted, or its words from being shown."""
    advice = reply.recommendation()
    found = [*_identity_faults(request, reply), *_arithmetic_faults(request, reply)]
    if advice.decision == "safety_hold" and advice.targets != case.active:
        found.append(finding("opinion_adjusts_under_hold"))
    if not found and advice.decision in ("maintain", "adjust"):
        found += _broken_bounds(case, advice.targets)
    if not advice.rationale.strip():
        found.append(finding("opinion_no_rationale"))
    facts = verified_facts(case, advice.targets, advice.evidence)
    for fault in (
        *draft_faults(advice.draft, case, advice),
        *_content_faults(advice.rationale, case, advice),
        *text_checks.ungrounded(_without_ids(advice), facts),
    ):
        if fault not in found:
            found.append(fault)
    return found


def soft_warnings(case: Case, advice: Recommendation) -> Iterator[Finding]:
    """For a recommendation that nothing blocks."""
    candidate = case.candidate
    noticed = {*candidate.reasons, *candidate.warnings}
    if advice.confidence == "low":
        yield finding("opinion_low_confidence")
    if noticed & _FEW_SAMPLES:
        yield finding("opinion_few_samples")
    if advice.decision == "adjust":
        _, past_policy = solve_plan(candidate, choices_for(advice.targets))
        yield from (finding(PAST_POLICY[each]) for each in past_policy if each in PAST_POLICY)
        if "low_adherence" in noticed:
            yield finding("opinion_despite_adherence")
        if noticed & _POOR_RECOVERY:
            yield finding("opinion_despite_recovery")
    if _direction(case, advice.targets) != _direction(case, candidate.targets):
        yield finding("opinion_other_direction")


def draft_faults(text: str, case: Case, advice: Recommendation) -> Iterator[Finding]:
    """For the words that a customer would read: the Coach's, and the rewrite of them."""
    yield from text_checks.form_faults(
        text, case.customer.authority.profile.language, DRAFT_CHARACTERS
    )
    yield from _content_faults(text, case, advice)
    yield from _number_faults(text, case, advice)
    yield from text_checks.contradictions(text, case.active, advice.targets)
    yield from _misattributions(text, case, advice.targets)


def polish_faults(text: str, case: Case, advice: Recommendation) -> list[Finding]:
    """Why the rewrite is not taken, in which case the first wording stands."""
    if found := list(draft_faults(text, case, advice)):
        return found
    lost = _targets_stated(advice.draft, advice.targets) - _targets_stated(text, advice.targets)
    # To leave a target out is only shorter. To put another number in its place is to change it.
    is_replaced = any(each.unit in lost for each in read_quantities(text))
    brought = _other_amounts(text, advice.targets) - _other_amounts(advice.draft, advice.targets)
    return [finding("prose_other_target")] if is_replaced or brought else []


def choices_for(targets: Macros, kept: Choices | None = None) -> Choices:
    """The model's numbers as an operator would type them."""
    return structs.replace(
        kept or Choices(),
        energy_kcal=targets.energy_kcal,
        protein_g=targets.protein_g,
        fat_g=targets.fat_g,
    )


def _number_faults(text: str, case: Case, advice: Recommendation) -> Iterator[Finding]:
    facts = verified_facts(case, advice.targets, advice.evidence)
    if invented := list(text_checks.ungrounded(text, facts)):
        yield from invented
    elif (known := true_numbers(case, advice.targets)) and (misstated := known.misstated_in(text)):
        yield finding(
            "prose_misstated", numbers=text_checks.quoted([each.text for each in misstated])
        )


def _content_faults(text: str, case: Case, advice: Recommendation) -> Iterator[Finding]:
    """A hold has to name what worries it, and none of its words can reach the customer."""
    is_a_hold = advice.decision == "safety_hold"
    return text_checks.content_faults(
        text, text_checks.names_of(case.customer), may_mention=is_a_hold
    )


def _identity_faults(request: Request, reply: Reply) -> Iterator[Finding]:
    if reply.customer_key != request.customer_key:
        yield finding("opinion_wrong_customer")
    if reply.revision_digest != request.revision_digest:
        yield finding("opinion_wrong_revision")
    if set(reply.evidence_ids) - set(request.evidence_ids):
        yield finding("opinion_unknown_evidence")
    if set(reply.focus_ids) - set(request.focus_ids):
        yield finding("opinion_unknown_focus")


def _arithmetic_faults(request: Request, reply: Reply) -> Iterator[Finding]:
    targets = {name: reply.target(name) for name in UNIT_OF}
    if any(each.value < 0 for each in targets.values()):
        yield finding("opinion_negative_target")
    if any(each.unit != UNIT_OF[name] for name, each in targets.items()):
        yield finding("opinion_wrong_unit")
    energy, protein, carbs, fat = (each.value for each in targets.values())
    if energy != energy_of(protein, carbs, fat):
        yield finding("opinion_macros_do_not_add_up")
    changes = [each.value - request.current_targets[name].value for name, each in targets.items()]
    if changes != [each.delta for each in targets.values()]:
        yield finding("opinion_deltas_do_not_add_up")
    if reply.decision != "safety_hold" and any(changes) != (reply.decision == "adjust"):
        yield finding("opinion_decision_disagrees")


def _broken_bounds(case: Case, targets: Macros) -> list[Finding]:
    try:
        solve_plan(case.candidate, choices_for(targets))
    except Refusal as refusal:
        return list(refusal.details)
    return []


def _misattributions(text: str, case: Case, targets: Macros) -> Iterator[Finding]:
    """A principle's source said nothing of this customer, so it may not vouch for their numbers."""
    sources = [each.source.casefold() for each in case.practice.principles]
    for sentence in text.casefold().replace("\n", ". ").split(". "):
        if any(source in sentence for source in sources) and _targets_stated(sentence, targets):
            yield finding("prose_attributed")
            return


def _targets_stated(text: str, targets: Macros) -> set[str]:
    return {
        each.unit or "kcal" for each in read_quantities(text) if text_checks.states(each, targets)
    }


def _other_amounts(text: str, targets: Macros) -> set[Decimal]:
    """Of energy or a macro."""
    of_food = (each for each in read_quantities(text) if each.unit in TARGET_FIELDS)
    return {each.amount for each in of_food if not text_checks.states(each, targets)}


def _without_ids(advice: Recommendation) -> str:
    """The rationale may cite a principle whose id holds a digit."""
    text = advice.rationale
    for identity in sorted(advice.evidence, key=len, reverse=True):
        text = text.replace(identity, "_") if identity[:1].isalpha() else text
    return text


def _direction(case: Case, targets: Macros | None) -> int:
    change = targets.energy_kcal - case.active.energy_kcal if targets and case.active else 0
    return (change > 0) - (change < 0)
