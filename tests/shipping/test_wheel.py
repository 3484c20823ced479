"""The wheel holds all that the product reads, and nothing else. `make test-install` installs it."""

import ast
import re
import shutil
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.paths import ROOT

PACKAGES = ("pipelines", "workbench", "bridge")
PLACES = {name: name for name in PACKAGES} | {"notebooks": "workbench/_notebooks"}
KINDS = {".py", ".sql", ".toml", ".html", ".css", ".js", ".svg", ".csv", ".md", ".txt"}
LEFTOVERS = ("__pycache__", "__marimo__")
# marimo keeps a notebook's outputs beside it, and they can be a real customer's.
STRAYS = ("notebooks/__marimo__/session/review.py.json", "workbench/__pycache__/api.pyc")


def sources():
    """Each file of the product, by its place in the wheel."""
    found = {"workbench/_samples/catalog.csv": ROOT / "data-samples/catalog.csv"}
    for folder, place in PLACES.items():
        for path in (ROOT / folder).rglob("*"):
            within = path.relative_to(ROOT / folder)
            if path.is_file() and set(LEFTOVERS).isdisjoint(within.parts):
                found[f"{place}/{within.as_posix()}"] = path
    return found


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a checkout that has been worked in."""
    checkout = tmp_path_factory.mktemp("checkout")
    for folder in (*PLACES, "data-samples"):
        shutil.copytree(ROOT / folder, checkout / folder, ignore=shutil.ignore_patterns(*LEFTOVERS))
    for name in ("pyproject.toml", "README.md", "NOTICE", ".gitignore"):
        shutil.copy(ROOT / name, checkout)
    for name in STRAYS:
        (checkout / name).parent.mkdir(parents=True)
        (checkout / name).touch()
    [path] = WheelBuilder(str(checkout)).build(versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_nothing_is_missing_and_nothing_is_stray(wheel):
    names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert names == set(sources())
    assert [name for name in names if Path(name).suffix not in KINDS] == []


def test_it_has_both_commands_and_the_notice(wheel):
    about = {Path(name).name: name for name in wheel.namelist() if ".dist-info/" in name}
    commands = re.findall(r"(?m)^(\S+) =", wheel.read(about["entry_points.txt"]).decode())
    assert commands == ["coachbench", "coachbench-bridge"]
    assert wheel.read(about["NOTICE"]) == (ROOT / "NOTICE").read_bytes()


def test_whatever_it_imports_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    for_users = [each for name in set(extras) - {"dev", "bench", "mutate"} for each in extras[name]]
    declared = {plain(each) for each in [*project["dependencies"], *for_users]}
    imported = {name for path in sources().values() for name in imports_of(path)}
    foreign, owners = imported - {*PACKAGES, *sys.stdlib_module_names}, packages_distributions()
    assert "polars" in foreign
    assert [name for name in foreign if declared.isdisjoint(map(plain, owners[name]))] == []


def plain(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())) if path.suffix == ".py" else ():
        if isinstance(node, ast.Import):
            yield from (each.name.partition(".")[0] for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]
