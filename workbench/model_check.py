"""Whether a role's model works as it is set up, tried on nothing but invented data.

The invented customer goes through the same prompts and checks as a real one.
"""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Final, Literal

import msgspec

from pipelines.candidates.policy import SHIPPED
from pipelines.records.findings import Finding, finding
from pipelines.records.observations import Observed
from pipelines.records.opinions import Objection
from pipelines.records.units import Language
from workbench.case import Case, locked_case, read_case
from workbench.models.explainer.asking import explain
from workbench.models.failures import ModelFailure, objections_in
from workbench.models.readiness import readiness_of
from workbench.models.second_opinion.asking import second_opinion
from workbench.models.selector.contract import LINES, ask_for_a_variant
from workbench.models.transport import clients
from workbench.models.transport.endpoints import Endpoint, Role
from workbench.practice import features
from workbench.practice.policy import approve_policy
from workbench.practice.settings import create_home
from workbench.review.compiler import orders, plans
from workbench.roster import enrolment
from workbench.roster.form import CustomerForm
from workbench.wording.phrases import Phrases

_BY: Final = "trial"
_DAYS: Final = 22


@dataclass(frozen=True)
class Checked:
    role: Role
    endpoint: Endpoint | None
    problems: tuple[Finding, ...] = ()
    sample: str | None = None  # what the invented customer would have read
    took_s: float | None = None  # None if no model was asked

    @property
    def state(self) -> Literal["off", "passed", "failed"]:
        if self.problems:
            return "failed"
        return "passed" if self.endpoint else "off"

    def verdict(self, say: Phrases) -> str:
        return say(f"model_check.{self.state}", tenths=round(10 * (self.took_s or 0)))


@dataclass(frozen=True)
class Answer:
    text: str | None  # what a customer would be shown, if the checks accept it
    faults: tuple[Finding, ...]  # a second opinion has both if only its Polish call went wrong


def check(home_path: Path, role: Role, language: Language) -> Checked:
    """Of the home it reads only the settings and the key, and it writes nothing there."""
    readiness = readiness_of(home_path, role)
    endpoint = readiness.endpoint
    if readiness.failure:
        return Checked(role, endpoint, readiness.failure.findings)
    if endpoint is None:
        return Checked(role, None)
    clients.load(endpoint)
    started = monotonic()
    tried = _selector_trial(endpoint) if role == "selector" else trial(endpoint, language)
    took_s = round(monotonic() - started, 1)
    return Checked(role, endpoint, _with_remedy(tried.faults), tried.text, took_s)


def trial(endpoint: Endpoint, language: Language) -> Answer:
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


def _selector_trial(endpoint: Endpoint) -> Answer:
    try:
        return Answer(LINES[ask_for_a_variant(endpoint)], ())
    except ModelFailure as failure:
        return Answer(None, failure.findings)


def _with_remedy(faults: tuple[Finding, ...]) -> tuple[Finding, ...]:
    """The transport's faults name their own. The others only say what is wrong with a text."""
    if faults and not faults[0].code.startswith("model_"):
        return (finding("model_text_rejected"), *faults)
    return faults


def _trial(text: str | None, objections: tuple[Objection, ...]) -> Answer:
    return Answer(text, tuple(each.finding for each in objections))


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
