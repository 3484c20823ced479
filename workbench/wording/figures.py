"""The figures behind a candidate, in an operator's words: its facts, and the energy rule's sum."""

from typing import Final

from msgspec import structs

from pipelines.records.candidate import Candidate
from workbench.wording.lines import Line
from workbench.wording.phrases import Phrases
from workbench.wording.weeks import is_unweighed, weigh_ins

# Each fact, with the field of the snapshot without which there is nothing to say.
_FACTS: Final = {
    "means": "current_mean_g",
    "trend": "trend_weight_g",
    "rate": "rate_bp",
    "weigh_ins": "current_weigh_ins",
    "prior_weigh_ins": "prior_weigh_ins",
    "nutrition_days": "nutrition_days",
    "intake": "intake_mean_kcal",
    "adherence": "intake_ratio_bp",
    "expenditure": "expenditure_kcal",
    "protein": "protein_mean_g",
    "sleep": "sleep_mean_min",
    "condition": "condition_mean_tenths",
    "digestion": "digestion_days",
    "training": "training_reports",
}
_LEFT_OUT_AT_ZERO: Final = ("digestion", "training")
# The estimate runs on without weigh-ins, and these would then only repeat what it assumes.
_ESTIMATED: Final = ("trend", "rate", "expenditure")
_FIRM_WEIGH_INS: Final = 4  # with fewer, an estimated fact is labelled as rough


def quotable(candidate: Candidate) -> dict[str, object]:
    """The parameters for any phrase about it: the fields of its snapshot, situation and limits."""
    figures: dict[str, object] = {}
    for part in filter(None, (candidate.snapshot, candidate.situation, candidate.limits)):
        figures |= structs.asdict(part)
    return figures


def fact_lines(say: Phrases, candidate: Candidate) -> list[Line]:
    """Those that are known, and say something."""
    return [
        fact_line(say, candidate, name)
        for name in _FACTS
        if (figure := _figure(candidate, name)) is not None
        if figure or name not in _LEFT_OUT_AT_ZERO
    ]


def fact_line(say: Phrases, candidate: Candidate, name: str) -> Line:
    label = say(f"fact.{name}")
    if _figure(candidate, name) is None:
        return Line(label, say("common.unknown"))
    if name in _ESTIMATED and weigh_ins(candidate) < _FIRM_WEIGH_INS:
        label = say("fact.rough", label=label)
    return Line(label, say(f"fact.{name}_value", **quotable(candidate)))


def working_lines(say: Phrases, candidate: Candidate) -> list[Line]:
    """The energy rule's sum, line by line, as the pipeline did it. Empty if a gate came first."""
    total, snapshot, situation = candidate.energy_sum, candidate.snapshot, candidate.situation
    if not (total and snapshot and situation and situation.active):
        return []
    lines = {
        "expenditure": say(
            "working.with_doubt", kcal=snapshot.expenditure_kcal, doubt=snapshot.expenditure_sd_kcal
        ),
        "goal": say("working.signed_kcal", kcal=total.goal_kcal),
        "offset": say("working.signed_kcal", kcal=total.offset_kcal),
        "active": say("working.kcal", kcal=situation.active.energy_kcal),
        "need": say("working.signed_kcal", kcal=total.need_kcal),
        "tolerance": say("working.plus_minus", kcal=total.tolerance_kcal),
        "rate": say("working.rate_and_band", **quotable(candidate)),
    }
    if candidate.decision == "adjust_energy" and candidate.targets:
        lines["stepped"] = say("working.signed_kcal", kcal=total.stepped_kcal)
        lines["result"] = say("working.kcal", kcal=candidate.targets.energy_kcal)
    if not total.offset_kcal:
        del lines["offset"]
    return [
        Line(say(f"working.{name}", offset_bp=snapshot.offset_bp), value)
        for name, value in lines.items()
    ]


def _figure(candidate: Candidate, name: str) -> int | None:
    if candidate.snapshot is None or (name in _ESTIMATED and is_unweighed(candidate)):
        return None
    figure: int | None = getattr(candidate.snapshot, _FACTS[name])
    return figure
