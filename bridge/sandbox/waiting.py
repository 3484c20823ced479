"""Lets the server wait for what another thread does, without a thread for each waiter."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import TypeVar

Found = TypeVar("Found")

_LOOK_EVERY_S = 0.05


async def until(look: Callable[[], Found], timeout: float = math.inf) -> Found:
    """What `look` finds, or its last empty answer once time is up."""
    deadline = time.monotonic() + timeout
    while not (found := look()) and time.monotonic() < deadline:
        await asyncio.sleep(_LOOK_EVERY_S)
    return found
