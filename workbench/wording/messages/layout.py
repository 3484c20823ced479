"""How any message is laid out, and how it states targets."""

from collections.abc import Iterable

from msgspec import structs

from pipelines.records.targets import Macros, Targets
from pipelines.records.units import LOADS, WEEKDAYS, weekday_of
from workbench.wording.phrases import Phrases


def paragraphs(*parts: list[str]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts)


def bullets(lines: Iterable[str]) -> list[str]:
    return [f"- {line}" for line in lines]


def target_paragraphs(say: Phrases, targets: Macros) -> list[list[str]]:
    """The average day, then each kind of day with its weekdays, unless all the days are alike."""
    numbers = structs.asdict(targets.average)
    if not isinstance(targets, Targets) or len({day.carbs_g for day in targets.days}) == 1:
        return [[say("message.daily", **numbers), say("message.macros", **numbers)]]
    standing = {each.load: each for each in targets.standing}
    lines = []
    for load in LOADS:
        weekdays = {weekday_of(day.day) for day in targets.days if day.load == load}
        names = [say(f"weekday.{each}") for each in WEEKDAYS if each in weekdays]
        if names:
            joined = say("message.weekday_separator").join(names)
            lines.append(
                say("message.kind_of_day", weekdays=joined, **structs.asdict(standing[load]))
            )
    return [
        [say("message.average", **numbers), say("message.macros", **numbers)],
        [say("message.by_day"), *lines],
    ]
