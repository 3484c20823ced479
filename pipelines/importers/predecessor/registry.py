"""The predecessor's list of customers as the rows of a roster sheet. What it lacks stays blank."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

from msgspec import Struct

from pipelines.importers.files.sources import Source

_Cell = str | int | float | None

_IN_A_PROFILE: Final = "customers/registry.json"
_NO_TOPIC: Final = ("0", "1")  # Telegram has no id for a plain chat, and refuses General's


class _Week(Struct):
    week: _Cell = None
    calories_kcal: _Cell = None
    protein_g: _Cell = None
    fat_g: _Cell = None
    carbs_g: _Cell = None
    carbohydrate_g: _Cell = None


class _Plan(Struct):
    starts_on: _Cell = None
    weeks: list[_Week] = []


class _Address(Struct):
    user_id: _Cell = None
    chat_id: _Cell = None
    topic_id: _Cell = None


class _Consent(Struct):
    granted: bool = False
    recorded_on: _Cell = None
    notice_version: _Cell = None


class _Schedule(Struct):
    daily_time: _Cell = None


class _Customer(Struct):
    customer_key: str
    display_name: _Cell = None
    enabled: bool = True
    telegram: _Address | None = None
    ai_processing_consent: _Consent | None = None
    schedule: _Schedule | None = None
    plan: _Plan | None = None


class _Registry(Struct):
    customers: list[_Customer]


def registry_in(path: Path) -> Path:
    """The registry of a profile folder. Any other path stands for itself."""
    return path / _IN_A_PROFILE if (path / _IN_A_PROFILE).is_file() else path


def is_registry(source: Source) -> bool:
    return b'"customers"' in source.head and b'"customer_key"' in source.head


def registry_rows(source: Source) -> list[dict[str, str]]:
    """Cells by the plain names of the roster's columns. Later weeks have rows of their own."""
    registry = source.json(_Registry, otherwise="registry_unreadable")
    return [
        {name: str(cell) for name, cell in row.items() if cell is not None}
        for customer in registry.customers
        for row in _rows(customer)
    ]


def _rows(customer: _Customer) -> Iterator[dict[str, _Cell]]:
    plan, schedule = customer.plan or _Plan(), customer.schedule or _Schedule()
    first, *later = list(_steps(plan)) or [{}]
    yield {
        "key": customer.customer_key,
        "name": customer.display_name,
        "starts_on": plan.starts_on,
        "paused": None if customer.enabled else "yes",
        **first,
        **_address(customer.telegram),
        **_consent(customer.ai_processing_consent),
        "prompt_at": schedule.daily_time if customer.telegram else None,
    }
    yield from ({"key": customer.customer_key, **step} for step in later)


def _steps(plan: _Plan) -> Iterator[dict[str, _Cell]]:
    """The weeks in which the targets change."""
    before = None
    for number, week in enumerate(plan.weeks, 1):
        targets = {
            "energy_kcal": week.calories_kcal,
            "protein_g": week.protein_g,
            "fat_g": week.fat_g,
            "carbs_g": week.carbohydrate_g if week.carbs_g is None else week.carbs_g,
        }
        if targets != before:
            yield {"week": week.week or number, **targets}
        before = targets


def _address(address: _Address | None) -> dict[str, _Cell]:
    if address is None:
        return {}
    topic_id = None if str(address.topic_id) in _NO_TOPIC else address.topic_id
    return {"user_id": address.user_id, "chat_id": address.chat_id, "topic_id": topic_id}


def _consent(consent: _Consent | None) -> dict[str, _Cell]:
    if consent is None or not consent.granted:
        return {}
    return {"consent_model": consent.recorded_on, "model_notice": consent.notice_version}
