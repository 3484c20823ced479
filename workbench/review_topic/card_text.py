"""A revision as an operator reads it in Telegram: the Review app's card, in plain text."""

from typing import Final

from pipelines.history.revisions import Tracked
from workbench.case import Case
from workbench.review.card.opinion import OpinionOffers
from workbench.review.card.remarks import model_warnings, remarks_on
from workbench.review.delivery import Status
from workbench.wording.customers import alert_lines, goal_text
from workbench.wording.explaining import Explained
from workbench.wording.history import delivery_text
from workbench.wording.phrases import Phrases
from workbench.wording.plain_text import MESSAGE_UNITS, spaced, units_in
from workbench.wording.targets import Compared

_RULE: Final = "━━━━━━━━━━"
_THIN_RULE: Final = "┄┄┄┄┄┄┄┄┄┄"
_ELLIPSIS: Final = "…"


def title(say: Phrases, case: Case, tracked: Tracked) -> str:
    explained = Explained.of_revision(say, tracked.content)
    profile = case.customer.authority.profile
    return f"{profile.name} ({profile.key}) · {explained.program_day} · {explained.verdict}"


def card_texts(
    say: Phrases,
    case: Case,
    tracked: Tracked,
    status: Status | None,
    blocks: list[str],
    hint: str,
    opinion: OpinionOffers,
) -> list[str]:
    """One message or, if that is too long, two. The customer's message is never cut."""
    evidence = f"{_evidence(say, case, tracked, status, blocks, opinion)}\n\n{hint}".strip()
    message = tracked.content.message
    if message is None:
        return [clipped(evidence)]
    whole = f"{evidence}\n\n{say('topic_card.message')}\n{_RULE}\n{message}"
    if units_in(whole) <= MESSAGE_UNITS:
        return [whole]
    return [clipped(evidence, say("topic_card.message_follows")), message]


def clipped(text: str, last_line: str = "") -> str:
    """Short enough for one message, with its last line kept."""
    ending = f"\n\n{last_line}" if last_line else ""
    room = MESSAGE_UNITS - units_in(ending + _ELLIPSIS)
    if units_in(text) > room:
        text = text.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore") + _ELLIPSIS
    return text + ending


def _evidence(
    say: Phrases,
    case: Case,
    tracked: Tracked,
    status: Status | None,
    blocks: list[str],
    opinion: OpinionOffers,
) -> str:
    """What must not be missed comes first, since the end is what a long card loses."""
    explained, customer = Explained.of_revision(say, tracked.content), case.customer
    band = goal_text(say, customer.authority.program_for(case.today).goal)
    goal = f"{say('about.goal')}: {band}"
    alerts = [f"{label} · {text}" for label, text in alert_lines(say, customer, case.today)]
    delivery = [delivery_text(say, tracked.delivery, status)] if tracked.delivery else []
    chart = [say("topic_card.has_chart")] if tracked.content.chart else []
    warnings = model_warnings(say, case, tracked) + explained.warnings
    parts = [
        f"{title(say, case, tracked)}\n{_standing(say, tracked, explained)}\n{goal}",
        _section(say("topic_card.delivery"), delivery),
        _section(say("topic_card.blocks"), alerts + blocks),
        _section(say("topic_card.warnings"), warnings + remarks_on(say, case, tracked) + chart),
        _section(say("topic_card.reasons"), [each.text for each in explained.reasons]),
        _section(
            say("topic_card.targets"), [_compared(say, each) for each in explained.comparison]
        ),
        _opinion(say, opinion, explained),
        _section(
            say("card.facts", day=explained.candidate.as_of),
            [f"{label}: {value}" for label, value in explained.facts],
        ),
    ]
    return spaced(*parts)


def _opinion(say: Phrases, opinion: OpinionOffers, explained: Explained) -> str:
    """Between rules, so that none of the model's words can pass for the code's."""
    if (text := opinion.text) is None:
        return say("opinion.waiting") if opinion.is_waiting else ""
    targets = [
        say("opinion.beside", label=row.label, models=row.models, computed=row.computed)
        for row in text.beside(explained.candidate.targets)
    ]
    sections = [
        _section(heading, [" ".join(line.split()) for line in lines])
        for heading, lines in [(text.verdict, targets), *text.sections]
    ]
    parts = "\n\n".join([sections[0] or text.verdict, *sections[1:]])
    return f"{_THIN_RULE}\n◇ {text.title}\n{parts}\n{_THIN_RULE}"


def _standing(say: Phrases, tracked: Tracked, explained: Explained) -> str:
    parts = [say(f"state.{tracked.state}")]
    if explained.confidence:
        parts.append(say(f"confidence.{explained.confidence}"))
    return " · ".join(parts)


def _compared(say: Phrases, row: Compared) -> str:
    if not row.change:
        return f"{row.label}: {row.after} ({say('card.unchanged')})"
    return f"{row.label}: {row.before} → {row.after} ({row.change})"


def _section(heading: str, lines: list[str]) -> str:
    return "\n".join([heading, *(f"- {line}" for line in lines)]) if lines else ""
