"""A draft as the card that a person reads. Only the summary ever shows an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pipelines.records.units import ONE_DAY
from workbench.checkin.answers import Values
from workbench.checkin.drafts import EDIT_MENU, Draft
from workbench.checkin.flows import Option, Step
from workbench.posts.posting import Button
from workbench.wording.phrases import Phrases

Rows = tuple[tuple[Button, ...], ...]

EXCERPT_CHARACTERS: Final = 150  # so that a summary of many long answers is still one message


@dataclass(frozen=True)
class Card:
    text: str
    buttons: Rows = ()


def card_of(say: Phrases, draft: Draft, today: date, lead: str) -> Card:
    progress = say("chat.progress", done=len(draft.answers), total=len(draft.steps))
    lead = f"{lead}\n{progress}".lstrip()
    if step := draft.step:
        return _question(say, draft, step, today, lead)
    if draft.at == EDIT_MENU:
        steps = [
            button(say, f"question_title.{each.name}", f"edit {each.name}") for each in draft.steps
        ]
        back = (button(say, "chat.to_summary", "summary"),)
        return Card(say("chat.what_to_edit"), (*in_rows(steps, 3), back))
    title = say("chat.summary", flow=draft.flow, day=draft.day)
    lines = [f"- {name}: {excerpt(told)}" for name, told in answer_lines(say, draft, draft.steps)]
    text = paragraphs(lead, "\n".join([title, *lines]), say("chat.check_and_save"))
    return Card(text, ((button(say, "chat.save", "save"), button(say, "chat.edit", "edit")),))


def answer_lines(say: Phrases, draft: Draft, steps: Sequence[Step]) -> list[tuple[str, str]]:
    return [(say(f"question_title.{step.name}"), _in_words(say, draft, step)) for step in steps]


def digestion_in_words(say: Phrases, told: Values) -> str:
    if "digestion" in told:
        return str(told["digestion"])
    parts = [say(f"bristol.{told['bristol_type']}")] if "bristol_type" in told else []
    return ", ".join([*parts, say("option.bloated")] if told.get("bloated") else parts)


def label_of(say: Phrases, option: Option) -> str:
    return option.name if option.name.isdigit() else say(f"option.{option.name}")


def button(say: Phrases, phrase: str, action: str) -> Button:
    return Button(label=say(phrase), action=action)


def in_rows(buttons: Sequence[Button], width: int) -> Rows:
    return tuple(tuple(buttons[first : first + width]) for first in range(0, len(buttons), width))


def excerpt(text: str, limit: int = EXCERPT_CHARACTERS) -> str:
    line = " / ".join(filter(None, text.splitlines()))
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _in_words(say: Phrases, draft: Draft, step: Step) -> str:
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


def _question(say: Phrases, draft: Draft, step: Step, today: date, lead: str) -> Card:
    if draft.doubted:
        return Card(
            paragraphs(lead, say("chat.weight_doubted")),
            ((button(say, "chat.weight_is_right", "insist"),), *_secondary(say, draft, step)),
        )
    question = say(f"question.{step.name}", **_days_in_words(say, draft.day, today))
    title = say("chat.question_title", name=step.name)
    options = [
        Button(label=label_of(say, each), action=f"pick {each.name}") for each in step.options
    ]
    numbers = [each for each in options if each.label.isdigit()]
    worded = [each for each in options if not each.label.isdigit()]
    return Card(
        paragraphs(lead, f"{title}\n{question}"),
        (*in_rows(numbers, 7), *in_rows(worded, 2), *_secondary(say, draft, step)),
    )


def _secondary(say: Phrases, draft: Draft, step: Step) -> Rows:
    buttons = [button(say, "chat.unknown", "unknown")] if step.may_be_unknown else []
    if draft.previous:
        buttons.append(button(say, "chat.back", "back"))
    elif step.name in draft.answers:  # an edit
        buttons.append(button(say, "chat.never_mind", "summary"))
    return in_rows(buttons, 2)


def _days_in_words(say: Phrases, day: date, today: date) -> dict[str, str]:
    """A draft of another day names its days by date, so that none is mistaken."""
    if day == today:
        return {
            "today": say("chat.today"),
            "yesterday": say("chat.yesterday"),
            "night": say("chat.last_night"),
        }
    return {
        "today": say("chat.on_day", day=day),
        "yesterday": say("chat.on_day", day=day - ONE_DAY),
        "night": say("chat.night_of", day=day - ONE_DAY),
    }
