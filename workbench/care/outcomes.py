"""What a repair would do and what a restore has done, in words, for a terminal or a screen."""

from dataclasses import asdict
from datetime import datetime

from workbench.care.mending import Mend
from workbench.care.restoring import Restored
from workbench.wording.phrases import Phrases


def outlook_lines(say: Phrases, mends: list[Mend]) -> list[str]:
    """A line for each damaged stream."""
    return [_outlook(say, each) for each in mends if each.is_damaged]


def restored_lines(say: Phrases, restored: Restored, made_at: datetime) -> list[str]:
    lines = [
        say(f"restored.{name}", count=count, moment=made_at)
        for name, count in asdict(restored).items()
        if count or name == "customers"
    ]
    return [*lines, say("restored.sending_is_off")]


def _outlook(say: Phrases, mend: Mend) -> str:
    outlook = "whole" if mend.is_whole else "loses" if mend.lost_rows else "may_lose"
    counts = {"rows": len(mend.lines), "lost": mend.lost_rows}
    return say(f"mend.{outlook}", stream=mend.stream.name, **counts)
