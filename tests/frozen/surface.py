"""What programs may rely on, one line for each thing. `make docs` adds what is new to the list."""

import inspect
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct, structs
from typer.main import get_command
from typer.testing import CliRunner

from pipelines.cohort.views import COLUMNS_OF
from tests.support.desk import Desk
from workbench import api
from workbench.cli.main import app
from workbench.notebooks import notebooks_folder
from workbench.practice.settings import Settings
from workbench.web.server.doors import Doors
from workbench.web.server.downloads import download_routes

PROMISED = Path(__file__).with_name("surface.txt")


def commands(command=None, words="coachbench"):
    command = command or get_command(app)
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield f"command {words}"
    for place, each in enumerate(arguments, 1):
        yield f"argument {words} {place} {each.name}"
    for each in command.params:
        if each not in arguments:
            yield from (f"option {words} {name}" for name in (*each.opts, *each.secondary_opts))
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{words} {name}")


def json_keys(folder):
    """Of what the commands really print, for a customer with a cut proposed."""
    desk = Desk(folder / "home")
    plan = desk.stalled("c001")
    log = Path(__file__).parents[2] / "data-samples" / "log.csv"
    for words in (
        ["analyze", log],
        ["candidates", "--as-of", desk.home.today()],
        ["days", "c001"],
        ["show", plan],
        ["verify"],
    ):
        result = CliRunner().invoke(
            app, [str(each) for each in ["--home", desk.home.path, *words, "--json"]]
        )
        yield from _keys(json.loads(result.stdout), f"json {words[0]} ")


def _keys(value, path):
    if isinstance(value, list):
        for each in value:
            yield from _keys(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield path + key
            yield from _keys(each, f"{path}{key}.")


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
    return {*commands(), *json_keys(folder), *views(), *routes(), *settings(), *python()}


def promised():
    return set(PROMISED.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        lines = sorted(promised() | surface(Path(name)))
    PROMISED.write_text("\n".join([*lines, ""]), encoding="utf-8")
