"""A form as a template sees it: what was typed is kept, and each problem stands by its field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Self

from msgspec import structs

from pipelines.records.event import digest_of
from pipelines.records.findings import Finding, Refusal
from workbench.web.page.fields import plain_name
from workbench.wording.phrases import Phrases

# Findings that name a rule and not a field, with the field that would mend each.
_FIELD_FOR: Final = {
    "protein_too_low": "protein_g",
    "protein_too_high": "protein_g",
    "fat_too_low": "fat_g",
    "fat_too_high": "fat_g",
    "protein_min_mg_per_kg": "protein_g_per_kg",
    "protein_max_mg_per_kg": "protein_g_per_kg",
    "policy_protein_reversed": "protein_g_per_kg",
    "fat_min_mg_per_kg": "fat_g_per_kg",
    "policy_step_uneven": "step_kcal",
    "deficit_max_bp": "deficit_pct",
    "customer_exists": "key",
    "chat_in_use": "telegram.chat_id",
    "baseline_immutable": "program.starts_on",
    "note_states_other_targets": "wording",
    "message_too_long": "wording",
    "note": "wording",
    "too_many_actions": "actions",
    "FROM": "day",
    "TO": "last_day",
    "weight_g": "weight_kg",
}


@dataclass(frozen=True)
class Attempt:
    """What was last sent from a form, and why it was refused, if it was."""

    fields: Mapping[str, str]
    refusal: Refusal | None = None
    refused_fields: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def refused(cls, fields: Mapping[str, str], refusal: Refusal) -> Self:
        return cls(fields, refusal, fields)

    @property
    def mended(self) -> set[str]:
        """The places that have been typed in since the refusal."""
        names = (
            name for name, text in self.fields.items() if text != self.refused_fields.get(name)
        )
        return {_place_of(name) for name in names}


@dataclass(frozen=True)
class Form:
    say: Phrases
    name: str
    initial: Mapping[str, str] = field(default_factory=dict)
    attempt: Attempt | None = None
    subject: str = ""  # the id that it is sent with
    round: int = 0  # how often it has been accepted or opened

    @property
    def stamp(self) -> str:
        """The browser clears what was typed just when this changes.

        It does when the stored values do, so that nothing typed is saved over a change unseen.
        """
        return digest_of([self.name, self.subject, self.round, self.value("seen")])[:12]

    def value(self, name: str) -> str:
        return self._typed.get(name, self.initial.get(name, ""))

    def label(self, name: str) -> str:
        """The phrase for the longest ending of the path that has one."""
        parts = [part for part in name.split(".") if not part.isdecimal()]
        names = (f"label.{'.'.join(parts[start:])}" for start in range(len(parts)))
        return next((self.say(each) for each in names if self.say.has(each)), name)

    def error(self, name: str) -> str:
        """The problems that stand by this field."""
        return "\n".join(
            self._sentence(each, name) for each, place in self._placed if place == name
        )

    @property
    def problem(self) -> str:
        """What belongs by no field or, if everything does, a pointer to the fields."""
        if not (self._placed and self.attempt and (refusal := self.attempt.refusal)):
            return ""
        loose = [each for each, place in self._placed if place is None]
        if not loose:
            return self.say("screen.see_fields")
        lines = [refusal.finding, *loose] if refusal.details else loose
        return "\n".join(self._sentence(each, None) for each in lines)

    @cached_property
    def _typed(self) -> dict[str, str]:
        fields = self.attempt.fields if self.attempt else {}
        return {plain_name(name): text for name, text in fields.items() if "password" not in name}

    @cached_property
    def _placed(self) -> list[tuple[Finding, str | None]]:
        """Each problem with its field, if it has one, less those whose field has been retyped."""
        if not (self.attempt and (refusal := self.attempt.refusal)):
            return []
        places = [_place_of(name) for name in self.attempt.fields]
        placed = [(each, _place(each, places)) for each in refusal.details or [refusal.finding]]
        return [(each, place) for each, place in placed if place not in self.attempt.mended]

    def _sentence(self, found: Finding, place: str | None) -> str:
        path = place or found.params.get("field")
        label = self.label(_dotted(path)) if isinstance(path, str) else None
        labelled = structs.replace(found, params=found.params | {"label": label})
        return self.say.finding_on_screen(labelled)


def _place_of(name: str) -> str:
    """A pair of fields, `x.0` and `x.1`, has one place."""
    return re.sub(r"\.\d+$", "", plain_name(name))


def _place(found: Finding, places: list[str]) -> str | None:
    """The field that the finding is about."""
    params = found.params
    path = _dotted(str(params.get("field") or params.get("setting") or found.code))
    path = _FIELD_FOR.get(path, path)
    if bound := params.get("bound"):
        mends = _FIELD_FOR.get(str(bound), "energy_kcal")
        path = f"{path}.{mends}" if "field" in params else mends
    if path in places:
        return path
    return next((each for each in places if each.endswith(f".{path}")), None)


def _dotted(path: str) -> str:
    """`weeks[1]` counts from one, as people do; the fields count from zero."""
    return re.sub(r"\[(\d+)\]", lambda found: f".{int(found[1]) - 1}", path)
