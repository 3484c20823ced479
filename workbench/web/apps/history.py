"""A line of a customer's history, as a review card and Deliveries list them."""

from dataclasses import dataclass
from datetime import datetime

from pipelines.history.revisions import Tracked
from pipelines.ledger.rows import Row
from pipelines.records.adaptive import AdaptiveEvent, RevisionProposed
from workbench.wording.explaining import Explained
from workbench.wording.history import step_line
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Happening:
    at: datetime
    what: str
    by: str
    why: str = ""
    message: str | None = None


def happening_of(say: Phrases, tracked: Tracked, step: Row[AdaptiveEvent]) -> Happening:
    """The step that proposed a revision carries its message."""
    line = step_line(say, step)
    verdict = Explained.of_revision(say, tracked.content).verdict
    message = tracked.content.message if isinstance(step.event, RevisionProposed) else None
    return Happening(step.envelope.at, f"{verdict} · {line.what}", line.by, line.why, message)
