"""A limit on how much one person can send, far above what anyone types."""

from collections import defaultdict, deque
from datetime import datetime, timedelta
from typing import Final

from workbench.chat.incoming import Incoming

# Slower than one chat can be answered, so that replies never pile up.
MOST_UPDATES: Final = 300
WITHIN: Final = timedelta(minutes=10)


class Flood:
    """It counts by the updates' own times, so that a backlog after an outage is no flood."""

    def __init__(self) -> None:
        self._times: defaultdict[int, deque[datetime]] = defaultdict(
            lambda: deque(maxlen=MOST_UPDATES)
        )

    def admits(self, update: Incoming) -> bool:
        times = self._times[update.user_id]
        if len(times) == MOST_UPDATES and update.at - times[0] < WITHIN:
            return False
        times.append(update.at)
        return True
