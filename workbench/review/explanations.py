"""Has the explainer word a plan before it is recorded. No lock is held while a model is asked.

So a plan is compiled once as a preview to be explained, and again under the lock. The words are
used only if both times give the same plan.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.adaptive import Revision
from pipelines.records.findings import Refusal
from pipelines.records.opinions import ModelWords
from workbench.case import Case, read_case
from workbench.models.explainer.asking import explain
from workbench.models.failures import SERVER_IS_DOWN, ModelFailure, objections_in
from workbench.models.settings import configured
from workbench.models.transport.endpoints import Endpoint
from workbench.review.compiler import plans
from workbench.wording.messages.plan import PlanStory


@dataclass(frozen=True)
class Explanation:
    """The words for one preview. The default is that of a practice without an explainer."""

    words: ModelWords | None = None
    preview: Revision | None = None

    def added_to(self, case: Case, revision: Revision) -> Revision:
        """The plan in the model's words or, where they cannot be used, with a warning."""
        if self.words is None or not _needs_words(revision):
            return revision
        try:
            if self.preview is None or not plans.is_same_plan(self.preview, revision):
                raise ModelFailure("explainer_overtaken")
            return plans.in_words(case, revision, self.words)
        except Refusal as refusal:  # also if the words make the message too long
            return plans.in_words(case, revision, _failed(self.words.model, refusal))


class Explainer:
    """For one action or one batch, during which it gives up on a server that is down.

    For a caller whom others wait on, `call_s` shortens each call, and `batch_s` is the time spent
    in calls after which a batch should begin no more.
    """

    def __init__(self, home: Home, *, call_s: float = inf, batch_s: float = inf) -> None:
        self._home, self._left_s = home, batch_s
        self._endpoint: Endpoint | None = None
        self._failure: ModelFailure | None = None
        try:
            self._endpoint = configured(home.path, "explainer")
        except ModelFailure as failure:
            self._failure = failure
        if self._endpoint and call_s < self._endpoint.timeout_s:
            self._endpoint = replace(self._endpoint, timeout_s=call_s)

    @property
    def is_out_of_time(self) -> bool:
        return self._left_s <= 0

    def would_call_for(self, case: Case) -> bool:
        is_working = self._endpoint is not None and self._failure is None
        has_consent = "model" in case.customer.authority.consents
        return is_working and has_consent and case.candidate.targets is not None

    def prepare(
        self, ledgers: Ledgers, preview_of: Callable[[Case], Revision | None]
    ) -> Explanation:
        """Asks about the plan that `preview_of` makes of the customer as they are now.

        Whatever is refused here will be refused again under the lock, and reported there.
        """
        if self._endpoint is None and self._failure is None:
            return Explanation()
        with suppress(Refusal):
            case = read_case(self._home, ledgers)
            if (preview := preview_of(case)) and preview.targets and _needs_words(preview):
                story = plans.story_of(case, preview, preview.targets)
                return Explanation(self._words_for(case, preview, story), preview)
        return Explanation(self._failed(ModelFailure("explainer_overtaken")))

    def _words_for(self, case: Case, preview: Revision, story: PlanStory) -> ModelWords:
        if "model" not in case.customer.authority.consents:
            return self._failed(ModelFailure("model_consent_missing"))
        if self._failure or self._endpoint is None:
            return self._failed(self._failure or ModelFailure("explainer_overtaken"))
        began = monotonic()
        try:
            return explain(self._endpoint, case, preview, story)
        except ModelFailure as failure:
            self._failure = failure if failure.code in SERVER_IS_DOWN else None
            return self._failed(failure)
        finally:
            self._left_s -= monotonic() - began

    def _failed(self, failure: Refusal) -> ModelWords:
        return _failed(self._endpoint.model if self._endpoint else None, failure)


def _needs_words(revision: Revision) -> bool:
    """An operator's own wording is never replaced."""
    return revision.targets is not None and revision.choices.wording is None


def _failed(model: str | None, failure: Refusal) -> ModelWords:
    return ModelWords(role="explainer", model=model, text=None, objections=objections_in(failure))
