"""Whether a role's model works as it is set up, tried on nothing but invented data."""

from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Literal

from pipelines.records.findings import Finding, finding
from pipelines.records.units import Language
from workbench.models import clients
from workbench.models.endpoints import Endpoint, Role
from workbench.models.failures import ModelFailure
from workbench.models.selector.contract import LINES, ask_for_a_variant
from workbench.models.standing import standing_of
from workbench.review.model_trial import Trial, trial
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Checked:
    role: Role
    endpoint: Endpoint | None
    problems: tuple[Finding, ...] = ()
    sample: str | None = None  # what the invented customer would have read
    took_s: float | None = None  # None if no model was asked

    @property
    def state(self) -> Literal["off", "passed", "failed"]:
        if self.problems:
            return "failed"
        return "passed" if self.endpoint else "off"

    def verdict(self, say: Phrases) -> str:
        return say(f"model_check.{self.state}", tenths=round(10 * (self.took_s or 0)))


def check(home_path: Path, role: Role, language: Language) -> Checked:
    """Of the home it reads only the settings and the key, and it writes nothing there."""
    standing = standing_of(home_path, role)
    endpoint = standing.endpoint
    if standing.failure:
        return Checked(role, endpoint, standing.failure.findings)
    if endpoint is None:
        return Checked(role, None)
    clients.load(endpoint)
    started = monotonic()
    tried = _selector_trial(endpoint) if role == "selector" else trial(endpoint, language)
    took_s = round(monotonic() - started, 1)
    return Checked(role, endpoint, _with_remedy(tried.faults), tried.text, took_s)


def _selector_trial(endpoint: Endpoint) -> Trial:
    try:
        return Trial(LINES[ask_for_a_variant(endpoint)], ())
    except ModelFailure as failure:
        return Trial(None, failure.findings)


def _with_remedy(faults: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """The transport's faults name their own. The others only say what is wrong with a text."""
    if faults and not faults[0].code.startswith("model_"):
        return (finding("model_text_rejected"), *faults)
    return faults
