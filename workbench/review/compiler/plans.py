"""Makes a plan. Whoever chose the numbers or the words, they pass through here."""

from datetime import timedelta
from functools import partial
from operator import attrgetter

from msgspec import structs

from pipelines.candidates.chosen import solve_plan
from pipelines.candidates.situations import PLAN_DAYS
from pipelines.history.revisions import Tracked
from pipelines.records.adaptive import Choices, Revision
from pipelines.records.candidate import Decision
from pipelines.records.findings import Refusal
from pipelines.records.observations import out_of_range
from pipelines.records.opinions import ModelWords
from pipelines.records.targets import Targets
from workbench.case import Case
from workbench.prose.grounding import Facts
from workbench.review.blocking import overruled_reasons, require_numbers_allowed, waived_reasons
from workbench.review.compiler.meals import meal_plan_for, message_with_meals
from workbench.review.compiler.orders import Order, Verdict, blank_revision, worded
from workbench.review.week_judgment import closing_program
from workbench.wording.messages.plan import PlanStory, plan_message
from workbench.wording.plain_text import one_message


def computed_plan(case: Case, order: Order) -> Revision:
    """Today's candidate as it stands, in the order's wording if it has any."""
    candidate = case.candidate
    dropped = ("replaces_adopted_plan",) if _drops_an_opinion(order.parent) else ()
    verdict = Verdict(candidate.decision, candidate.reasons, (*dropped, *candidate.warnings))
    if candidate.targets is None:
        return blank_revision(case, "plan", order, verdict)
    return _plan(case, order, verdict, candidate.targets)


def chosen_plan(case: Case, order: Order) -> Revision:
    """A plan with the order's numbers: an operator's own, an edit or a reissue."""
    _require_days_in_range(case, order.choices)
    _require_amounts_in_range(order.choices)
    require_numbers_allowed(case, order.origin, order.choices.energy_kcal)
    targets, past_policy = solve_plan(case.candidate, order.choices)
    _require_reachable_end(case, order.choices, targets)
    # Whether these numbers hide a step of the baseline is in `past_policy`.
    noticed = [each for each in case.candidate.warnings if each != "hides_baseline_step"]
    overruled = overruled_reasons(case) if targets.average != case.active else []
    warnings = (*waived_reasons(case, order.origin), *overruled, *past_policy, *noticed)
    decision, reasons = _decision_and_reasons(case, order, targets)
    return _plan(case, order, Verdict(decision, reasons, warnings), targets)


def in_words(case: Case, plan: Revision, words: ModelWords) -> Revision:
    """The same plan with a model's explanation or, if it gave none, with a warning."""
    plan = structs.replace(plan, model_words=words)
    if words.text is None or plan.targets is None or plan.meal_plan is None:
        is_declined = [each.code for each in words.objections] == ["model_consent_missing"]
        warning = "explainer_no_consent" if is_declined else "explainer_failed"
        return structs.replace(plan, warnings=(*plan.warnings, warning))
    story = story_of(case, plan, plan.targets)
    write = partial(plan_message, story, words.text, plan.choices.actions)
    message, of_meals = message_with_meals(case, plan.meal_plan, plan.targets, write)
    others = (each for each in plan.warnings if each != "meals_shortened")
    return structs.replace(
        plan,
        message=one_message(message),
        reasons=("model_opinion",) if words.role == "second_opinion" else plan.reasons,
        warnings=tuple(dict.fromkeys([*others, *of_meals])),
    )


def is_same_plan(one: Revision, other: Revision) -> bool:
    """Whether words that were written about the one are as true of the other."""
    basis = attrgetter("candidate", "targets", "changed_from", "meal_plan", "pins.authority")
    return bool(basis(one) == basis(other))


def story_of(case: Case, revision: Revision, targets: Targets) -> PlanStory:
    situation, until = revision.candidate.situation, revision.choices.until
    if situation and targets.average == revision.pins.replaces:
        until = situation.temporary_until  # repeated targets end when they would have anyway
    return PlanStory(
        profile=case.customer.authority.profile,
        candidate=revision.candidate,
        reasons=revision.reasons,
        warnings=revision.warnings,
        targets=targets,
        changed_from=revision.changed_from,
        until=until,
        is_renewal=revision.candidate.program_day == 1 and closing_program(case) is not None,
    )


def _plan(case: Case, order: Order, verdict: Verdict, targets: Targets) -> Revision:
    # The message starts from what the customer believes, which a lost message leaves behind.
    changed_from = case.customer.believed(case.today)
    blank = structs.replace(
        blank_revision(case, "plan", order, verdict), targets=targets, changed_from=changed_from
    )
    story, choices = story_of(case, blank, targets), blank.choices
    facts = Facts(case.candidate, targets, changed_from, story.until)
    unverified = facts.unverified(choices.prose)
    meal_plan = meal_plan_for(case, targets, choices.foods, order.parent)
    write = partial(plan_message, story, choices.wording, choices.actions)
    message, warnings = message_with_meals(case, meal_plan, targets, write)
    served = structs.replace(blank, meal_plan=meal_plan, warnings=(*blank.warnings, *warnings))
    return worded(served, message, [each.text for each in unverified])


def _drops_an_opinion(parent: Tracked | None) -> bool:
    """Whether the parent was adopted from a model, or itself warned of dropping such a plan."""
    codes = (*parent.content.reasons, *parent.content.warnings) if parent else ()
    return "model_opinion" in codes or "replaces_adopted_plan" in codes


def _decision_and_reasons(
    case: Case, order: Order, targets: Targets
) -> tuple[Decision | None, tuple[str, ...]]:
    """Numbers keep the pipeline's reasons only while they are the pipeline's numbers."""
    candidate, active = case.candidate, case.active
    if order.reissues and targets.average == active:
        return order.reissues.content.decision, order.reissues.content.reasons
    computed = candidate.targets.average if candidate.targets else None
    if order.origin == "computed" and computed == targets.average:
        return candidate.decision, candidate.reasons
    reasons = ("operator_plan" if order.origin == "operator" else "operator_edit",)
    if active and targets.energy_kcal != active.energy_kcal:
        return "adjust_energy", reasons
    return ("maintain" if targets.average == active else "adjust_macros"), reasons


def _require_days_in_range(case: Case, choices: Choices) -> None:
    first, ends_on = case.plan_day, case.customer.authority.program_for(case.today).ends_on
    if choices.until and not first <= choices.until <= ends_on:
        raise Refusal("day_out_of_range", field="until", first=first, last=ends_on)
    last = first + timedelta(days=PLAN_DAYS - 1)
    if any(not first <= day <= last for day in choices.loads):
        raise Refusal("day_out_of_range", field="load", first=first, last=last)


def _require_amounts_in_range(choices: Choices) -> None:
    """A slip of the hand is refused here, before it can overflow the arithmetic."""
    if findings := out_of_range(structs.asdict(choices)):
        raise Refusal("plan_out_of_bounds").because(findings)


def _require_reachable_end(case: Case, choices: Choices, targets: Targets) -> None:
    """An unchanged plan ends with the targets that it repeats, whatever day it names."""
    if choices.until and targets.average == case.active:
        last_day = case.customer.timeline.last_day_of_targets(case.plan_day)
        if choices.until > last_day:
            raise Refusal("unchanged_plan_ends_sooner", day=last_day)
