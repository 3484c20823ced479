"""The commands as scripts depend on them: names, options, JSON keys and exit statuses."""

import json
import subprocess
import sys

import pytest

from pipelines.records.units import system_clock
from tests.support import processes
from tests.support.paths import SAMPLES
from tests.support.terminal import TODAY, Terminal, ago

CANDIDATE_KEYS = {
    "customer",
    "as_of",
    "program_day",
    "decision",
    "reasons",
    "warnings",
    "snapshot",
    "targets",
}
REVISION_KEYS = CANDIDATE_KEYS | {"revision", "kind", "state", "message", "delivery", "meals"}
MACRO_KEYS = {"energy_kcal", "protein_g", "carbs_g", "fat_g"}
DAY_KEYS = MACRO_KEYS | {
    "customer",
    "day",
    "weight_g",
    "trend_weight_g",
    "rate_bp",
    "expenditure_kcal",
    "expenditure_sd_kcal",
}


@pytest.fixture(params=["en"])
def terminal(tmp_path, request):
    """Three weeks on plan with no loss."""
    terminal = Terminal(tmp_path, request.param)
    terminal("init")
    terminal("policy", "approve")
    for feature in ("candidates", "activation", "hand_over"):
        terminal("features", "enable", feature)
    terminal("customer", "add", terminal.customer_file())
    rows = "".join(f"{ago(days)},78.0,2300\n" for days in range(21, -1, -1))
    terminal(
        "import", terminal.file("log.csv", f"day,weight_kg,kcal\n{rows}"), "--customer", "c001"
    )
    return terminal


def test_from_a_log_to_a_message_in_json(terminal):
    assert terminal.json("days", "c001")[0].keys() >= DAY_KEYS
    [candidate] = terminal.json("candidates")
    assert candidate.keys() == CANDIDATE_KEYS
    assert (candidate["program_day"], candidate["decision"]) == (22, "adjust_energy")
    assert [day.keys() for day in candidate["targets"]["days"]] == [
        MACRO_KEYS | {"day", "load"}
    ] * 7

    [proposed] = terminal.json("run")
    assert proposed.keys() >= REVISION_KEYS
    assert (terminal.json("run"), terminal.json("queue")) == ([], [proposed])

    edited = terminal.json("edit", proposed["revision"], "--energy", 2150)
    assert [edited["targets"][name] for name in ("protein_g", "carbs_g", "fat_g")] == [150, 257, 58]
    assert terminal.json("edit", proposed["revision"], "--energy", 2150) == edited
    assert terminal.json("show", proposed["revision"])["state"] == "replaced"

    assert terminal.json("approve", edited["revision"], "--by", "Kim")["state"] == "approved"
    assert "Kim" in terminal("approve", edited["revision"]).stdout
    assert terminal("hand-over", edited["revision"]).stdout == edited["message"] + "\n"
    shown = terminal.json("show", edited["revision"])
    assert (shown["state"], shown["delivery"], terminal.json("queue")) == (
        "activated",
        "delivered",
        [],
    )


@pytest.mark.parametrize("terminal", ["en", "ko"], indirect=True)
def test_every_command_answers_in_words(terminal):
    plan = terminal.json("run")[0]["revision"]
    commands = f"""
        candidates; queue; show {plan}; hold {plan}; release {plan}; approve {plan}
        activate {plan}; queue; rollback {plan} --reason slip; queue; note c001 Thanks
        plan c001 --energy 2400 --until {ago(-9)} --load {TODAY}=low --reason break
        days c001; correct c001 {ago(3)} --weight 77.5; resolve c001 --reason none
        mark c001 away {ago(2)} {ago(1)}; mark c001 away {ago(1)} --remove
        customer flag c001 dizzy; customer show c001; queue; run
        customer clear c001 flags --reason seen; customer pause c001; customer resume c001
        customer extend c001; customer withdraw c001 telegram; customer list
        policy show; features disable activation; features list; staff list; init
    """
    for command in commands.strip().replace("\n", ";").split(";"):
        output = terminal(*command.split()).stdout
        assert output.strip(), command
        assert "{" not in output, command


