"""A customer's terms as the fields of a few forms. Saving one leaves the others as they are now."""

import re
from collections.abc import Mapping
from datetime import date
from itertools import count
from typing import Final

from pipelines.history.authority import Authority, Program
from pipelines.records.authority import PURPOSES
from pipelines.records.event import digest_of
from pipelines.records.findings import Refusal
from pipelines.records.units import ONE_DAY
from workbench.inputs import typed
from workbench.roster.current import form_of
from workbench.roster.form import CustomerForm
from workbench.web.page.fields import flattened, nested, plain_name

# Each section's fields, by how their paths begin.
SECTIONS: Final = {
    "profile": (
        "name",
        "language",
        "sex",
        "birth_year",
        "height_cm",
        "weight_kg",
        "pregnant",
        "conditions",
        "review_weekday",
    ),
    "goal": ("program.goal_", "program.extended_through"),
    "program": ("program.", "weight_kg"),
    "consent": ("consent.",),
    "telegram": ("telegram.",),
    "schedule": ("schedule.",),
    "meals": ("meals.",),
    "policy": ("policy.",),
}
_LISTS: Final = ("conditions", "meals.allergies", "meals.exclusions", "meals.preferences")
_NOTICE: Final = "v1"


def present_fields(authority: Authority, program: Program) -> dict[str, str]:
    """The terms as they stand. A schedule's exceptions become rows of a day and a load."""
    fields = flattened(form_of(authority, program))
    exceptions = sorted(authority.schedule.exceptions.items()) if authority.schedule else []
    for place, (day, load) in enumerate(exceptions):
        del fields[f"schedule.exceptions.{day}"]
        fields |= {f"schedule.dated.{place}.day": str(day), f"schedule.dated.{place}.load": load}
    return fields


def blank_fields(today: date) -> dict[str, str]:
    """What fields show before anything has been said in them."""
    fields = {"meals.count": "3", "meals.budget": "standard", "meals.cooking": "full"}
    for purpose in PURPOSES:
        fields |= {
            f"consent.{purpose}.granted_on": str(today),
            f"consent.{purpose}.notice": _NOTICE,
        }
    return fields


def registration_fields(today: date, keys: set[str]) -> dict[str, str]:
    numbered = (f"c{number:03}" for number in count(len(keys) + 1))
    free_key = next(key for key in numbered if key not in keys)
    return blank_fields(today) | {
        "key": free_key,
        "language": "ko",
        "activity": "light",
        "program.starts_on": str(today + ONE_DAY),
        "program.weeks.0.week": "1",
    }


def renewal_fields(authority: Authority, today: date, weight_g: int | None) -> dict[str, str]:
    """A programme that is still to start, or else a new one from the end of the last."""
    last = authority.programs[-1]
    fields = present_fields(authority, last) | {"activity": "light"}
    if last.starts_on > today:
        return fields
    starts_on = max(last.ends_on, today) + ONE_DAY
    kept = {name: text for name, text in fields.items() if not name.startswith("program.weeks.")}
    return kept | {
        "program.starts_on": str(starts_on),
        "program.extended_through": "",  # the customer must agree to it again
        "program.weeks.0.week": "1",
        "weight_kg": f"{(weight_g or authority.profile.weight_g) / 1_000:.1f}",
    }


def versions(present: Mapping[str, str]) -> dict[str, str]:
    """A digest of each section, which its form sends back to show what it was changing."""
    digests = {}
    for section, beginnings in SECTIONS.items():
        own = {name: text for name, text in present.items() if name.startswith(beginnings)}
        digests[section] = digest_of(own)[:12]
    return digests


def with_section(present: Mapping[str, str], section: str, sent: Mapping[str, str]) -> CustomerForm:
    """The present terms with one section as it was sent. Refuses if that has changed meanwhile."""
    if sent.get("seen") != versions(present)[section]:
        raise Refusal("changed_meanwhile")
    own = SECTIONS[section]
    kept = {
        f"{name}:list" if name in _LISTS else name: text
        for name, text in present.items()
        if not name.startswith(own)
    }
    return customer_form(
        kept | {name: text for name, text in sent.items() if plain_name(name).startswith(own)}
    )


def customer_form(fields: Mapping[str, str]) -> CustomerForm:
    table = nested({name: text for name, text in fields.items() if name != "activity"})
    # Nothing at all may have been typed for these, and the errors should still reach their fields.
    table.setdefault("program", {}).setdefault("weeks", [{}])
    if (telegram := table.get("telegram")) and re.fullmatch(r"\d+", telegram.get("chat_id", "")):
        telegram.setdefault("user_id", telegram["chat_id"])  # a private chat has its user's id
    if (schedule := table.get("schedule")) is not None:
        dated = [each for each in schedule.pop("dated", []) if each]
        schedule["exceptions"] = {each.get("day", ""): each.get("load") for each in dated}
    return typed(table, CustomerForm, Refusal("customer_unusable"))
