"""The checks on a model's words, measured against the figures that the docs give."""

from pathlib import Path

from tests.drafts.scoring import cases_in, figures, scored

GUIDE = Path(__file__).parents[2] / "docs" / "models.md"


def test_the_docs_give_the_measured_figures(tmp_path):
    cases = cases_in(tmp_path)
    for name in ("held_out", "tuning"):
        assert figures(list(scored(name, cases))) in GUIDE.read_text(encoding="utf-8")
