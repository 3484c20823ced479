"""A candidate or a revision in an operator's words. The terminal and the card say the same."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from pipelines.records.adaptive import Revision
from pipelines.records.candidate import Candidate, Confidence, Decision
from pipelines.records.targets import Macros, Targets
from workbench.wording.customers import day_number_text
from workbench.wording.figures import fact_line, fact_lines, quotable, working_lines
from workbench.wording.lines import Line
from workbench.wording.meals import obstacle_text
from workbench.wording.phrases import Phrases
from workbench.wording.reasons import (
    label_phrase,
    reasons_to_tell,
    warnings_to_tell,
    why_phrase,
    without_the_obvious,
)
from workbench.wording.targets import Compared, compared, energy_change_text
from workbench.wording.weeks import is_unweighed


class Reason(NamedTuple):
    why: str
    remedy: str  # what the operator can do about it, if anything

    @property
    def text(self) -> str:
        return f"{self.why} {self.remedy}".strip()


@dataclass(frozen=True)
class Explained:
    """Make one with `of_candidate` or `of_revision`, and ask it for the parts of a card."""

    say: Phrases
    candidate: Candidate
    decision: Decision | None  # None for a note or report
    reason_codes: tuple[str, ...]
    warning_codes: tuple[str, ...]
    targets: Targets | None
    before: Macros | None  # the targets to compare with
    revision: Revision | None = None

    @classmethod
    def of_candidate(cls, say: Phrases, candidate: Candidate) -> Self:
        active = candidate.situation.active if candidate.situation else None
        return cls(
            say,
            candidate,
            candidate.decision,
            candidate.reasons,
            candidate.warnings,
            candidate.targets,
            active,
        )

    @classmethod
    def of_revision(cls, say: Phrases, revision: Revision) -> Self:
        before = revision.changed_from or revision.pins.replaces
        return cls(
            say,
            revision.candidate,
            revision.decision,
            revision.reasons,
            revision.warnings,
            revision.targets,
            before,
            revision,
        )

    @property
    def program_day(self) -> str:
        return day_number_text(self.say, self.candidate.program_day)

    @property
    def is_start(self) -> bool:
        return self.targets is not None and (self.candidate.program_day or 0) <= 1

    @property
    def verdict(self) -> str:
        """What is proposed, in two or three words."""
        if self.revision and (report := self.revision.report):
            name = "headline.report_final" if report.is_final else "headline.report_judged"
            return self.say(name, judgment=report.judgment)
        if self.decision is None:
            is_rollback = self.revision is not None and self.revision.origin == "rollback"
            return self.say("headline.rollback" if is_rollback else "headline.note")
        if self.is_start:
            return self.say("headline.start")
        if self._codes[:1] in (["not_started"], ["first_day"]):
            return self.say("headline.needs_start")
        if change := energy_change_text(self.say, self.before, self.targets):
            return change
        # A change back to what the customer still believes is, to them, no change.
        decision = "maintain" if self.decision == "adjust_energy" else self.decision
        return self.say(f"headline.{decision}")

    @property
    def headline(self) -> str:
        """The verdict and its main reason, as one sentence."""
        if not self.reason_codes:
            return self.verdict
        why = self._why("not_started" if self.is_start else self._codes[0])
        return self.say("headline.with_why", what=self.verdict, why=why)

    @property
    def brief(self) -> str:
        """For a list that is grouped by decision already."""
        labels = [self._label(code) for code in self._codes[:1]]
        says_more = self.decision not in ("observe", "maintain", "human_review")
        return " · ".join([self.verdict, *labels] if says_more else labels)

    @property
    def reason_labels(self) -> str:
        return ", ".join(map(self._label, self._codes))

    @property
    def reasons(self) -> list[Reason]:
        codes = without_the_obvious(self._codes, is_start=self.is_start)
        return [Reason(self._why(code), self._remedy(code)) for code in codes]

    @property
    def warnings(self) -> list[str]:
        return list(map(self._warning, warnings_to_tell(self.candidate, self.warning_codes)))

    @property
    def confidence(self) -> Confidence | None:
        """In the estimate, where a decision rests on one."""
        snapshot = self.candidate.snapshot
        if snapshot is None or self.decision is None or is_unweighed(self.candidate):
            return None
        return snapshot.confidence

    @property
    def comparison(self) -> list[Compared]:
        return compared(self.say, self.before, self.targets)

    @property
    def facts(self) -> list[Line]:
        return fact_lines(self.say, self.candidate)

    def fact(self, name: str) -> Line:
        return fact_line(self.say, self.candidate, name)

    @property
    def working(self) -> list[Line]:
        """A note or a report decides nothing, and so has no sum to show."""
        return working_lines(self.say, self.candidate) if self.decision else []

    @property
    def _codes(self) -> list[str]:
        return reasons_to_tell(self.candidate, self.reason_codes)

    def _remedy(self, code: str) -> str:
        return self.say(f"next.{code}") if self.say.has(f"next.{code}") else ""

    def _warning(self, code: str) -> str:
        """A gate that an operator's numbers have passed is a warning, in the gate's own words."""
        if self.say.has(f"warning.{code}"):
            return self.say(f"warning.{code}", **self._figures)
        return self._why(code)

    def _label(self, code: str) -> str:
        return self.say(label_phrase(self.say, self.candidate, code))

    def _why(self, code: str) -> str:
        if code == "operator_plan" and self.revision and self.revision.reason:
            return self.revision.reason
        return self.say(why_phrase(self.say, self.candidate, code), **self._figures)

    @cached_property
    def _figures(self) -> dict[str, object]:
        """Whatever a sentence may quote."""
        of_revision = _quotable_of(self.say, self.revision) if self.revision else {}
        return of_revision | quotable(self.candidate)


def _quotable_of(say: Phrases, revision: Revision) -> dict[str, object]:
    """For the warnings that only a revision can have."""
    figures: dict[str, object] = {"unverified": revision.unverified}
    if plan := revision.meal_plan:
        figures["exclusions"] = plan.unmatched_exclusions
        figures["no_meals"] = obstacle_text(say, plan.obstacle) if plan.obstacle else ""
    if words := revision.model_words:
        sentences = (say.finding(each.finding) for each in words.objections)
        figures["model_objections"] = " ".join(sentences)
    return figures
