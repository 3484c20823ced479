"""An operator's typed reply, as the choices of an edit."""

import re
from typing import Final

from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from workbench.wording.quantities import read_quantities

_FIELDS: Final = {"kcal": "energy_kcal", "protein": "protein_g", "fat": "fat_g"}
# "2100 단백질 150" and "칼로리 2100": in a sentence, such a number could be anything.
_BARE_ENERGY: Final = re.compile(
    r"(?:^|칼로리|열량|energy|calories):? ?(\d,?\d{3})(?![\d.])(?: ?(?:kcal|칼로리))?",
    re.IGNORECASE,
)


def with_targets(choices: Choices, reply: str) -> Choices:
    """Every number must be understood: to drop one quietly would be to approve something else."""
    numbers: dict[str, int] = {}
    for quantity in read_quantities(_BARE_ENERGY.sub(r" \1 kcal, ", reply)):
        field = _FIELDS.get(quantity.unit or "")
        if field is None or field in numbers or quantity.amount % 1:
            raise Refusal("targets_unreadable")
        numbers[field] = int(quantity.amount)
    if not numbers:
        raise Refusal("targets_unreadable")
    return structs.replace(choices, **numbers)


def with_wording(choices: Choices, reply: str) -> Choices:
    return structs.replace(choices, wording=reply)
