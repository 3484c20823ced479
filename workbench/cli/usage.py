"""Bad usage in the reader's language. Typer words its own errors in English, and has no catalog."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final

import typer

from workbench.wording.phrases import Phrases

_BAD_USAGE: Final = 2
# Typer keeps the classes of these to itself, so they are known by their words.
_TYPERS_OWN: Final = {
    "no_command": r"No such command '(?P<name>.*?)'\.(?: Did you mean (?P<guesses>.*)\?)?",
    "no_option": r"No such option: (?P<name>\S+)(?: \(Possible options: (?P<guesses>.*)\))?",
    "command_missing": r"Missing command\.",
    "missing": r"Missing (?:argument|option) '(?P<name>.*?)'\..*",
    "needs_a_value": r"Option '(?P<name>.*?)' requires .*",
    "takes_no_value": r"Option '(?P<name>.*?)' does not take a value\.",
    "extra": r"Got unexpected extra argument\(s\) \((?P<name>.*)\)",
}


class Misused(typer.BadParameter):
    """Our own complaint about usage: the phrase `usage.<code>`, about the option `hint`."""

    def __init__(self, code: str, hint: str | None = None, /, **params: object) -> None:
        super().__init__(Phrases("en")(f"usage.{code}", **params), param_hint=hint)
        self.code, self.params = code, params


@contextmanager
def usage_in(language: Callable[[], Phrases]) -> Iterator[None]:
    """The language is asked for late, since it may be among the options that the block reads."""
    try:
        yield
    except typer.TyperException as error:
        say, ctx = language(), getattr(error, "ctx", None)
        is_foreign = error.exit_code == _BAD_USAGE and say.language != "en"
        if not (is_foreign and (sentence := _sentence(say, error))):
            raise
        typer.echo(sentence, err=True)
        typer.echo(say("usage.see_help", command=ctx.command_path if ctx else "").strip(), err=True)
        raise typer.Exit(_BAD_USAGE) from None


def _sentence(say: Phrases, error: typer.TyperException) -> str | None:
    """None for what we do not know, which is then left in Typer's words."""
    if isinstance(error, Misused):
        about = error.param_hint or (error.param.get_error_hint() if error.param else "")
        complaint = say(f"usage.{error.code}", **error.params)
        return f"{about}: {complaint}" if about else complaint
    for code, pattern in _TYPERS_OWN.items():
        if found := re.fullmatch(pattern, error.format_message(), re.DOTALL):
            guesses = found.groupdict().get("guesses")
            hint = [say("usage.did_you_mean", guesses=guesses)] if guesses else []
            return " ".join([say(f"usage.{code}", **found.groupdict()), *hint])
    if isinstance(error, typer.BadParameter) and error.param:
        return f"{error.param.get_error_hint()}: {_wanted(say, error.param)}"
    return None


def _wanted(say: Phrases, param: Any) -> str:
    if choices := param.type_descriptor.choices:
        return say("usage.choose", choices=tuple(choices))
    if param.min is not None and param.max is not None:
        return say("usage.between", lowest=param.min, highest=param.max)
    if param.min is not None:
        return say("usage.at_least", lowest=param.min)
    return say("usage.whole_number" if param.bare_type() == "int" else "usage.invalid")
