"""The bridge's log. It never holds a word of what anybody said."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pipelines.records.findings import Refusal
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class Log:
    say: Phrases
    write: Callable[[str], None]

    def tell(self, name: str, /, **params: object) -> None:
        self.write(self.say(name, **params))

    def error(self, error: Exception) -> None:
        self.write(described(self.say, error))

    @contextmanager
    def contained(self) -> Iterator[None]:
        """Logs whatever the block raises, so that one customer's trouble stops nobody else."""
        try:
            yield
        except Exception as error:
            self.error(error)


def described(say: Phrases, error: Exception) -> str:
    """An exception's own text can quote a message, so only its kind and its place are given."""
    if isinstance(error, Refusal):
        return say.refusal(error)
    if isinstance(error, OSError):
        return say("problem.system_error", path=str(error.filename), cause=error.strerror)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return say("bridge.defect", kind=type(error).__name__, place=place)
