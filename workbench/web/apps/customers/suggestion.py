"""A suggested baseline for whatever has been typed so far."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated

from msgspec import Meta

from pipelines.candidates.baseline import Activity, BodyData, Suggestion, suggest_baseline
from pipelines.candidates.policy import GOAL_BP
from pipelines.records.authority import Sex
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from pipelines.records.policy import Policy
from pipelines.records.units import scaled
from workbench.inputs import typed
from workbench.roster.form import BirthYear, Height, Kilograms
from workbench.web.page.fields import nested

_Rate = Annotated[float, Meta(ge=GOAL_BP[0] / 100, le=GOAL_BP[1] / 100)]


class _Needed(Value):
    sex: Sex
    birth_year: BirthYear
    height_cm: Height
    weight_kg: Kilograms
    activity: Activity
    goal_pct_per_week: tuple[_Rate, _Rate] = (0, 0)


def suggestion_for(
    fields: Mapping[str, str], policy: Policy, today: date, estimated_kcal: int | None
) -> Suggestion | None:
    """None until the body data is all there."""
    table = nested(fields)
    table |= table.get("program", {})
    needed = {name: table[name] for name in _Needed.__struct_fields__ if name in table}
    try:
        form = typed(needed, _Needed, Refusal("form_unusable"))
    except Refusal:
        return None
    low, high = form.goal_pct_per_week
    body = BodyData(
        sex=form.sex,
        age=today.year - form.birth_year,
        height_mm=scaled(form.height_cm, 10),
        registered_weight_g=scaled(form.weight_kg, 1_000),
        activity=form.activity,
        goal_low_bp=scaled(low, 100),
        goal_high_bp=scaled(high, 100),
        estimated_kcal=estimated_kcal,
    )
    return suggest_baseline(body, policy)
