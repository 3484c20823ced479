"""An operator's typed reply, as the choices of an edit."""

from typing import Final

from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from workbench.wording.quantities import Quantity, read_quantities

_FIELDS: Final = {"kcal": "energy_kcal", "protein": "protein_g", "fat": "fat_g"}
_SMALLEST_BARE_KCAL: Final = 800  # no macro is as many grams


def with_targets(choices: Choices, reply: str) -> Choices:
    """Every number must be understood: to drop one quietly would be to approve something else."""
    numbers: dict[str, int] = {}
    for quantity in read_quantities(reply):
        field = _field_of(quantity)
        if field is None or field in numbers or quantity.amount % 1:
            raise Refusal("targets_unreadable")
        numbers[field] = int(quantity.amount)
    if not numbers:
        raise Refusal("targets_unreadable")
    return structs.replace(choices, **numbers)


def with_wording(choices: Choices, reply: str) -> Choices:
    return structs.replace(choices, wording=reply)


def _field_of(quantity: Quantity) -> str | None:
    if quantity.unit is None:
        return "energy_kcal" if quantity.amount >= _SMALLEST_BARE_KCAL else None
    return _FIELDS.get(quantity.unit)