def test_as_of_moves_the_day_and_known_at_leaves_out_what_was_recorded_later(terminal):
    before = system_clock().isoformat()
    terminal("correct", "c001", ago(2), "--weight", "76.6")

    def mean_g(*options):
        return terminal.json("candidates", *options)[0]["snapshot"]["current_mean_g"]

    assert mean_g() == (6 * 78_000 + 76_600) // 7
    assert mean_g("--known-at", before) == 78_000
    assert mean_g("--as-of", ago(2)) == 78_000
    assert terminal.json("candidates", "--known-at", f"{ago(1)}T12:00") == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (("days", "c002"), "customer list"),
        (("show", "nothing"), "coachbench queue"),
        (("plan", "c001", "--energy", 1400, "--reason", "x"), "at least 1,500 kcal"),
        (("import", "missing.csv", "--customer", "c001"), "missing.csv"),
        (("customer", "add", SAMPLES / "policy.toml"), "key is missing"),
        (("policy", "approve", SAMPLES / "customer.toml"), "not a known field"),
        (("features", "enable", "delivery"), "coachbench-bridge check"),
        (("correct", "c001", ago(-1), "--weight", 78), "must be a day from"),
        (("candidates", "--as-of", "9999-01-01"), "must be a day from"),
    ],
)
def test_a_refusal_names_its_remedy_and_writes_nothing(terminal, command, words):
    before = terminal.everything()
    result = terminal(*command, status=1)
    assert (result.stdout, words in result.stderr) == ("", True)
    assert terminal.everything() == before


def test_bad_usage_is_status_2(tmp_path):
    terminal = Terminal(tmp_path)
    for command in [
        ("reject", "x"),
        ("rollback", "x"),
        ("plan", "c001"),
        ("candidates", "--as-of", "today"),
        ("mark", "c001", "bored", TODAY),
    ]:
        assert "Usage" in terminal(*command, status=2).stderr


def test_without_a_home_it_says_how_to_make_one(tmp_path):
    assert "coachbench init" in Terminal(tmp_path)("queue", status=1).stderr


def test_a_damaged_customer_is_reported_and_the_batch_succeeds(terminal):
    terminal("customer", "add", terminal.customer_file("c002", "1002"))
    [path] = [each for each in terminal.home.rglob("observations.jsonl") if each.read_bytes()]
    path.write_bytes(path.read_bytes().replace(b"78000", b"79000", 1))

    reasons = {each["customer"]: each["reasons"][0] for each in terminal.json("candidates")}
    assert reasons == {"c001": "ledger_damaged", "c002": "too_few_weights"}
    assert {each["customer"]: bool(each["revision"]) for each in terminal.json("run")} == {
        "c001": False,
        "c002": True,
    }
    assert "row 1" in terminal("days", "c001", status=1).stderr


def test_a_password_comes_from_standard_input_and_is_stored_as_a_hash(terminal):
    terminal("staff", "add", "Han", "--role", "coach", stdin="correct horse\n")
    terminal("staff", "add", "Han", "--role", "coach", stdin="correct horse\n")
    assert (
        "8 to 256"
        in terminal("staff", "add", "Lee", "--role", "coach", stdin="short\n", status=1).stderr
    )
    ledger = (terminal.home / "practice/practice.jsonl").read_text()
    assert (ledger.count("$argon2id$"), "correct horse" in ledger) == (1, False)


def test_the_access_log_says_who_looked_at_whom_and_no_more(terminal):
    terminal("--by", "Kim", "days", "c001")
    [log] = (terminal.home / "access").iterdir()
    last = json.loads(log.read_text().splitlines()[-1])
    [folder] = (terminal.home / "customers").iterdir()
    assert (last["who"], last["action"], last["customer"]) == (
        "Kim",
        "coachbench days",
        folder.name,
    )
    assert 'c001"' not in log.read_text()


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    terminal = Terminal(tmp_path)
    terminal("init")
    adding = ("customer", "add", SAMPLES / "roster.csv")
    done = processes.run("coachbench", terminal.home, *adding, PYTHONIOENCODING="ascii")
    assert done.returncode == 0, done.stderr
    assert r"\uace0\uac1d 002" in done.stdout


def test_help_loads_no_heavy_library():
    heavy = "{'polars', 'pandera', 'marimo', 'altair', 'numpy', 'telegram'}"
    code = f"import sys, workbench.cli.main, bridge.cli; print({heavy} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
        == "set()\n"
    )
