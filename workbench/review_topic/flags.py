"""The question before flags are cleared. Its record names them, so its reply clears no others."""

from typing import Final

from pipelines.history.diary import Flag
from workbench.case import Case

CLEAR: Final = "clear_flags"


def still_open(case: Case) -> list[Flag]:
    return case.customer.open_flags(case.today)


def question_about(flags: list[Flag]) -> str:
    return " ".join([CLEAR, *(flag.event for flag in flags)])


def named_by(question: str) -> list[str]:
    return question.split()[1:]
