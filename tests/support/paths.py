"""Where the repository's own files are, wherever the tests are run from."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
SAMPLES = ROOT / "data-samples"
