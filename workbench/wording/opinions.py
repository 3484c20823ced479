"""A second opinion in an operator's words. The terminal and both cards say the same."""

from dataclasses import dataclass
from typing import NamedTuple

from pipelines.history.practice import Practice
from pipelines.records.opinions import Objection, Opinion, Recommendation
from pipelines.records.practice import Principle
from pipelines.records.targets import Macros
from workbench.wording.lines import Difference, differences
from workbench.wording.phrases import Phrases
from workbench.wording.targets import Compared, compared, energy_change_text


class TargetRow(NamedTuple):
    """Energy or a macro: as it is now, in the candidate, and in the model's plan."""

    label: str
    current: str
    computed: str
    models: str


class Section(NamedTuple):
    heading: str
    lines: list[str]


@dataclass(frozen=True)
class OpinionText:
    say: Phrases
    opinion: Opinion
    practice: Practice

    @property
    def title(self) -> str:
        model = self.opinion.model
        return self.say("opinion.title_by", model=model) if model else self.say("opinion.title")

    @property
    def advice(self) -> Recommendation | None:
        """None if it is blocked: what a check has refused is not put before anyone to copy."""
        return None if self.opinion.blocks else self.opinion.recommendation

    @property
    def verdict(self) -> str:
        say, advice, current = self.say, self.advice, self.opinion.current
        if advice is None and self.opinion.advises_a_hold:
            return say("opinion.blocked_hold")
        if advice is None:
            return say("opinion.blocked" if self.opinion.response_digest else "opinion.failed")
        change = energy_change_text(say, current, advice.targets)
        what = change or say(f"opinion_decision.{advice.decision}")
        return say("opinion.verdict", what=what, confidence=advice.confidence)

    def beside(self, computed: Macros | None) -> list[TargetRow]:
        """The model's targets beside these. Empty unless they could be adopted."""
        if not (self.advice and self.opinion.is_adoptable):
            return []
        say, current, unknown = self.say, self.opinion.current, self.say.format(None)
        ours = {each.name: _with_change(each) for each in compared(say, current, computed)}
        return [
            TargetRow(each.label, each.before, ours.get(each.name, unknown), _with_change(each))
            for each in compared(say, current, self.advice.targets)
        ]

    @property
    def blocks(self) -> list[str]:
        return self._sentences(self.opinion.blocks)

    @property
    def warnings(self) -> list[str]:
        lines = self._sentences(self.opinion.warnings)
        if self.draft and self.opinion.polish and (causes := self.opinion.polish.objections):
            lines.append(self.say("opinion.unpolished", causes=" ".join(self._sentences(causes))))
        return lines

    @property
    def evidence(self) -> list[str]:
        """The facts that it cites in one line, as they stood, then each principle as it did."""
        cited = self.advice.evidence if self.advice else ()
        principles = self.practice.principles_at(self.opinion.principles)
        facts = [
            self.say(f"evidence.{each}", value=self.opinion.figures.get(each))
            for each in cited
            if self.say.has(f"evidence.{each}")
        ]
        lines = [principle_text(self.say, each) for each in principles if each.id in cited]
        return [" · ".join(facts), *lines] if facts else lines

    @property
    def focus(self) -> str:
        steps = self.advice.focus if self.advice else ()
        return ", ".join(self.say(f"question_title.{each}") for each in steps)

    @property
    def draft(self) -> str | None:
        polish = self.opinion.polish
        return polish.accepted if polish and self.opinion.is_adoptable else None

    @property
    def sections(self) -> list[Section]:
        """All but the verdict and the targets, as headings over lines, for plain text."""
        lines = {
            "blocks": self.blocks,
            "warnings": self.warnings,
            "rationale": [self.advice.rationale] if self.advice else [],
            "evidence": self.evidence,
            "focus": [self.focus] if self.focus else [],
            "draft": [self.draft] if self.draft else [],
        }
        return [Section(self.say(f"opinion.{name}"), each) for name, each in lines.items() if each]

    def _sentences(self, objections: tuple[Objection, ...]) -> list[str]:
        return [self.say.finding_on_screen(each.finding) for each in objections]


def principle_text(say: Phrases, principle: Principle) -> str:
    return say("principles.cited", text=principle.text, source=principle.source)


def principle_differences(
    say: Phrases, before: tuple[Principle, ...], after: tuple[Principle, ...]
) -> list[Difference]:
    """Labelled by id."""
    old, new = ({each.id: principle_text(say, each) for each in side} for side in (before, after))
    return differences(old, new)


def _with_change(row: Compared) -> str:
    return f"{row.after} ({row.change})" if row.change else row.after
