"""A card is one message with its buttons. This also makes the card that shows a draft.

Only a draft's summary ever shows an answer.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from pipelines.records.units import ONE_DAY
from workbench.checkin.drafts import EDIT_MENU, Draft
from workbench.checkin.flows import Step
from workbench.checkin.in_words import answer_lines, label_of
from workbench.posts.posting import Button
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import excerpt, spaced

Rows = tuple[tuple[Button, ...], ...]


@dataclass(frozen=True)
class Card:
    text: str
    buttons: Rows = ()


def card_of(say: Phrases, draft: Draft, today: date, lead: str) -> Card:
    """The question, the menu of edits or the summary, wherever the draft stands, under `lead`."""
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
    lines = [f"- {name}: {excerpt(said)}" for name, said in answer_lines(say, draft, draft.steps)]
    text = spaced(lead, "\n".join([title, *lines]), say("chat.check_and_save"))
    return Card(text, ((button(say, "chat.save", "save"), button(say, "chat.edit", "edit")),))


def button(say: Phrases, phrase: str, action: str) -> Button:
    return Button(label=say(phrase), action=action)


def in_rows(buttons: Sequence[Button], width: int) -> Rows:
    return tuple(tuple(buttons[first : first + width]) for first in range(0, len(buttons), width))


def _question(say: Phrases, draft: Draft, step: Step, today: date, lead: str) -> Card:
    last_rows = _buttons_without_an_answer(say, draft, step)
    if draft.doubted:
        insist = (button(say, "chat.weight_is_right", "insist"),)
        return Card(spaced(lead, say("chat.weight_doubted")), (insist, *last_rows))
    question = say(f"question.{step.name}", **_days_in_words(say, draft.day, today))
    title = say("chat.question_title", name=step.name)
    options = [
        Button(label=label_of(say, each), action=f"pick {each.name}") for each in step.options
    ]
    numbers = [each for each in options if each.label.isdigit()]
    worded = [each for each in options if not each.label.isdigit()]
    return Card(
        spaced(lead, f"{title}\n{question}"),
        (*in_rows(numbers, 7), *in_rows(worded, 2), *last_rows),
    )


def _buttons_without_an_answer(say: Phrases, draft: Draft, step: Step) -> Rows:
    """For not knowing, going back, or leaving an edit."""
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
