"""The `coachbench` command, run inside this process. `processes` gives it one of its own."""

import json
from datetime import timedelta

from typer.testing import CliRunner

from pipelines.records.units import kst_day, system_clock
from tests.support.paths import SAMPLES
from workbench.cli.main import app

TODAY = kst_day(system_clock())


def ago(days):
    return TODAY - timedelta(days=days)


def invoke(home, *arguments, language="en", stdin=None, env=None):
    """The result, whatever its exit status. An exception that escapes the command is raised."""
    words = [str(word) for word in ("--home", home, "--lang", language, *arguments)]
    return CliRunner().invoke(app, words, input=stdin, env=env, catch_exceptions=False)


def coachbench(home, *arguments, status=0, **options):
    """The result of a command that must end with this status."""
    result = invoke(home, *arguments, **options)
    assert result.exit_code == status, result.output
    return result


class Terminal:
    """Someone at a prompt, in a folder that holds their files and their home."""

    def __init__(self, folder, language="en"):
        self.folder, self.home, self.language = folder, folder / "home", language

    def __call__(self, *arguments, status=0, stdin=None):
        return coachbench(self.home, *arguments, status=status, language=self.language, stdin=stdin)

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def file(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def customer_file(self, key="c001", chat="1001"):
        """The sample customer, on D+22 today."""
        text = (SAMPLES / "customer.toml").read_text(encoding="utf-8")
        text = text.replace("2026-11-02", str(ago(21))).replace("2027-01-24", str(ago(-62)))
        return self.file(f"{key}.toml", text.replace("c001", key).replace("1001", chat))

    def everything(self):
        """The content of every file in the home, to show that a command wrote nothing."""
        return {
            path: path.read_bytes()
            for path in self.home.rglob("*")
            if path.is_file() and path.suffix != ".lock"
        }
