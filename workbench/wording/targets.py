"""Targets in an operator's words: in one line, or beside those that they would replace."""

from dataclasses import dataclass
from typing import Final

from msgspec import structs

from pipelines.records.targets import Macros
from workbench.wording.phrases import Phrases

_COMPARED: Final = ("energy_kcal", "carbs_g", "protein_g", "fat_g")


@dataclass(frozen=True)
class Compared:
    name: str
    label: str
    before: str
    after: str
    change: str  # empty where there is none


def targets_text(say: Phrases, targets: Macros | None) -> str:
    if targets is None:
        return say("common.unknown")
    return say("about.targets_value", **structs.asdict(targets.average))


def compared(say: Phrases, before: Macros | None, after: Macros | None) -> list[Compared]:
    """A row for energy and for each macro, or none if there are no targets to show."""
    if after is None:
        return []
    rows = []
    for name in _COMPARED:
        old, new = getattr(before, name, None), getattr(after, name)
        change = say.format(new - old, "+n") if old and old != new else ""
        label = say(f"macro.{name}")
        rows.append(Compared(name, label, say.format(old, "n"), say.format(new, "n"), change))
    return rows


def energy_change_text(say: Phrases, before: Macros | None, after: Macros | None) -> str:
    """The cut or the raise as a headline. Empty if energy stays, or either side is unknown."""
    if before is None or after is None or before.energy_kcal == after.energy_kcal:
        return ""
    change = after.energy_kcal - before.energy_kcal
    return say("headline.cut" if change < 0 else "headline.raise", change_kcal=abs(change))
