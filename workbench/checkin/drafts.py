"""The one engine behind every flow: an unfinished check-in, and how an answer moves it on."""

from datetime import date, datetime, time
from typing import Final, Self

from msgspec import structs

from pipelines.records.event import Value
from pipelines.records.observations import Flow
from pipelines.records.units import kst_day
from workbench.checkin.answers import MAX_CHARACTERS, Values, tidied
from workbench.checkin.flows import FLOWS, Step

SUMMARY: Final = "summary"
EDIT_MENU: Final = "edit_menu"


class Draft(Value):
    flow: Flow
    day: date
    began_at: datetime
    at: str  # a step's name, `SUMMARY` or `EDIT_MENU`
    answers: dict[str, Values | None] = {}  # by step: None is unknown, and absent is unanswered
    weighed_at: time | None = None
    doubted: Values | None = None  # a weight that has been asked about once
    reopened: Values | None = None  # what the ledger held, if the day was already saved

    @classmethod
    def begun(cls, flow: Flow, day: date, now: datetime) -> Self:
        return cls(flow=flow, day=day, began_at=now, at=FLOWS[flow].steps[0].name)

    @classmethod
    def of_saved(cls, flow: Flow, day: date, now: datetime, saved: Values) -> Self:
        answers = {step.name: _answer_within(saved, step) for step in FLOWS[flow].steps}
        draft = cls(flow=flow, day=day, began_at=now, at=SUMMARY, answers=answers)._pruned()
        return structs.replace(draft, reopened=draft.values)

    @property
    def steps(self) -> list[Step]:
        """The flow's steps, with only those follow-ups that the answers call for."""
        active: list[Step] = []
        so_far: Values = {}
        for step in FLOWS[self.flow].steps:
            if step.when is None or step.when(so_far):
                active.append(step)
                so_far |= self.answers.get(step.name) or {}
        return active

    @property
    def step(self) -> Step | None:
        return next((each for each in self.steps if each.name == self.at), None)

    @property
    def values(self) -> Values:
        given = (self.answers.get(step.name) or {} for step in self.steps)
        return {name: value for answer in given for name, value in answer.items()}

    @property
    def has_news(self) -> bool:
        """Whether dropping it would lose an answer."""
        return bool(self.answers) if self.reopened is None else self.values != self.reopened

    @property
    def previous(self) -> Step | None:
        """Where going back leads. From within an edit it leads nowhere: it would drop the rest."""
        names = [step.name for step in self.steps]
        if self.at not in names[1:] or self.answers.keys() & names[names.index(self.at) :]:
            return None
        return self.steps[names.index(self.at) - 1]

    def as_of(self, now: datetime) -> Self:
        """The draft at a later moment. One that lay untouched overnight is the new morning's."""
        is_untouched = not self.answers and self.doubted is None
        is_left_over = self.day == kst_day(self.began_at) < kst_day(now)
        if is_untouched and is_left_over and FLOWS[self.flow].looks_back:
            return self.begun(self.flow, kst_day(now), now)
        return self

    def answered(self, values: Values | None) -> Self:
        draft = structs.replace(self, answers=self.answers | {self.at: values})._pruned()
        unanswered = (step.name for step in draft.steps if step.name not in draft.answers)
        return draft.moved_to(next(unanswered, SUMMARY))

    def continued(self, text: str) -> Self | None:
        """With the text as a further line of the last answer, if that is what it reads as."""
        step = self.previous
        if step is None or step.goes_on is None or not step.goes_on(tidied(text)):
            return None
        so_far = self.answers[step.name] or {}
        lines = "\n".join([*map(str, so_far.values()), text])
        if len(lines) > MAX_CHARACTERS:
            return None
        return structs.replace(self, answers=self.answers | {step.name: {step.name: lines}})

    def gone_back(self) -> Self:
        if self.previous is None:
            return self
        name = self.previous.name
        earlier = {each: answer for each, answer in self.answers.items() if each != name}
        return structs.replace(self, answers=earlier).moved_to(name)

    def moved_to(self, at: str) -> Self:
        return structs.replace(self, at=at, doubted=None)

    def _pruned(self) -> Self:
        active = {step.name for step in self.steps}
        kept = {name: answer for name, answer in self.answers.items() if name in active}
        return structs.replace(self, answers=kept)


def _answer_within(saved: Values, step: Step) -> Values | None:
    """The step's answer, as far as the saved values show it.

    The ledger keeps neither "unknown" nor "nothing". Where a step has both, it counts as unknown.
    """
    answer = {name: saved[name] for name in step.fields if name in saved}
    for option in step.options:
        if option.values.items() <= saved.items():
            answer |= option.values
    return answer or (None if step.may_be_unknown else {})
