"""Work that goes on in a thread: for as long as the server does, or until it has a result."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


@contextmanager
def in_background(work: Callable[[threading.Event], None], name: str) -> Iterator[None]:
    """When the block ends, the event that the work was given is set, and the work is waited for."""
    stopping = threading.Event()
    thread = threading.Thread(target=work, args=(stopping,), name=name)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def begin(work: Callable[[], T], name: str) -> Future[T]:
    """Unlike an executor's, the thread never keeps a stopping server waiting."""
    result = Future[T]()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:  # for whoever asks for the result
            result.set_exception(error)

    threading.Thread(target=run, name=name, daemon=True).start()
    return result
