"""A program that was written against a release keeps working."""

import re

import pytest

from tests.frozen.surface import promised, surface
from tests.support.paths import DOCS


@pytest.fixture(scope="module")
def present(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


def test_nothing_that_was_promised_has_gone(present):
    assert sorted(promised() - present) == []


def test_nothing_becomes_public_unnoticed(present):
    assert sorted(present - promised()) == [], "if these are meant to last, run `make docs`"


def test_every_json_output_is_pinned(present):
    options = (re.fullmatch("option coachbench (.*) --json", line) for line in present)
    starts = [f"json {found[1]} " for found in options if found]
    assert len(starts) > 40
    assert [each for each in starts if not any(line.startswith(each) for line in present)] == []


def test_the_docs_name_every_setting_and_variable(present):
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    names = [line.split()[1] for line in present if line.startswith(("setting ", "variable "))]
    assert [name for name in names if name.rpartition(".")[2] not in pages] == []
