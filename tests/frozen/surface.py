"""What programs may rely on, one line for each thing. `make docs` adds what is new to the list."""

import inspect
import re
import tomllib
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from msgspec import Struct, structs
from typer.main import get_command

from pipelines.cohort.views import COLUMNS_OF
from tests.frozen.surface_walk import walked
from tests.support.paths import ROOT
from workbench import api
from workbench.models.settings import AnySettings
from workbench.practice.settings import Settings
from workbench.shipped import notebooks_folder
from workbench.web.server.doors import Doors
from workbench.web.server.downloads import download_routes

PROMISED = Path(__file__).with_name("surface.txt")


def commands(command, words):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield f"command {words}"
    for place, each in enumerate(arguments, 1):
        yield f"argument {words} {place} {each.name}"
    for each in command.params:
        if each not in arguments:
            yield from (f"option {words} {name}" for name in (*each.opts, *each.secondary_opts))
        for choice in each.type_descriptor.choices or ():
            yield f"choice {words} {each.opts[0]} {choice}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{words} {name}")


def programs():
    """The commands under each entry point that an installation makes."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for name, entry in project["scripts"].items():
        yield f"entry {name} {entry}"
        yield from commands(get_command(import_module(entry.partition(":")[0]).app), name)


def variables():
    """Every name in the source that is one of ours, or that holds a vendor's key."""
    for package in ("pipelines", "workbench", "bridge"):
        for path in (ROOT / package).rglob("*.py"):
            names = re.findall(r'"(COACHBENCH_\w+|\w+_API_KEY)"', path.read_text(encoding="utf-8"))
            yield from (f"variable {name}" for name in names)


def views():
    for view, records in COLUMNS_OF.items():
        yield from (f"column {view}.{name}" for each in records for name in each.__struct_fields__)


def routes():
    yield from (f"route {each.path}" for each in (*Doors().routes(), *download_routes()))
    notebooks = (each.stem for each in notebooks_folder().glob("*.py"))
    yield from (f"route /{name}/" for name in notebooks if name != "starter")


def settings(record=Settings, path="setting "):
    for field in structs.fields(record):
        yield path + field.name
        if isinstance(field.default, Struct):
            yield from settings(type(field.default), f"{path}{field.name}.")


def model_settings():
    for record in get_args(AnySettings):
        yield from settings(record, f"setting models.{record.role}.")


def python():
    members = {name: getattr(api, name) for name in api.__all__}
    members |= {f"Workbench.{name}": each for name, each in vars(api.Workbench).items()}
    for name, member in members.items():
        if "._" in name:
            continue
        yield f"python {name}"
        parameters = inspect.signature(member).parameters if inspect.isfunction(member) else {}
        for place, each in enumerate(parameters.values()):
            position = "" if each.kind is each.KEYWORD_ONLY else f" at {place}"
            default = "" if each.default is each.empty else f"={each.default!r}"
            yield f"python {name}({each.name}{default}){position}"


def surface(folder):
    declared = (programs, variables, settings, model_settings, views, routes, python)
    return {line for lines in declared for line in lines()} | walked(folder)


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        lines = sorted(promised() | surface(Path(name)))
    PROMISED.write_text("\n".join([*lines, ""]), encoding="utf-8")
