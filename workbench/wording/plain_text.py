"""Text in the form in which Telegram would deliver it, so that what is hashed is what arrives."""

import re
from typing import Final

from pipelines.records.findings import Refusal
from pipelines.records.units import nfc

MESSAGE_UNITS: Final = 4_096
CAPTION_UNITS: Final = 1_024
EXCERPT_CHARACTERS: Final = 150  # so that a summary of many long answers is still one message

_LINE_BREAK: Final = re.compile("\r\n?|[\u2028\u2029]")
_DROPPED: Final = re.compile("[\u202a-\u202e\ud800-\udfff]")
_CONTROL: Final = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def normalised(text: str) -> str:
    text = _CONTROL.sub(" ", _DROPPED.sub("", _LINE_BREAK.sub("\n", text)))
    return nfc("\n".join(line.rstrip() for line in text.split("\n")).strip())


def one_message(text: str, limit: int = MESSAGE_UNITS) -> str:
    """Normalised, or refused if it would have to be split: a split plan can arrive in part."""
    text = normalised(text)
    if not fits(text, limit):
        raise Refusal("message_too_long", over=units_in(text) - limit, limit=limit)
    return text


def fits(text: str, limit: int = MESSAGE_UNITS) -> bool:
    return units_in(text) <= limit


def units_in(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def excerpt(text: str, limit: int = EXCERPT_CHARACTERS) -> str:
    """On one line, and cut short if it is long."""
    line = " / ".join(filter(None, text.splitlines()))
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def spaced(*paragraphs: str) -> str:
    """Those that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, paragraphs))
