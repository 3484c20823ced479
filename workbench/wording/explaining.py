"""A candidate or a revision in an operator's words. The terminal and the card say the same."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

from msgspec import structs

from pipelines.candidates.gates import RAPID_BP
from pipelines.records.adaptive import Revision
from pipelines.records.candidate import Candidate, Confidence, Decision
from pipelines.records.targets import Macros, Targets
from workbench.wording.customers import day_number_text
from workbench.wording.meals import obstacle_text
from workbench.wording.phrases import Phrases
from workbench.wording.targets import Compared, compared, energy_change_text
from workbench.wording.weeks import (
    goal_direction,
    is_unweighed,
    lacking_records,
    most_telling_first,
    rate_is_in_band,
    weigh_ins,
)

Line = tuple[str, str]

# Each fact, with the field without which there is nothing to say.
_FACTS: Final = {
    "means": "current_mean_g",
    "trend": "trend_weight_g",
    "rate": "rate_bp",
    "weigh_ins": "current_weigh_ins",
    "prior_weigh_ins": "prior_weigh_ins",
    "nutrition_days": "nutrition_days",
    "intake": "intake_mean_kcal",
    "adherence": "intake_ratio_bp",
    "expenditure": "expenditure_kcal",
    "protein": "protein_mean_g",
    "sleep": "sleep_mean_min",
    "condition": "condition_mean_tenths",
}
_COUNTED_FACTS: Final = {"digestion": "digestion_days", "training": "training_reports"}
_ON_SAMPLES: Final = ("too_few_weights", "too_few_nutrition_days")
# The estimate runs on without weigh-ins, and these would then only repeat what it assumes.
_ESTIMATED: Final = ("trend_weight_g", "rate_bp", "expenditure_kcal")
_FROM_THE_ESTIMATE: Final = ("low_confidence", "fast_loss", "fast_change_few_weigh_ins")
_FIRM_WEIGH_INS: Final = 4


@dataclass(frozen=True)
class Explained:
    """Make one with `of_candidate` or `of_revision`, and ask it for the parts of a card."""

    say: Phrases
    candidate: Candidate
    decision: Decision | None  # None for a note or report
    reason_codes: tuple[str, ...]
    warning_codes: tuple[str, ...]
    targets: Targets | None
    before: Macros | None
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
        if report := self.revision.report if self.revision else None:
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
    def reasons(self) -> list[Line]:
        """Each reason as a sentence, with what the operator can do about it."""
        codes = self._codes
        if self.is_start or "program_ended" in codes:
            # Nor is there a change to wait for, or a plan to keep to.
            codes = [each for each in codes if each not in ("cooldown", "low_adherence")]
        if {"not_started", "program_ended", "consent_missing", "customer_inactive"} & set(codes):
            # Nobody needs telling that such a customer has too few records.
            codes = [each for each in codes if each not in (*_ON_SAMPLES, "weights_building_up")]
        return [(self._why(code), self._remedy(code)) for code in codes]

    @property
    def warnings(self) -> list[str]:
        # That a starting plan comes before the start is its headline already.
        unsaid = ("not_started", *(_FROM_THE_ESTIMATE if is_unweighed(self.candidate) else ()))
        return [self._warning(code) for code in self.warning_codes if code not in unsaid]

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
        known = [name for name, field in _FACTS.items() if self._is_known(field)]
        known += [name for name, field in _COUNTED_FACTS.items() if self._figures.get(field)]
        return [self.fact(name) for name in known]

    def fact(self, name: str) -> Line:
        label, field = self.say(f"fact.{name}"), (_FACTS | _COUNTED_FACTS)[name]
        if not self._is_known(field):
            return label, self.say("common.unknown")
        if field in _ESTIMATED and weigh_ins(self.candidate) < _FIRM_WEIGH_INS:
            label = self.say("fact.rough", label=label)
        return label, self.say(f"fact.{name}_value", **self._figures)

    @property
    def working(self) -> list[Line]:
        """The energy rule's sum, line by line, as the pipeline did it."""
        say, candidate = self.say, self.candidate
        total, snapshot, situation = candidate.energy_sum, candidate.snapshot, candidate.situation
        if not (total and snapshot and situation and situation.active) or self.decision is None:
            return []
        lines = {
            "expenditure": say(
                "working.with_doubt",
                kcal=snapshot.expenditure_kcal,
                doubt=snapshot.expenditure_sd_kcal,
            ),
            "goal": say("working.signed_kcal", kcal=total.goal_kcal),
            "offset": say("working.signed_kcal", kcal=total.offset_kcal),
            "active": say("working.kcal", kcal=situation.active.energy_kcal),
            "need": say("working.signed_kcal", kcal=total.need_kcal),
            "tolerance": say("working.plus_minus", kcal=total.tolerance_kcal),
            "rate": say("working.rate_and_band", **self._figures),
        }
        if candidate.decision == "adjust_energy" and candidate.targets:
            lines["stepped"] = say("working.signed_kcal", kcal=total.stepped_kcal)
            lines["result"] = say("working.kcal", kcal=candidate.targets.energy_kcal)
        if not total.offset_kcal:
            del lines["offset"]
        offset_bp = snapshot.offset_bp
        return [
            (say(f"working.{name}", offset_bp=offset_bp), value) for name, value in lines.items()
        ]

    @property
    def _codes(self) -> list[str]:
        if self._is_first_day:
            return ["first_day"]
        return [self._as_it_reads(code) for code in most_telling_first(self.reason_codes)]

    @property
    def _is_first_day(self) -> bool:
        """Whether records are lacking only because the programme starts today."""
        first = self.reason_codes[:1]
        return self.candidate.program_day == 1 and any(code in _ON_SAMPLES for code in first)

    def _is_known(self, field: str) -> bool:
        is_made_up = field in _ESTIMATED and is_unweighed(self.candidate)
        return self._figures.get(field) is not None and not is_made_up

    def _as_it_reads(self, code: str) -> str:
        """A gate's code, or one for words that fit this customer better."""
        if code == "too_few_weights" and code not in lacking_records(self.candidate):
            return "weights_building_up"
        return code

    def _remedy(self, code: str) -> str:
        return self.say(f"next.{code}") if self.say.has(f"next.{code}") else ""

    def _warning(self, code: str) -> str:
        """A gate that an operator's numbers have passed is a warning, in the gate's own words."""
        if self.say.has(f"warning.{code}"):
            return self.say(f"warning.{code}", **self._figures)
        return self._why(code)

    def _label(self, code: str) -> str:
        return self.say(self._for_the_goal(f"reason.{code}"))

    def _why(self, code: str) -> str:
        if code == "operator_plan" and self.revision and self.revision.reason:
            return self.revision.reason
        total, snapshot = self.candidate.energy_sum, self.candidate.snapshot
        if total and total.offset_kcal and self.say.has(f"why.{code}_offset"):
            code = f"{code}_offset"
        elif code == "rapid_change" and snapshot and abs(snapshot.rate_bp or 0) <= RAPID_BP:
            code = "rapid_change_underfed"
        elif code == "on_track" and not rate_is_in_band(self.candidate):
            code = "on_track_despite_rate"
        return self.say(self._for_the_goal(f"why.{code}"), **self._figures)

    def _for_the_goal(self, name: str) -> str:
        return self.say.first(f"{name}_{goal_direction(self.candidate.situation)}", name)

    @cached_property
    def _figures(self) -> dict[str, object]:
        """Whatever a sentence may quote."""
        figures: dict[str, object] = {
            "unverified": self.revision.unverified if self.revision else ()
        }
        if plan := self.revision.meal_plan if self.revision else None:
            figures["exclusions"] = plan.unmatched_exclusions
            figures["no_meals"] = obstacle_text(self.say, plan.obstacle) if plan.obstacle else ""
        if words := self.revision.model_words if self.revision else None:
            sentences = (self.say.finding(each.finding) for each in words.objections)
            figures["model_objections"] = " ".join(sentences)
        for part in (self.candidate.snapshot, self.candidate.situation, self.candidate.limits):
            figures |= structs.asdict(part) if part else {}
        return figures
