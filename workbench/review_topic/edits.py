"""An operator's typed reply, as the choices of an edit."""

import re
from typing import Final

from msgspec import structs

from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from workbench.prose.quantities import read_quantities

_FIELDS: Final = {"kcal": "energy_kcal", "protein": "protein_g", "fat": "fat_g"}
# "2100 단백질 150" and "칼로리 2100": in a sentence, such a number could be anything.
_BARE_ENERGY: Final = re.compile(
    r"(?:^|칼로리|열량|energy|calories):? ?(\d,?\d{3})(?![\d.])(?: ?(?:kcal|칼로리))?",
    re.IGNORECASE,
)
# "-200kcal" and "단백질 20g 올려" say by how much, which is not to what.
_A_CHANGE: Final = re.compile(
    r"[-−–+±] ?\d|올[려리림]|내[려리림]|늘[려리림]|줄[여이임]|높[여이임]|낮[춰추춤]"
    r"|[더덜빼]|추가|[증감][가소량]"
    r"|\b(?:up|down|more|less|fewer|by|add|cut|plus|minus|extra|(?:in|de)crease|raise|lower|reduce)\b",
    re.IGNORECASE,
)


def reads_as_targets(text: str) -> bool:
    return bool(_targets_in(text))


def with_targets(choices: Choices, reply: str) -> Choices:
    numbers = _targets_in(reply)
    if not numbers:
        raise Refusal("targets_unreadable")
    return structs.replace(choices, **numbers)


def with_wording(choices: Choices, reply: str) -> Choices:
    return structs.replace(choices, wording=reply)


def _targets_in(text: str) -> dict[str, int]:
    """Every number or none: to drop one quietly would be to approve something else."""
    if _A_CHANGE.search(text):
        return {}
    numbers: dict[str, int] = {}
    for quantity in read_quantities(_BARE_ENERGY.sub(r" \1 kcal, ", text)):
        field = _FIELDS.get(quantity.unit or "")
        if field is None or field in numbers or quantity.amount % 1:
            return {}
        numbers[field] = int(quantity.amount)
    return numbers
