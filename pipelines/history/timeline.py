"""Which targets applied on which day: the baseline's week or one overlay, never two."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise

from msgspec import Struct

from pipelines.history.authority import Authority, Program
from pipelines.history.revisions import Revisions, Tracked
from pipelines.records.adaptive import RevisionRolledBack
from pipelines.records.targets import Macros, Targets
from pipelines.records.units import ONE_DAY


@dataclass
class Overlay:
    """An activated plan's targets, which replace the baseline from its first day to its last."""

    plan: Tracked
    targets: Targets
    seq: int  # the row that activated it
    first_day: date
    planned_last_day: date
    repeats: "Overlay | None"  # an unchanged plan lasts only as long as what it repeats
    rolled_back_on: date | None = None
    rolled_back_seq: int | None = None

    @property
    def last_day(self) -> date:
        ends = [self.planned_last_day]
        if self.rolled_back_on:
            ends.append(self.rolled_back_on - ONE_DAY)
        if self.repeats:
            ends.append(self.repeats.last_day)
        return min(ends)

    @property
    def lineage(self) -> list["Overlay"]:
        """Itself, then what it repeats, back to the plan that set these targets."""
        return [self, *self.repeats.lineage] if self.repeats else [self]

    def was_rolled_back_by(self, day: date) -> bool:
        return any(each.rolled_back_on and each.rolled_back_on <= day for each in self.lineage)


class Span(Struct, frozen=True):
    """Consecutive days with the same average target."""

    first_day: date
    last_day: date
    average: Macros
    overlay: Overlay | None


@dataclass(frozen=True)
class Untold:
    """The customer has not heard of a change, or of its roll-back, and believes something else."""

    plan: Tracked
    believed: Macros | None


@dataclass(frozen=True)
class Timeline:
    programs: list[Program]
    overlays: list[Overlay]  # in the order of their activation

    def overlay_on(self, day: date) -> Overlay | None:
        for overlay in reversed(self.overlays):
            if overlay.first_day <= day <= overlay.last_day:
                return overlay
        return None

    def average_on(self, day: date) -> Macros | None:
        if overlay := self.overlay_on(day):
            return overlay.targets.average
        for program in self.programs:
            if program.covers(day):
                return program.baseline_on(day)
        return None

    def applies(self, plan: Tracked, day: date) -> bool:
        """Whether the plan is the day's overlay, or the one that it repeats."""
        overlay = self.overlay_on(day)
        return overlay is not None and any(each.plan is plan for each in overlay.lineage)

    def temporary_until(self, day: date) -> date | None:
        """The last day of the day's targets, if an operator has set them for a limited time."""
        overlay = self.overlay_on(day)
        if overlay and any(each.plan.content.choices.until for each in overlay.lineage):
            return overlay.planned_last_day if overlay.repeats is None else overlay.last_day
        return None

    def last_day_of_targets(self, day: date) -> date:
        """How long the day's targets last, if no plan replaces them."""
        if overlay := self.overlay_on(day):
            return overlay.last_day
        program = next(each for each in self.programs if each.covers(day))
        next_step = program.next_step_after(day)
        return next_step - ONE_DAY if next_step else program.ends_on

    @cached_property
    def spans(self) -> list[Span]:
        """Every stretch of days with one target, in order. Cached, so not for `build_timeline`."""
        edges = {day for program in self.programs for day in program.steps}
        edges |= {program.ends_on + ONE_DAY for program in self.programs}
        edges |= {overlay.first_day for overlay in self.overlays}
        edges |= {overlay.last_day + ONE_DAY for overlay in self.overlays}
        return [
            Span(first_day, next_edge - ONE_DAY, average, self.overlay_on(first_day))
            for first_day, next_edge in pairwise(sorted(edges))
            if (average := self.average_on(first_day))
        ]

    def energy_steps(self) -> dict[date, int]:
        """By how much the average target moved, on each day that it did, for whatever reason."""
        return {
            after.first_day: after.average.energy_kcal - before.average.energy_kcal
            for before, after in pairwise(self.spans)
            if before.last_day + ONE_DAY == after.first_day
            and after.average.energy_kcal != before.average.energy_kcal
        }

    def last_change_and_cut(self, day: date) -> tuple[date | None, date | None]:
        """The last start or change of targets up to the day, and the last that lowered energy.

        A change that was rolled back never happened, as far as the cooldown goes.
        """
        kept = [overlay for overlay in self.overlays if not overlay.was_rolled_back_by(day)]
        timeline = self if len(kept) == len(self.overlays) else Timeline(self.programs, kept)
        starts = {program.starts_on for program in self.programs}
        change = cut = before = None
        for span in timeline.spans:
            if span.first_day > day:
                break
            if span.first_day in starts:
                change = span.first_day
            elif before and span.average != before:
                change = span.first_day
                if span.average.energy_kcal < before.energy_kcal:
                    cut = span.first_day
            before = span.average
        return change, cut


