"""The docs' tables of gates and views are made from the code: `make docs` rewrites them."""

import re

from pipelines.candidates.gates import CHECKS
from pipelines.cohort.views import COLUMNS_OF
from tests.support.paths import DOCS


def gates():
    rows = ["| Gate | Reason | Decision | Holds when | Only warns |", "|---|---|---|---|---|"]
    for check in CHECKS:
        gate, warns = f"{check.gate} {check.gate.name.lower()}", "yes" if check.warns else ""
        rows.append(f"| {gate} | `{check.reason}` | `{check.decision}` | {check.means} | {warns} |")
    return rows


def views():
    rows = ["| View | Holds | Columns |", "|---|---|---|"]
    for name, records in COLUMNS_OF.items():
        columns = ", ".join(f"`{field}`" for each in records for field in each.__struct_fields__)
        rows.append(f"| `{name}` | {records[0].__doc__} | {columns} |")
    return rows


TABLES = {DOCS / "method.md": gates, DOCS / "coach.md": views}


def current(page):
    """The page's text, with its table made afresh between its two markers."""
    name, table = TABLES[page].__name__, "\n".join(TABLES[page]())
    between = rf"(?s)(?<=<!-- {name} -->\n).*?(?=<!-- /{name} -->)"
    text, count = re.subn(between, lambda _: f"{table}\n", page.read_text(encoding="utf-8"))
    assert count == 1
    return text


if __name__ == "__main__":
    for each in TABLES:
        each.write_text(current(each), encoding="utf-8")
