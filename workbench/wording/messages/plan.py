"""A plan's message. Code renders every target, date and D+; a person may word the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.records.authority import Profile
from pipelines.records.candidate import Candidate, Snapshot
from pipelines.records.targets import Macros, Targets
from workbench.prose.grounding import shown_change_g
from workbench.wording.messages.advice import action_codes, reason_in_words
from workbench.wording.messages.layout import bullets, paragraphs, target_paragraphs
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import (
    as_the_week_reads,
    means_to_tell,
    most_telling_first,
    week_direction,
)

_FIRST_FORTNIGHT: Final = 14


@dataclass(frozen=True)
class PlanStory:
    """All that a plan's message is made from."""

    profile: Profile
    candidate: Candidate
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    targets: Targets
    changed_from: Macros | None
    until: date | None
    is_renewal: bool = False  # it opens a programme that follows straight on from another

    @property
    def say(self) -> Phrases:
        return Phrases(self.profile.language)

    @property
    def program_day(self) -> int:
        return self.candidate.program_day or 0

    @property
    def is_change(self) -> bool:
        return self.changed_from not in (None, self.targets.average)


def plan_message(
    story: PlanStory, wording: str | None, actions: tuple[str, ...], meals: Sequence[list[str]]
) -> str:
    say, program_day = story.say, story.program_day
    title = (
        say("message.title", day=program_day) if program_day >= 1 else say("message.title_start")
    )
    to_do = bullets(actions or suggested_actions(story))
    return paragraphs(
        [title],
        [wording or explanation(story), *_what_applies(story)],
        *target_paragraphs(say, story.targets),
        *meals,
        [say("message.to_do"), *to_do],
    )


def rollback_message(profile: Profile, active: Macros, was_told: bool, wording: str | None) -> str:
    say = Phrases(profile.language)
    opening = say("message.rollback" if was_told else "message.rollback_untold", name=profile.name)
    return paragraphs(
        [say("message.title_rollback")], [wording or opening], *target_paragraphs(say, active)
    )


def explanation(story: PlanStory) -> str:
    """How the week went and why the plan is what it is: the part that a person may reword."""
    say, name = story.say, story.profile.name
    snapshot = story.candidate.snapshot
    if snapshot and story.program_day > 1:
        opening = _the_week(say, name, snapshot)
    else:
        opening = say("message.hello_again" if story.is_renewal else "message.hello", name=name)
    return "\n".join([opening, *reasons_in_words(story)])


def suggested_actions(story: PlanStory) -> list[str]:
    noticed = {*story.reasons, *story.warnings}
    codes = action_codes(story.candidate, noticed, is_change=story.is_change)
    return [story.say(f"action.{code}", protein_g=story.targets.protein_g) for code in codes]


def _the_week(say: Phrases, name: str, snapshot: Snapshot) -> str:
    mean_g, prior_g = means_to_tell(snapshot)
    if mean_g is None:
        return say("message.hello", name=name)
    if prior_g is None:
        return say("message.week_alone", name=name, mean_g=mean_g)
    change_g = shown_change_g(mean_g, prior_g)
    way = week_direction(snapshot)
    return say(f"message.week_{way}", name=name, mean_g=mean_g, change_g=abs(change_g))


def reasons_in_words(story: PlanStory) -> list[str]:
    """The first reason that has words for a customer: one is enough for them."""
    for reason in most_telling_first(_reasons_to_give(story)):
        if reason == "cooldown" and (story.is_change or story.program_day <= 1):
            continue  # the change or the start that began it is the one being told
        if reason == "cooldown" and story.program_day <= _FIRST_FORTNIGHT:
            reason = "just_started"
        reason = as_the_week_reads(story.candidate, reason)
        if words := reason_in_words(story.say, "because", reason, story.candidate):
            return [words, *_on_offset(story)]
    return []


def _on_offset(story: PlanStory) -> list[str]:
    """They must know that a new target counts on their habit, or keeping to it would overshoot."""
    total, computed = story.candidate.energy_sum, story.candidate.targets
    is_as_computed = computed is not None and computed.energy_kcal == story.targets.energy_kcal
    if not (total and total.offset_kcal and story.is_change and is_as_computed):
        return []
    return [story.say("offset.over" if total.offset_kcal < 0 else "offset.under")]


def _reasons_to_give(story: PlanStory) -> tuple[str, ...]:
    """A smaller or larger step the same way is still taken for the pipeline's reason."""
    computed, before = story.candidate.targets, story.changed_from
    if story.reasons == ("operator_plan",):
        return _occasion(story)
    if story.reasons != ("operator_edit",) or not (computed and before):
        return story.reasons
    changes = [each.energy_kcal - before.energy_kcal for each in (computed, story.targets)]
    return story.candidate.reasons if changes[0] * changes[1] > 0 else story.reasons


def _occasion(story: PlanStory) -> tuple[str, ...]:
    """An operator's reason is for the record, but two of them show in the plan itself."""
    if "goal_reached" in story.warnings:
        return ("goal_reached",)
    is_raise = story.changed_from and story.targets.energy_kcal > story.changed_from.energy_kcal
    return ("break",) if is_raise and story.until else ()


def _what_applies(story: PlanStory) -> list[str]:
    until = [story.say("message.until", day=story.until)] if story.until else []
    return [_on_energy(story), *_on_macros(story), *until]


def _on_energy(story: PlanStory) -> str:
    say, before, after = story.say, story.changed_from, story.targets
    first_day = after.days[0].day
    if first_day > story.candidate.as_of:
        return say("message.starts_on", day=first_day)
    if before is None or story.program_day == 1:
        return say("message.goes_on" if story.is_renewal else "message.starts_today")
    if before.energy_kcal != after.energy_kcal:
        return say("message.energy_changes", before=before.energy_kcal, after=after.energy_kcal)
    return say("message.energy_stays" if story.is_change else "message.plan_stays")


def _on_macros(story: PlanStory) -> list[str]:
    say, before, after = story.say, story.changed_from, story.targets
    if before is None or story.program_day <= 1:
        return []
    lines = []
    if before.protein_g != after.protein_g:
        lines.append(say("message.protein_changes", before=before.protein_g, after=after.protein_g))
    if before.fat_g != after.fat_g and before.energy_kcal == after.energy_kcal:
        lines.append(say("message.fat_changes", before=before.fat_g, after=after.fat_g))
    return lines
