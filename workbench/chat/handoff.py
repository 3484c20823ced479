"""What a trainer is told before a session: only whether the customer is ready, and never why."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Final

from pipelines.candidates.gates import is_about_safety
from pipelines.history.authority import Authority
from pipelines.records.candidate import Candidate
from workbench.checkin.answers import Values
from workbench.checkin.flows import feels_poorly, slept_badly
from workbench.posts.posting import Post, post, posted
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

UNDERFED_BP: Final = 8_500  # of the week's target


def readiness(candidate: Candidate, values: Values) -> Iterator[str]:
    """The verified facts that bear on training today."""
    if is_about_safety(candidate.reasons):
        yield "hold"
    if slept_badly(values):
        yield "sleep"
    if feels_poorly(values):
        yield "condition"
    snapshot = candidate.snapshot
    ratio_bp = snapshot.intake_ratio_bp if snapshot else None
    if (
        "too_few_nutrition_days" not in candidate.reasons
        and ratio_bp is not None
        and ratio_bp < UNDERFED_BP
    ):
        yield "underfed"


def hand_off(shelf: Shelf, authority: Authority, day: date, facts: Sequence[str]) -> None:
    """Tells the trainer those of the facts that they have not been told today, if any."""
    trainer = authority.trainer
    if trainer is None or "telegram" not in authority.consents:
        return
    prefix = f"handoff {day} "
    earlier = [each.key for each in posted(shelf) if each.key.startswith(prefix)]
    news = [fact for fact in facts if not any(fact in key.split() for key in earlier)]
    if news:
        say = Phrases(trainer.language)
        lines = [f"- {say(f'handoff.{fact}')}" for fact in news]
        text = "\n".join([say("handoff.title", name=authority.profile.name, day=day), *lines])
        key = prefix + " ".join(news)
        post(shelf, Post(key=key, audience="trainer", destination=trainer.room, text=text))
