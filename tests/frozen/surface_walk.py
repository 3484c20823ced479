"""Runs every command that has `--json` on one small practice, and notes keys and exit codes."""

import json
from datetime import timedelta
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from pipelines.evaluation.scores import Score, Trial
from tests.support import savings
from tests.support.builders import OPERATOR
from tests.support.clinic import Clinic
from tests.support.model_advice import CONSENT, POLISHED, coach
from tests.support.model_server import ModelServer
from tests.support.paths import SAMPLES
from workbench.care.archive import pack
from workbench.care.recovery.restoring import restore
from workbench.catalog.sheet import starter_catalog
from workbench.catalog.versions import approve_catalog
from workbench.cli.main import app

MEALS = {"count": 3, "allergies": [], "budget": "standard", "cooking": "full"}


class Walk:
    def __init__(self, folder):
        self.folder, self.clinic = folder, Clinic(folder / "home")
        self.lines = set()
        self._revision_keys = None

    def run(self, command, *arguments):
        words = ["--home", self.clinic.home.path, *command.split(), *arguments]
        return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)

    def document(self, command, *arguments):
        result = self.run(command, *arguments, "--json")
        assert result.stdout, result.output
        return json.loads(result.stdout)

    def keys(self, command, *arguments, only=None):
        """Notes every key that the command prints, or those of them that are in `only`."""
        document = self.document(command, *arguments)
        paths = [path for path in _paths(document) if only is None or path in only]
        self.lines |= {f"json {command} {path}" for path in paths}
        return document

    def show(self, revision):
        self._revision_keys = self.keys("show", revision).keys()

    def revision(self, command, *arguments):
        """Notes that the command prints the same document as `show`, and returns its id."""
        document = self.document(command, *arguments)
        is_list = isinstance(document, list)
        first = document[0] if is_list else document
        if first.keys() == self._revision_keys:
            self.lines.add(
                f"json {command} is {'a list of revisions' if is_list else 'a revision'}"
            )
        return first["revision"]

    def exit(self, situation, command, *arguments):
        self.lines.add(f"exit {self.run(command, *arguments).exit_code} {situation}")


def walked(folder):
    walk = Walk(folder)
    with pytest.MonkeyPatch.context() as patches:
        savings.compute_each_candidate_once(patches)
        for part in (_logs, _first_plan, _meals, _coach, _decisions, _deliveries, _care):
            part(walk)
    return walk.lines


def _logs(walk):
    log = walk.folder / "log.csv"
    days = (walk.clinic.days_ago(200) + timedelta(days=n) for n in range(90))
    rows = (f"{day},{80 - n / 20 + n % 3 / 5:.2f},2000" for n, day in enumerate(days))
    log.write_text("\n".join(["day,weight_kg,kcal", *rows]), encoding="utf-8")
    walk.keys("analyze", log)
    score = Score(**dict.fromkeys(Score.__struct_fields__, 0))
    with patch.object(Trial, "run", return_value=[score]):  # a simulation takes seconds
        walk.keys("evaluate", log, "--simulate")
    walk.clinic.register("past", chat_id=2, telegram=None)
    walk.keys("import", log, "--customer", "past")
    walk.keys("imports")
    walk.keys("days", "past")
    walk.keys("customer invite", "past")


def _first_plan(walk):
    """With meals and a second opinion, so that no part of its document is null."""
    approve_catalog(walk.clinic.home, starter_catalog(), OPERATOR, confirmed=True)
    walk.keys("principles approve")
    walk.keys("principles show")
    plan = walk.clinic.cut("c001", consent=CONSENT, meals=MEALS)
    with ModelServer() as server:
        server.serve(walk.clinic.home.path, "second_opinion")
        server.will(coach(), POLISHED)
        walk.run("opinion", plan)
        walk.keys("models check")  # which fails, since the script has run out
        walk.exit("models check finds a problem", "models check")
    (walk.clinic.home.path / "settings.toml").unlink()
    walk.show(plan)
    walk.revision("opinion", plan)
    walk.revision("queue")
    walk.revision("adopt", plan)


def _meals(walk):
    plan = walk.clinic.latest()
    for command, *foods in (("ban", "두부"), ("free", "두부"), ("pin", "쌀밥"), ("new",)):
        plan = walk.revision(f"meals {command}", plan, *foods)
    plan = walk.revision("meals swap", plan, "쌀밥", "현미밥")
    walk.revision("meals put-back", walk.revision("meals leave-out", plan))


def _coach(walk):
    walk.keys("candidates")
    walk.keys("project", "c001")
    walk.keys("sql", "SELECT 1 AS a_column_of_the_query")
    policy = walk.folder / "policy.toml"
    text = (SAMPLES / "policy.toml").read_text(encoding="utf-8")
    policy.write_text(text.replace("step_kcal = 200", "step_kcal = 100"), encoding="utf-8")
    walk.keys("what-if", policy)


def _decisions(walk):
    walk.clinic.admit("c002")
    plan = walk.revision("run")
    plan = walk.revision("regenerate", walk.revision("edit", plan, "--energy", 2100))
    for command in ("hold", "release", "approve", "activate", "hand-over"):
        walk.revision(command, plan)
    walk.exit("a repeat that changes nothing", "hand-over", plan)
    walk.revision("rollback", plan, "--reason", "a mistake")
    walk.revision("reject", walk.revision("plan", "c002", "--reason", "x"), "--reason", "x")
    walk.revision("acknowledge", walk.clinic.cut("c003", pregnant=True, sex="female"))


def _deliveries(walk):
    clinic = walk.clinic
    note = clinic.approved(walk.revision("note", "c001", "잘하고 있어요."))
    walk.revision("send", note)
    clinic.outbox.record_unknown(clinic.reserve(), "timeout")
    note = clinic.lost(walk.revision("reissue", note))
    walk.revision("reconcile", note, "--chat", 1001, "--message-id", 7)
    walk.revision("abandon", clinic.lost(clinic.note()), "--reason", "they have left")
    note, backup = clinic.note("다음 주에 만나요."), pack(clinic.home)
    clinic.handed_over(note)
    restore(clinic.home, backup, OPERATOR)
    walk.revision("was-handed-over", note)


def _care(walk):
    walk.exit("success", "verify")
    walk.exit("a refusal", "days", "nobody")
    walk.exit("bad usage", "days")
    walk.keys("verify")
    walk.clinic.ledgers.observations.path.write_bytes(b"damaged\n")
    walk.exit("a batch with one damaged customer", "candidates")
    walk.exit(
        "import can write for nobody", "import", walk.folder / "log.csv", "--customer", "c001"
    )
    # An alarm has further keys, which depend on its code and are not promised.
    promised = ("alarms", "alarms.code", "alarms.text", "notes", "notes.code", "notes.text")
    for command in ("status", "preflight"):
        walk.keys(command, only=promised)
    for command in ("verify", "status", "preflight"):
        walk.exit(f"{command} finds damage", command)


def _paths(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from _paths(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield path + key
            yield from _paths(each, f"{path}{key}.")
