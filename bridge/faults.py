"""One customer's trouble stops nobody else, and is logged without a word of what they said."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pipelines.records.findings import Refusal
from workbench.wording.phrases import Phrases


@contextmanager
def contained(say: Phrases, log: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log(described(say, error))


def described(say: Phrases, error: Exception) -> str:
    """An exception's own text can quote a message, so only its kind and its place are given."""
    if isinstance(error, Refusal):
        return say.refusal(error)
    if isinstance(error, OSError):
        return say("problem.system_error", path=str(error.filename), cause=error.strerror)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return say("bridge.defect", kind=type(error).__name__, place=place)
