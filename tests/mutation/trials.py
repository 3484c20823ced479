"""Runs tests in a fork, which finds the libraries imported and reads our own source afresh."""

import importlib
import multiprocessing
import os
import signal
import sys
from pathlib import Path

import coverage
import pytest

# They are only imported: once used, Polars has a pool of threads, which a fork would lose.
_LIBRARIES = "polars pandera.polars numpy pyarrow highspy hypothesis jinja2 babel.dates telegram"
_COLLECTED = Path("collected.txt")  # in the scratch copy
_PATIENCE_S = 120  # for one test


def import_libraries():
    for name in _LIBRARIES.split():
        importlib.import_module(name)


def first_failure(tests):
    """The first of these tests to fail or hang, or None. A failure to import is the first's."""
    files = dict.fromkeys(test.partition("::")[0] for test in tests)
    progress = multiprocessing.RawValue("i", 0)
    status = _in_a_fork(_pytest, files, _InOrder(tests, progress))
    if status == -signal.SIGALRM:  # said aloud, since a busy machine can cause it too
        print(f"{tests[progress.value]} hangs\n", flush=True)
    return tests[progress.value] if status else None


def tests_by_line(files, modules):
    """Every test, and for each module and line the tests that run it. "" stands for an import."""

    def measure():
        recorder = coverage.Coverage(include=list(map(str, modules)))
        with recorder.collect():
            status = _pytest(files, _Recording(recorder), is_quiet=False)
        recorder.save()
        return status

    if _in_a_fork(measure) != 0:
        sys.exit("The tests fail with no mutation, so their failures would prove nothing.")
    data = coverage.CoverageData()
    data.read()
    lines = {module: data.contexts_by_lineno(str(module.resolve())) for module in modules}
    return _COLLECTED.read_text().splitlines(), lines


class _InOrder:
    """A pytest plugin that runs just these tests, and keeps count where the parent can see it."""

    def __init__(self, tests, progress):
        self.tests, self.progress = tests, progress

    def pytest_collection_modifyitems(self, items):
        by_id = {item.nodeid: item for item in items}
        items[:] = [by_id[test] for test in self.tests]

    def pytest_runtest_logstart(self, nodeid):
        self.progress.value = self.tests.index(nodeid)
        signal.alarm(_PATIENCE_S)


class _Recording:
    """A pytest plugin that lists the tests, and tells coverage which one is running."""

    def __init__(self, recorder):
        self.recorder = recorder

    def pytest_collection_finish(self, session):
        _COLLECTED.write_text("\n".join(item.nodeid for item in session.items))

    def pytest_runtest_logstart(self, nodeid):
        self.recorder.switch_context(nodeid)


def _pytest(files, plugin, *, is_quiet=True):
    options = ["-x", "-q", "-p", "no:cacheprovider"]
    if is_quiet:
        options.append("--tb=no")
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
    return pytest.main([*options, *files], plugins=[plugin])


def _in_a_fork(function, *arguments):
    """The exit status, which is what the function returns."""
    fork = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(function(*arguments))
    )
    fork.start()
    fork.join()
    return fork.exitcode
