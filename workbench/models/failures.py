"""Why a model's text cannot be had."""

from typing import Final

from pipelines.records.findings import Finding, Refusal
from pipelines.records.opinions import Objection

# After one of these, the next call would fare no better.
SERVER_IS_DOWN: Final = ("model_timeout", "model_unreachable")


class ModelFailure(Refusal):
    """Its parameters never hold a prompt, a reply, a key or a library's account of the error."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.finding, *self.details)


def objections_in(failure: Refusal) -> tuple[Objection, ...]:
    """The failure and its causes, in the form in which they are stored."""
    return tuple(map(Objection.of, (failure.finding, *failure.details)))
