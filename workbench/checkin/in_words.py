"""A check-in's answers in words, for the customer's summary and for the coach alike."""

from collections.abc import Sequence

from workbench.checkin.answers import Values
from workbench.checkin.drafts import Draft
from workbench.checkin.flows import Option, Step
from workbench.wording.phrases import Phrases


def answer_lines(say: Phrases, draft: Draft, steps: Sequence[Step]) -> list[tuple[str, str]]:
    """Each step's title, with its answer."""
    return [(say(f"question_title.{step.name}"), _in_words(say, draft, step)) for step in steps]


def digestion_in_words(say: Phrases, values: Values) -> str:
    if "digestion" in values:
        return str(values["digestion"])
    parts = [say(f"bristol.{values['bristol_type']}")] if "bristol_type" in values else []
    return ", ".join([*parts, say("option.bloated")] if values.get("bloated") else parts)


def label_of(say: Phrases, option: Option) -> str:
    return option.name if option.name.isdigit() else say(f"option.{option.name}")


def _in_words(say: Phrases, draft: Draft, step: Step) -> str:
    """By the phrase `answer.<step>` if there is one, or else as its button, or else as typed."""
    answer = draft.answers.get(step.name)
    if answer is None and draft.reopened is not None:
        return say("told.missing")  # the ledger does not say whether it was unknown, or nothing
    if not answer:
        return say("chat.was_unknown" if answer is None else "option.nothing")
    if step.name == "digestion":
        return digestion_in_words(say, answer)
    if say.has(f"answer.{step.name}"):
        return say(f"answer.{step.name}", **dict.fromkeys(step.fields) | answer)
    if option := next((each for each in step.options if each.values == answer), None):
        return label_of(say, option)
    return str(answer.get(step.name) or say("chat.was_unknown"))
