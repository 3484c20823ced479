"""Shows which small slips in the code no test would notice.

    python -m tests.mutation.run [PART-OF-A-PATH ...]

It works on a scratch copy. The test that killed each mutant is kept, to go first next time.
"""

import json
import os
import shutil
import sys
import tempfile
import tomllib
from collections import Counter
from importlib.util import cache_from_source
from pathlib import Path

from tests.mutation.mutants import mutants_of
from tests.mutation.trials import first_failure, import_libraries, tests_by_line
from tests.support.paths import ROOT

SUBJECTS = tomllib.loads(Path(__file__).with_name("subjects.toml").read_text())["subject"]
MEMORY = ROOT / ".mutation_cache" / "killers.json"


def main(wanted):
    killers = json.loads(MEMORY.read_text()) if MEMORY.exists() else {}
    MEMORY.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="coachbench-mutants-") as scratch:
        move_into(Path(scratch).resolve())
        import_libraries()
        for subject in SUBJECTS:
            found = [path for each in subject["modules"] for path in sorted(Path().glob(each))]
            if modules := [path for path in found if any(part in str(path) for part in wanted)]:
                score(subject, modules, killers)


def move_into(scratch):
    """From now on, this process and those that it starts import a copy of the source."""
    shutil.copytree(ROOT, scratch, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "*.pyc"))
    os.chdir(scratch)
    sys.path.insert(0, str(scratch))
    sys.dont_write_bytecode = False
    for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
        del sys.modules[name]
    os.environ.update(
        PYTHONPATH=str(scratch), HYPOTHESIS_PROFILE="unshrunk", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"
    )


def score(subject, modules, killers):
    # Where the pipeline is not what is mutated, tests may share its results.
    shares = all(module.parts[0] != "pipelines" for module in modules)
    os.environ["PYTEST_ADDOPTS"] = "-o usefixtures=shared_candidates" if shares else ""
    every_test, lines = tests_by_line(subject["tests"], modules)
    killed = total = 0
    for module in modules:
        recent = []  # the module's killers so far, the latest first
        for mutant in mutants_of(module.read_text("utf-8")):
            key = f"{module}\n{mutant.change}"
            tests = concerned(mutant, lines[module], every_test)
            killer = killer_of(mutant, module, tests, [killers.get(key), *recent])
            total += 1
            if killer:
                killed += 1
                killers[key] = killer
                recent.insert(0, killer)
            else:
                print(f"{module}:{mutant.line} survives\n{mutant.change}\n", flush=True)
        MEMORY.write_text(json.dumps(killers))
    print(f"{subject['name']}: {killed} of {total} mutants killed\n", flush=True)


def concerned(mutant, tests_at, every_test):
    """The tests that run the mutant's statement. What runs on import concerns them all."""
    tests = {test for line in mutant.statement or () for test in tests_at.get(line, ())}
    return every_test if mutant.statement is None or "" in tests else sorted(tests)


def killer_of(mutant, module, tests, suspects):
    """Tries the suspects in a fork of their own, since collecting the other tests takes longer."""
    first = list(dict.fromkeys(test for test in suspects if test in tests))[:6]
    kills = Counter(suspects)
    rest = sorted((test for test in tests if test not in first), key=lambda test: -kills[test])
    original = module.read_text("utf-8")
    try:
        rewrite(module, mutant.source)
        return next(filter(None, (first_failure(each) for each in (first, rest) if each)), None)
    finally:
        rewrite(module, original)


def rewrite(module, source):
    module.write_text(source, "utf-8")
    # Bytecode is trusted by size and second, which two mutants may share.
    Path(cache_from_source(module)).unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [""])
