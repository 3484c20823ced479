"""Stops a request at a chosen point, so that a test can kill its sender exactly there."""

import threading
from typing import Literal, get_args

from bridge.sandbox.world.faults import Method

Point = Literal["before", "after"]


class Hold:
    """One request, held `before` it takes effect, or `after` that and before it is answered.

    If its client goes away first, a request held before never takes effect.
    """

    def __init__(self, method: Method, point: Point, chat_id: int | None, skip: int) -> None:
        self.method, self.point, self.chat_id, self.skip = method, point, chat_id, skip
        self.reached = threading.Event()
        self.released = threading.Event()

    def wait(self, timeout: float = 20) -> None:
        """Return once a request is being held."""
        if not self.reached.wait(timeout):
            raise TimeoutError(f"no {self.method} was held within {timeout} s")

    def release(self) -> None:
        """Let the request go on, or call the hold off if none has reached it."""
        self.released.set()


class Holds:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holds: list[Hold] = []

    def add(self, method: str, point: Point, chat_id: int | None = None, skip: int = 0) -> Hold:
        """Hold the next call of a method, to one chat if it is named, once `skip` have passed."""
        if point not in get_args(Point):
            raise ValueError("point must be before or after")
        hold = Hold(Method(method), point, chat_id, skip)
        with self._lock:
            self._holds.append(hold)
        return hold

    def catch(self, method: Method, point: Point, chat_id: str) -> Hold | None:
        """The hold that stops this request here, which is then used up."""
        with self._lock:
            for hold in self._holds:
                is_spent = hold.reached.is_set() or hold.released.is_set()
                is_elsewhere = hold.chat_id is not None and str(hold.chat_id) != chat_id
                if is_spent or is_elsewhere or (hold.method, hold.point) != (method, point):
                    continue
                if hold.skip > 0:
                    hold.skip -= 1
                    continue
                hold.reached.set()
                return hold
        return None
