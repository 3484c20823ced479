"""The docs' commands run, their links lead somewhere, and what is generated is current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from tests.docs.generated import TABLES, current
from workbench.cli.main import app
from workbench.demo.building import build_demo

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", TABLES, ids=lambda page: page.name)
def test_generated_tables_are_current(page):
    assert current(page) == page.read_text(encoding="utf-8"), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readmes_commands_run(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data-samples", tmp_path / "data-samples")
    monkeypatch.chdir(tmp_path)
    lines = re.findall(r"^coachbench (.*)$", PAGES[0].read_text(encoding="utf-8"), re.MULTILINE)
    outputs = []
    for line in lines:
        if not line.startswith("serve"):
            arguments = ["--home", "home", "--lang", "en", *shlex.split(line, comments=True)]
            result = CliRunner().invoke(app, arguments)
            assert result.exit_code == 0, result.output
            outputs.append(result.stdout)
    assert "Cut 300 kcal" in outputs[-1]


def test_every_command_is_in_the_reference():
    reference = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, command in get_command(app).commands.items():
        for words in [f"{name} {each}" for each in getattr(command, "commands", ())] or [name]:
            assert re.search(rf"`{words}[` ]", reference), words


def test_the_coachs_commands_and_python_run_on_the_demo(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "coach.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COACHBENCH_HOME", str(build_demo(tmp_path / "home", customers=1).path))
    for line in re.findall(r"^coachbench (.*)$", guide, re.MULTILINE):
        result = CliRunner().invoke(app, shlex.split(line, comments=True))
        assert result.exit_code == 0, result.output
    assert len(list(tmp_path.glob("*.*"))) == 5
    exec(re.search(r"(?s)```python\n(.*?)```", guide)[1], names := {})
    assert names["chart"].to_dict(validate=True)["layer"]