def build_timeline(authority: Authority, revisions: Revisions) -> Timeline:
    """Replays activations and roll-backs in the order in which they were recorded."""
    timeline = Timeline(authority.programs, [])
    moves = [(plan.activated_seq, plan) for plan in revisions if plan.activated_seq]
    moves += [(plan.state_set.seq, plan) for plan in revisions if plan.state == "rolled_back"]
    for seq, plan in sorted(moves, key=lambda move: move[0]):
        if seq == plan.activated_seq:
            _activate(timeline, authority, plan, seq)
        else:
            _roll_back(timeline, plan, seq)
    return timeline


def _activate(timeline: Timeline, authority: Authority, plan: Tracked, seq: int) -> None:
    targets, first_day = plan.content.targets, plan.activates_on
    if targets is None or first_day is None:
        return
    program = authority.program_for(first_day)
    if program.seq > plan.content.pins.authority or not program.covers(first_day):
        return  # the programme that it was made for has been replaced
    last_day = min(program.ends_on, plan.content.choices.until or date.max)
    repeats = None
    if not plan.changes_targets:
        repeats = timeline.overlay_on(first_day)
        last_day = min(last_day, timeline.last_day_of_targets(first_day))
    timeline.overlays.append(Overlay(plan, targets, seq, first_day, last_day, repeats))


def _roll_back(timeline: Timeline, plan: Tracked, seq: int) -> None:
    step = plan.last(RevisionRolledBack)
    for overlay in timeline.overlays:
        if overlay.plan is plan and step and isinstance(step.event, RevisionRolledBack):
            overlay.rolled_back_on, overlay.rolled_back_seq = step.event.day, seq


def find_untold(timeline: Timeline, revisions: Revisions, day: date) -> Untold | None:
    """The change of the day's targets that has not reached the customer, if there is one."""
    if not timeline.overlays:
        return None
    heard = max((_speaks_for(each) for each in revisions if each.is_delivered), default=0)
    if overlay := timeline.overlay_on(day):
        origin = overlay.lineage[-1]
        if origin.plan.changes_targets and origin.seq > heard:
            return Untold(origin.plan, origin.plan.content.changed_from)
    for undone in timeline.overlays[::-1]:
        if undone.rolled_back_seq is None or undone.rolled_back_seq <= heard:
            continue
        is_current = undone.was_rolled_back_by(day) and day <= undone.planned_last_day
        tellers = [each.plan for each in timeline.overlays if each.lineage[-1] is undone]
        was_told = any(plan.may_have_arrived for plan in tellers)
        if is_current and was_told and undone.plan.changes_targets:
            return Untold(undone.plan, undone.targets.average)
    return None


def _speaks_for(delivered: Tracked) -> int:
    """The row of the adaptive stream as of which this message stated the targets."""
    if delivered.content.origin == "rollback":
        return delivered.made.seq
    return delivered.activated_seq or 0
