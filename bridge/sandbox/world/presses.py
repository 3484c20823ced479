"""Button presses, and the bot's answers to them."""

import secrets
import threading
import time

from bridge.sandbox.world.rules import MAX_ANSWER_CODE_POINTS, BadRequest

# Telegram documents no deadline. 20 seconds has been reported as too late.
ANSWER_WITHIN_S = 15


class Press:
    """`text` is the notice that the bot answered with, which may be empty."""

    def __init__(self) -> None:
        self.id = str(secrets.randbits(62))
        self.made_at = time.monotonic()
        self.answered = threading.Event()
        self.text = ""
        self.is_alert = False

    @property
    def can_be_answered(self) -> bool:
        return not self.answered.is_set() and time.monotonic() - self.made_at <= ANSWER_WITHIN_S

    def answer(self, timeout: float = 20) -> str:
        """Wait for the bot's notice."""
        if not self.answered.wait(timeout):
            raise TimeoutError(f"the bot did not answer the press within {timeout} s")
        return self.text


class Presses:
    def __init__(self) -> None:
        self._presses: dict[str, Press] = {}

    def add(self) -> Press:
        press = Press()
        self._presses[press.id] = press
        return press

    def age(self, seconds: float) -> None:
        for press in list(self._presses.values()):
            press.made_at -= seconds

    def answer(self, id: str, text: str, is_alert: bool) -> None:
        press = self._presses.get(id)
        if press is None or not press.can_be_answered:
            raise BadRequest("query is too old and response timeout expired or query ID is invalid")
        if len(text) > MAX_ANSWER_CODE_POINTS:
            raise BadRequest("MESSAGE_TOO_LONG")
        press.text, press.is_alert = text, is_alert
        press.answered.set()
