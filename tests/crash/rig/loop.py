"""An event loop that never waits and has no threads, so the real bridge runs the same each time."""

import asyncio
import selectors
from datetime import timedelta
from itertools import count

_TURN_S = 1e-5  # time must pass, or a limiter that is a rounding error short would spin
_MOST_TURNS = 20_000


class _Hurried(selectors.SelectSelector):
    """Where a real loop would sleep, this moves the clock on."""

    def __init__(self, clock):
        super().__init__()
        self.clock, self.elapsed_s, self._turns = clock, 0.0, count()

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and nothing will wake one"
        assert next(self._turns) != _MOST_TURNS, "the bridge spins, or does not stop"
        passing_s = max(timeout, _TURN_S)
        self.elapsed_s += passing_s
        self.clock.now += timedelta(seconds=passing_s)
        return []


class Loop(asyncio.SelectorEventLoop):
    """`meanwhile` is called before each piece of work that would go to a thread."""

    def __init__(self, clock, meanwhile):
        self._hurried, self._meanwhile = _Hurried(clock), meanwhile
        super().__init__(self._hurried)

    def time(self):
        return self._hurried.elapsed_s

    def run_in_executor(self, executor, function, *arguments):
        async def work():
            self._meanwhile()
            return function(*arguments)

        return self.create_task(work())


def monotonic():
    return asyncio.get_running_loop().time()
