"""Findings for a person who has buttons before them, in an app or in a chat, and no terminal."""

from pipelines.records.findings import Finding, Refusal
from workbench.wording.phrases import Phrases


def on_screen(say: Phrases, found: Finding) -> str:
    """A finding's sentence, in the form for screens if its remedy is a command or a file's."""
    name = f"on_screen.{found.code}"
    params = {"label": found.params.get("field"), **found.params}
    return say(name, **params) if say.has(name) else say.finding(found)


def refusal_on_screen(say: Phrases, refusal: Refusal) -> str:
    return "\n".join(on_screen(say, each) for each in (refusal.finding, *refusal.details))
