"""A program that was written against a release keeps working."""

import pytest

from tests.frozen.surface import promised, surface


@pytest.fixture(scope="module")
def present(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


def test_nothing_that_was_promised_has_gone(present):
    assert sorted(promised() - present) == []


def test_nothing_becomes_public_unnoticed(present):
    assert sorted(present - promised()) == [], "if these are meant to last, run `make docs`"
