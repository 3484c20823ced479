"""The import rules can fail: each is shown a copy of the source that breaks it."""

import shutil
import subprocess

from tests.support.paths import ROOT
from tests.support.processes import BIN

TRESPASSES = {
    "Imports point back up the flow of data": ("workbench/times.py", "bridge.transport"),
    "The parts of pipelines": ("pipelines/records/units.py", "pipelines.frames"),
    "The stages of the importers": ("pipelines/importers/options.py", "pipelines.importers.reader"),
    "The parts of meals": ("pipelines/meals/costs.py", "pipelines.meals.planning"),
    "The parts of models": ("workbench/models/failures.py", "workbench.models.settings"),
    "The parts of review": ("workbench/review/staleness.py", "workbench.review.actions.deciding"),
    "The parts of workbench": ("workbench/shelf.py", "workbench.review.blocking"),
    "The parts of the command line": ("workbench/cli/shell.py", "workbench.cli.commands.care"),
    "The parts of the web site": ("workbench/web/page/forms.py", "workbench.web.apps.listing"),
    "The parts of the bridge": ("bridge/transport.py", "bridge.courier"),
    "Only the transport speaks to Telegram": ("bridge/courier.py", "telegram"),
    "Only the models' clients speak to a model": ("workbench/models/transport/call.py", "openai"),
    "The sandbox imports nothing of ours": ("bridge/sandbox/__init__.py", "pipelines.frames"),
    "Pipelines have no network, screen or sentences": ("pipelines/frames.py", "httpx"),
}


def test_each_import_rule_notices_a_trespass(tmp_path):
    for package in ("pipelines", "workbench", "bridge"):
        shutil.copytree(
            ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for file, module in TRESPASSES.values():
        with (tmp_path / file).open("a") as source:
            source.write(f"import {module}\n")

    report = subprocess.run(
        [BIN / "lint-imports", "--no-cache"], cwd=tmp_path, capture_output=True, text=True
    )
    for rule in TRESPASSES:
        assert f"{rule} BROKEN" in report.stdout
    assert "0 kept" in report.stdout
