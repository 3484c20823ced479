"""A limit on how much one person can send, far above what anyone types."""

from collections import deque
from datetime import datetime, timedelta
from typing import Final

from workbench.chat.incoming import Incoming

# Slower than one chat can be answered, so that replies never pile up.
MOST_UPDATES: Final = 300
WITHIN: Final = timedelta(minutes=10)
MOST_PEOPLE: Final = 10_000  # who are counted at a time


class Flood:
    """It counts by the updates' own times, so that a backlog after an outage is no flood."""

    def __init__(self) -> None:
        self._times: dict[int, deque[datetime]] = {}  # by user, the least recently heard first

    def admits(self, update: Incoming) -> bool:
        times = self._times.pop(update.user_id, None) or deque(maxlen=MOST_UPDATES)
        is_admitted = len(times) < MOST_UPDATES or update.at - times[0] >= WITHIN
        if is_admitted:
            times.append(update.at)
        self._times[update.user_id] = times
        if len(self._times) > MOST_PEOPLE:  # anybody at all can write to the bot
            del self._times[next(iter(self._times))]
        return is_admitted
