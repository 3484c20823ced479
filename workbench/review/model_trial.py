"""Puts an invented customer to a model, through the prompts and checks that a real one gets."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

import msgspec

from pipelines.candidates.policy import SHIPPED
from pipelines.records.findings import Finding
from pipelines.records.observations import Observed
from pipelines.records.opinions import Objection
from pipelines.records.units import Language
from workbench.case import Case, locked_case, read_case
from workbench.models.consent import objections_in
from workbench.models.endpoints import Endpoint
from workbench.models.explainer import explain
from workbench.models.failures import ModelFailure
from workbench.models.second_opinion import second_opinion
from workbench.practice import features
from workbench.practice.policy import approve_policy
from workbench.practice.settings import create_home
from workbench.review.compiler import orders, plans
from workbench.roster import enrolment
from workbench.roster.form import CustomerForm

_BY: Final = "trial"
_DAYS: Final = 22


@dataclass(frozen=True)
class Trial:
    text: str | None  # what a customer would be shown, if the checks accept it
    faults: tuple[Finding, ...]  # a second opinion has both if only its Polish call went wrong


def trial(endpoint: Endpoint, language: Language) -> Trial:
    """For the explainer or the second opinion, in a home that lasts no longer than this call."""
    with TemporaryDirectory(prefix="coachbench-trial-") as folder:
        case = _stalled_customer(Path(folder) / "home", language)
        plan = plans.computed_plan(case, orders.Order("computed"))
        if endpoint.role == "explainer" and plan.targets:
            try:
                words = explain(endpoint, case, plan, plans.story_of(case, plan, plan.targets))
            except ModelFailure as failure:
                return _trial(None, objections_in(failure))
            return _trial(words.text, words.objections)
        opinion = second_opinion(endpoint, case, orders.revision_id(case, plan), language)
    if opinion.polish:
        return _trial(opinion.polish.accepted, opinion.polish.objections)
    return _trial(None, opinion.blocks)


def _trial(text: str | None, objections: tuple[Objection, ...]) -> Trial:
    return Trial(text, tuple(each.finding for each in objections))


def _stalled_customer(path: Path, language: Language) -> Case:
    """He has kept to 2,300 kcal for three weeks, and still weighs 78 kg."""
    home = create_home(path)
    approve_policy(home, SHIPPED, _BY)
    features.enable(home, "candidates", _BY)
    start = home.today() - timedelta(days=_DAYS - 1)
    granted = {"granted_on": start, "notice": "trial"}
    form = {
        "key": "invented",
        "name": "Invented Customer",
        "language": language,
        "sex": "male",
        "birth_year": 1990,
        "height_cm": 176,
        "weight_kg": 78.0,
        "consent": {"health_data": granted, "model": granted},
        "program": {
            "starts_on": start,
            "goal_pct_per_week": [-0.75, -0.5],
            "weeks": [{"week": 1, "energy_kcal": 2300, "protein_g": 150, "fat_g": 60}],
        },
    }
    ledgers = enrolment.register(home, [msgspec.convert(form, CustomerForm)], _BY)[0].ledgers
    days = (start + timedelta(days=offset) for offset in range(_DAYS))
    with locked_case(home, ledgers, _BY) as case:
        case.observe(
            *(Observed(flow="import", day=day, weight_g=78_000, energy_kcal=2300) for day in days)
        )
    return read_case(home, ledgers)
