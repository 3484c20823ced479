"""The published schemas are current, and describe what is really stored."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.docs.schemas import EVENTS, FOLDER, schema_text

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.mark.parametrize("stream", EVENTS)
def test_every_frozen_row_fits_its_schema(stream):
    published = (FOLDER / f"{stream}.json").read_text(encoding="utf-8")
    assert published == schema_text(stream), "run `make docs`"
    validator = Draft202012Validator(json.loads(published))
    lines = [
        line for path in FROZEN.rglob(f"{stream}.jsonl") for line in path.read_bytes().splitlines()
    ]
    assert len(lines) > 10
    for line in lines:
        validator.validate(json.loads(line))
    assert not validator.is_valid(json.loads(lines[0]) | {"type": "another"})
