"""An event loop that never waits and has no threads, so the real bridge runs the same each time."""

import asyncio
import selectors
from datetime import timedelta


class _Hurried(selectors.SelectSelector):
    """Where a real loop would sleep, this moves the clock on."""

    def __init__(self, clock):
        super().__init__()
        self.clock, self.elapsed_s = clock, 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits, and nothing will wake one"
        self.elapsed_s += timeout
        self.clock.now += timedelta(seconds=timeout)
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
