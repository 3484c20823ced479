"""The table of gates in the docs is made from the code: `make docs` rewrites it."""

import re
from pathlib import Path

from pipelines.candidates.gates import GATES
from workbench.wording.phrases import Phrases

PAGE = Path(__file__).parents[2] / "docs" / "method.md"


def with_current_gates(page):
    say = Phrases("en")
    rows = ["| Gate | Reason | Decision | What to do |", "|---|---|---|---|"]
    for gate in GATES:
        remedy = say(f"next.{gate.reason}")
        rows.append(f"| {gate.number} | `{gate.reason}` | `{gate.decision}` | {remedy} |")
    table = "\n".join(rows)
    return re.sub(r"(?s)(?<=<!-- gates -->\n).*?(?=<!-- /gates -->)", lambda _: f"{table}\n", page)


if __name__ == "__main__":
    PAGE.write_text(with_current_gates(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
