"""Telegram's limits on sending, which are off until a test or the page's owner switches them on.

Telegram gives round figures and says that short bursts pass; the exact limits are unpublished.
"""

import time

from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from bridge.sandbox.world.chats import Chat
from bridge.sandbox.world.rules import TooManyRequests

OVERALL = RateLimitItemPerSecond(30)
IN_A_CHAT = RateLimitItemPerSecond(3, 3)  # one a second, with a burst of three
IN_A_GROUP = RateLimitItemPerMinute(20)


class Rates:
    """`refused` counts the sends that got a 429 for going too fast."""

    def __init__(self) -> None:
        self.enforced = False
        self.refused = 0
        self._windows = MovingWindowRateLimiter(MemoryStorage())

    def admit(self, chat: Chat) -> None:
        """Count a send, or refuse it without counting it."""
        if not self.enforced:
            return
        limits: list[tuple[RateLimitItem, str]] = [(OVERALL, "all"), (IN_A_CHAT, str(chat.id))]
        if chat.type != "private":
            limits.append((IN_A_GROUP, str(chat.id)))
        windows = [self._windows.get_window_stats(limit, key) for limit, key in limits]
        if full_until := [window.reset_time for window in windows if not window.remaining]:
            self.refused += 1
            raise TooManyRequests(max(full_until) - time.time())
        for limit, key in limits:
            self._windows.hit(limit, key)
