"""Problems as data: a code with parameters, which `workbench.wording` turns into a sentence."""

from collections.abc import Iterable
from datetime import date
from typing import Any, Self

from msgspec import Struct

Param = str | int | date | tuple[str, ...] | None


class Finding(Struct, frozen=True):
    """One problem. Its parameters say where it is and what would settle it."""

    code: str
    params: dict[str, Param] = {}


def finding(code: str, /, **params: Param) -> Finding:
    return Finding(code, params)


class Refusal(Exception):
    """An expected failure, after which nothing has been written.

    Its text is the code alone, so that a traceback or a log never shows a health value.
    """

    def __init__(self, code: str, /, **params: Param) -> None:
        super().__init__(code)
        self.finding = Finding(code, params)
        self.details: tuple[Finding, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles whole, whatever a subclass's constructor takes, to come back from a worker."""
        return Exception.__new__, (type(self), self.code), vars(self)

    @property
    def code(self) -> str:
        return self.finding.code

    def because(self, details: Iterable[Finding]) -> Self:
        """Attach every cause, so that they can all be mended in one go."""
        self.details = tuple(details)
        return self
