"""The practice's own principles, which a second opinion may cite, and their approval."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from pipelines.ledger.home import Home
from pipelines.records.event import Value
from pipelines.records.findings import Finding, Refusal, finding
from pipelines.records.practice import Principle, PrinciplesApproved
from workbench.inputs import MAX_LINE_CHARACTERS, one_line, read_toml, typed
from workbench.practice.ledger import locked_practice, require_latest
from workbench.wording.phrases import Phrases

MAX_PRINCIPLES: Final = 30  # all of them go into every request
_ID: Final = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_STARTERS: Final = ("trend-first", "adherence-first", "one-change", "keep-protein", "recovery")


class PrinciplesForm(Value):
    principles: list[Principle]


def starter_principles(say: Phrases) -> tuple[Principle, ...]:
    source = say("principles.starter_source")
    return tuple(
        Principle(id=name, text=say(f"starter_principle.{name}"), source=source)
        for name in _STARTERS
    )


def read_principles(path: Path) -> list[Principle]:
    return typed(read_toml(path), PrinciplesForm, Refusal("principles_unusable")).principles


def approve_principles(
    home: Home, principles: Sequence[Principle], by: str, *, replaces: int | None = None
) -> bool:
    """Returns whether they differ from those in force. No revision becomes stale by it.

    `replaces` is the number of the version that their author started from, or 0 for none.
    """
    tidy = _checked(principles)
    with locked_practice(home, by) as (practice, record):
        if tidy == practice.principles:
            return False
        require_latest(replaces, len(practice.principle_versions))
        record(PrinciplesApproved(principles=tidy))
    return True


def is_filled(principle: Principle) -> bool:
    """One that is wholly empty is a form's spare row, and is passed over."""
    return bool(principle.id or principle.text or principle.source)


def _checked(principles: Sequence[Principle]) -> tuple[Principle, ...]:
    """As they would be stored, or a refusal with everything that is wrong with them."""
    if len(principles) > MAX_PRINCIPLES:
        raise Refusal("principles_too_many", limit=MAX_PRINCIPLES)
    if findings := list(_findings(principles)):
        raise Refusal("principles_unusable").because(findings)
    return tuple(
        Principle(
            id=each.id, text=one_line(each.text, "note"), source=one_line(each.source, "note")
        )
        for each in filter(is_filled, principles)
    )


def _findings(principles: Sequence[Principle]) -> Iterator[Finding]:
    for place, principle in enumerate(principles):
        path = f"principles[{place + 1}]"
        if not is_filled(principle):
            continue
        if not _ID.fullmatch(principle.id):
            yield finding("principle_id_invalid", field=f"{path}.id")
        elif principle.id in (each.id for each in principles[:place]):
            yield finding("principle_id_repeated", field=f"{path}.id", id=principle.id)
        for name in ("text", "source"):
            text = getattr(principle, name)
            if not 0 < len(text.strip()) <= MAX_LINE_CHARACTERS:
                yield finding("principle_length", field=f"{path}.{name}", limit=MAX_LINE_CHARACTERS)
