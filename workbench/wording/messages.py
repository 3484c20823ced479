"""The customer's message. Code renders every target, date and D+; a person may word the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

from msgspec import structs

from pipelines.records.authority import Profile
from pipelines.records.candidate import Candidate, Situation, Snapshot
from pipelines.records.targets import Macros, Targets
from pipelines.records.units import LOADS, WEEKDAYS, weekday_of
from workbench.prose.grounding import shown_change_g
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import as_the_week_reads, means_to_tell, reason_in_words

MAX_ACTIONS: Final = 3
SAME_WEIGHT_G: Final = 100
FIRST_FORTNIGHT: Final = 14

# In the order in which a coach would bring them up.
_ACTIONS: Final[tuple[str, ...]] = (
    "very_low_intake",
    "low_adherence",
    "partial_days",
    "low_protein",
    "poor_sleep",
    "poor_condition",
    "digestive_trouble",
    "weight_outlier",
)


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


def goal_direction(situation: Situation | None) -> Literal["loss", "gain", "steady", "none"]:
    if situation is None or situation.goal_low_bp is None or situation.goal_high_bp is None:
        return "none"
    twice_midpoint = situation.goal_low_bp + situation.goal_high_bp
    return "loss" if twice_midpoint < 0 else "gain" if twice_midpoint > 0 else "steady"


def plan_message(
    story: PlanStory, wording: str | None, actions: tuple[str, ...], meals: Sequence[list[str]]
) -> str:
    say, program_day = story.say, story.program_day
    title = (
        say("message.title", day=program_day) if program_day >= 1 else say("message.title_start")
    )
    to_do = [f"- {action}" for action in actions or suggested_actions(story)]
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


def action_codes(candidate: Candidate, noticed: set[str], *, is_change: bool) -> list[str]:
    """What the customer should do this week, given the reasons and warnings that were noticed."""
    if "too_few_nutrition_days" in candidate.reasons:
        noticed = noticed - {"low_adherence", "low_protein"}  # a day or two shows no habit
    codes = [code for code in _ACTIONS if code in noticed][: MAX_ACTIONS - 1]
    snapshot = candidate.snapshot
    if snapshot is None or ((candidate.program_day or 0) <= 1 and is_unweighed(candidate)):
        codes += ["start_weighing", "start_logging"]
    else:
        if is_change:
            codes.append("follow_change")
        if snapshot.nutrition_days < 6 and "partial_days" not in codes:
            codes.append("log_more" if snapshot.nutrition_days else "start_logging")
        codes.append("weigh_more" if snapshot.current_weigh_ins < 6 else "keep_weighing")
    return codes[:MAX_ACTIONS]


def target_paragraphs(say: Phrases, targets: Macros) -> list[list[str]]:
    """The average day, then each kind of day with its weekdays, unless all the days are alike."""
    numbers = structs.asdict(targets.average)
    if not isinstance(targets, Targets) or len({day.carbs_g for day in targets.days}) == 1:
        return [[say("message.daily", **numbers), say("message.macros", **numbers)]]
    standing = {each.load: each for each in targets.standing}
    lines = []
    for load in LOADS:
        weekdays = {weekday_of(day.day) for day in targets.days if day.load == load}
        names = [say(f"weekday.{each}") for each in WEEKDAYS if each in weekdays]
        if names:
            joined = say("message.weekday_separator").join(names)
            lines.append(
                say("message.kind_of_day", weekdays=joined, **structs.asdict(standing[load]))
            )
    return [
        [say("message.average", **numbers), say("message.macros", **numbers)],
        [say("message.by_day"), *lines],
    ]


def week_direction(snapshot: Snapshot) -> Literal["same", "down", "up"] | None:
    if snapshot.current_mean_g is None or snapshot.prior_mean_g is None:
        return None
    change_g = shown_change_g(snapshot.current_mean_g, snapshot.prior_mean_g)
    return "same" if abs(change_g) <= SAME_WEIGHT_G else "down" if change_g < 0 else "up"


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
    """One reason is enough for a customer. Changed macros say more than a kept energy does."""
    say, direction = story.say, goal_direction(story.candidate.situation)
    for reason in sorted(
        _reasons_to_give(story), key=lambda each: each in ("on_track", "trend_unconfirmed")
    ):
        if reason == "cooldown" and (story.is_change or story.program_day <= 1):
            continue  # the change or the start that began it is the one being told
        if reason == "cooldown" and story.program_day <= FIRST_FORTNIGHT:
            reason = "just_started"
        reason = as_the_week_reads(story.candidate, reason)
        if words := reason_in_words(say, "because", reason, direction, story.candidate):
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


def is_unweighed(candidate: Candidate) -> bool:
    """With no weigh-in last week, the estimate has only run on by itself."""
    return candidate.snapshot is None or candidate.snapshot.current_weigh_ins == 0


def rate_is_in_band(candidate: Candidate) -> bool:
    rate = candidate.snapshot.rate_bp if candidate.snapshot else None
    low = candidate.situation.goal_low_bp if candidate.situation else None
    high = candidate.situation.goal_high_bp if candidate.situation else None
    return rate is not None and low is not None and high is not None and low <= rate <= high


def _what_applies(story: PlanStory) -> list[str]:
    say, before, after = story.say, story.changed_from, story.targets
    first_day = after.days[0].day
    if first_day > story.candidate.as_of:
        lines = [say("message.starts_on", day=first_day)]
    elif before is None or story.program_day == 1:
        lines = [say("message.goes_on" if story.is_renewal else "message.starts_today")]
    elif before.energy_kcal != after.energy_kcal:
        lines = [say("message.energy_changes", before=before.energy_kcal, after=after.energy_kcal)]
    else:
        lines = [say("message.energy_stays")] if story.is_change else [say("message.plan_stays")]
    if before and story.program_day > 1:
        if before.protein_g != after.protein_g:
            lines.append(
                say("message.protein_changes", before=before.protein_g, after=after.protein_g)
            )
        if before.fat_g != after.fat_g and before.energy_kcal == after.energy_kcal:
            lines.append(say("message.fat_changes", before=before.fat_g, after=after.fat_g))
    if story.until:
        lines.append(say("message.until", day=story.until))
    return lines


def paragraphs(*parts: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts)
