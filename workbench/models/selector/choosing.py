"""Which line a confirmation carries. Whatever goes wrong, it is the canonical one."""

from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Final, Self

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.event import digest_of
from pipelines.records.findings import Refusal
from workbench.models.failures import ModelFailure
from workbench.models.selector import telemetry
from workbench.models.selector.contract import LINES, QUESTION, Variant, ask_for_a_variant
from workbench.models.selector.decisions import AttemptStarted, Decisions, Finalized
from workbench.models.selector.telemetry import Outcome, Surface
from workbench.models.settings import Mode, SelectorSettings, endpoint_of, role_settings
from workbench.models.transport import clients
from workbench.models.transport.call import require_ready
from workbench.models.transport.endpoints import Endpoint

_OUTCOMES: Final[dict[str, Outcome]] = {  # any other failure is a `provider_error`
    "model_prohibited": "provider_disallowed",
    "model_provider_unknown": "provider_disallowed",
    "model_host_unlisted": "provider_disallowed",
    "model_selector_not_local": "provider_disallowed",
    "model_base_url_missing": "provider_disallowed",
    "model_api_unsupported": "unsupported_transport",
    "model_extra_missing": "unsupported_transport",
    "model_timeout": "timeout",
    "model_not_the_api": "invalid_response",
    "model_declined": "invalid_response",
    "model_reply_unfinished": "invalid_response",
    "model_reply_empty": "invalid_response",
    "model_reply_too_large": "invalid_response",
    "model_reply_malformed": "invalid_response",
    "model_choice_not_offered": "validation_rejected",
}


@dataclass(frozen=True)
class Slotted:
    """A message, with the place of its one line that may vary, if it has one."""

    text: str
    slot: slice | None = None


@dataclass(frozen=True)
class _Result:
    outcome: Outcome
    variant: Variant = "canonical"
    latency_ms: int | None = None

    @property
    def shown(self) -> Variant:
        return self.variant if self.outcome in ("selected", "replay_selected") else "canonical"


@dataclass(frozen=True)
class Selector:
    home: Home
    settings: SelectorSettings | None
    is_misconfigured: bool = False

    @classmethod
    def of(cls, home: Home) -> Self:
        try:
            return cls(home, role_settings(home.path, SelectorSettings))
        except ModelFailure:
            return cls(home, None, is_misconfigured=True)

    @property
    def mode(self) -> Mode:
        return self.settings.mode if self.settings else "disabled"

    @property
    def may_ask(self) -> bool:
        return self._why_off("daily") is None

    def warm_up(self) -> None:
        """So that no customer waits for a library to be imported."""
        if self.settings and self.may_ask:
            with suppress(ModelFailure):
                clients.load(self._endpoint(self.settings))

    def worded(self, message: Slotted, ledgers: Ledgers, event_id: str) -> str:
        """The confirmation of that check-in or correction, with its line chosen.

        If `may_ask`, this can take the whole deadline.
        """
        try:
            result = self._decide(message, Decisions(self.home, ledgers), f"daily:{event_id}")
        except (Refusal, OSError):
            result = _Result("decision_store_unavailable")
        except Exception:  # such as a broken library, which may not cost the confirmation either
            result = _Result("provider_error")
        self._report("daily", result)
        if message.slot is None or result.shown == "canonical":
            return message.text
        before, after = message.text[: message.slot.start], message.text[message.slot.stop :]
        return before + LINES[result.shown] + after

    def pass_over(self, surface: Surface) -> None:
        """Counts a new weekly report or operator's card, which has no slot."""
        self._report(surface, _Result(self._why_off(surface) or "no_eligible_slot"))

    def _decide(self, message: Slotted, decisions: Decisions, key: str) -> _Result:
        why_off = self._why_off("daily")
        if message.slot is None:
            return _Result(why_off or "no_eligible_slot")
        if message.text[message.slot] != LINES["canonical"]:
            return _Result("validation_rejected")
        if replayed := _replayed(decisions, key):
            return replayed
        if why_off or self.settings is None:
            return _Result(why_off or "disabled")
        try:
            endpoint = self._endpoint(self.settings)
        except ModelFailure as failure:
            return _failed(failure)
        attempt = AttemptStarted(
            key=key,
            surface="daily",
            mode="shadow" if self.mode == "shadow" else "enabled",
            text_digest=digest_of(message.text),
            request_digest=digest_of(QUESTION.content),
        )
        if not decisions.claim(attempt):
            return _replayed(decisions, key) or _Result("decision_store_unavailable")
        return _recorded(decisions, attempt, _asked(endpoint, attempt))

    def _endpoint(self, settings: SelectorSettings) -> Endpoint:
        endpoint = endpoint_of(self.home.path, settings)
        require_ready(endpoint)
        return endpoint

    def _why_off(self, surface: Surface) -> Outcome | None:
        if self.settings is None:
            return "invalid_config" if self.is_misconfigured else "disabled"
        switches = {"daily": self.settings.daily, "weekly": self.settings.weekly}
        return None if self.mode != "disabled" and switches.get(surface, True) else "disabled"

    def _report(self, surface: Surface, result: _Result) -> None:
        """A practice that has no table for the selector gets no file for it either."""
        if self.settings or result.outcome != "disabled":
            telemetry.emit(self.home, surface, self.mode, result.outcome, result.latency_ms)


def _replayed(decisions: Decisions, key: str) -> _Result | None:
    match decisions.earlier(key):
        case None:
            return None
        case Finalized(outcome="selected", variant=variant):
            return _Result("replay_selected", variant)
        case Finalized():
            return _Result("replay_canonical")
        case _:
            return _Result("claim_incomplete_canonical")


def _asked(endpoint: Endpoint, attempt: AttemptStarted) -> _Result:
    started = monotonic()
    try:
        variant = ask_for_a_variant(endpoint)
    except ModelFailure as failure:
        return _failed(failure, _since_ms(started))
    outcome: Outcome = "shadow_selected" if attempt.mode == "shadow" else "selected"
    return _Result(outcome, variant, _since_ms(started))


def _recorded(decisions: Decisions, attempt: AttemptStarted, result: _Result) -> _Result:
    """A choice is used only once it is on the disk."""
    try:
        is_in_time = decisions.finalize(attempt, result.outcome, result.variant)
    except (Refusal, OSError):
        return _Result("decision_store_unavailable", latency_ms=result.latency_ms)
    if is_in_time:
        return result
    return _Result("claim_incomplete_canonical", latency_ms=result.latency_ms)


def _failed(failure: ModelFailure, latency_ms: int | None = None) -> _Result:
    return _Result(_OUTCOMES.get(failure.code, "provider_error"), latency_ms=latency_ms)


def _since_ms(started: float) -> int:
    return round((monotonic() - started) * 1_000)
