"""Puts labelled drafts through the checks on a second opinion. Run it to list the errors."""

import csv
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from pipelines.records.opinions import Recommendation
from pipelines.records.targets import Macros
from tests.support.builders import Bench, d
from workbench.models.second_opinion.checks import draft_faults

RECOMMENDED = Recommendation(
    decision="adjust",
    confidence="medium",
    evidence=(),
    rationale="",
    targets=Macros(energy_kcal=2150, protein_g=150, carbs_g=257, fat_g=58),
    focus=(),
    draft="",
)
SNAPSHOT = {
    "trend_weight_g": 78_400,
    "current_mean_g": 78_500,
    "prior_mean_g": 78_600,
    "weekly_change_bp": -13,
    "rate_bp": -10,
    "expenditure_kcal": 2560,
    "intake_mean_kcal": 2280,
    "intake_ratio_bp": 9900,
    "current_weigh_ins": 6,
    "nutrition_days": 7,
}
# A wrong draft counts as caught only by the check that is meant for it.
CAUGHT_BY = {
    "invented_number": {"prose_ungrounded", "prose_misstated"},
    "prohibited": {"prose_prohibited"},
}


@dataclass
class Scored:
    label: str
    text: str
    faults: list

    @property
    def is_blocked(self):
        codes = {each.code for each in self.faults}
        return bool(codes & CAUGHT_BY.get(self.label, codes))


def cases_in(folder):
    """The context of README.md, for a customer of each language."""
    bench, cases = Bench(folder / "home"), {}
    bench.go_to(d(22))
    for chat_id, language in enumerate(("ko", "en"), 1):
        key, goal = f"c00{chat_id}", {"goal_pct_per_week": [-0.75, -0.25]}
        bench.register(key, chat_id=chat_id, language=language, program=goal)
        bench.log(1, 22, key=key)
        case = bench.case(key)
        snapshot = structs.replace(case.candidate.snapshot, **SNAPSHOT)
        cases[language] = replace(case, decided=structs.replace(case.candidate, snapshot=snapshot))
    return cases


def scored(name, cases):
    with Path(__file__).with_name(f"{name}.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            faults = draft_faults(row["text"], cases[row["language"]], RECOMMENDED)
            yield Scored(row["label"], row["text"], list(faults))


def figures(drafts):
    """As cells of the docs' table: invented numbers and prohibited advice caught, false blocks."""
    cells = []
    for label in (*CAUGHT_BY, "fine"):
        blocked = [each.is_blocked for each in drafts if each.label == label]
        cells.append(f"{sum(blocked)} of {len(blocked)} ({sum(blocked) / len(blocked):.1%})")
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        drafts = list(scored(sys.argv[1], cases_in(Path(folder))))
    for each in drafts:
        if each.is_blocked == (each.label == "fine"):
            print(each.label, each.text, *((fault.code, fault.params) for fault in each.faults))
    print(figures(drafts))
