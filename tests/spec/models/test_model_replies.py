"""A model's JSON is read exactly as it was asked for, or not at all."""

from typing import Annotated, Literal

import jsonschema
import pytest
from msgspec import Meta

from pipelines.records.event import Value
from workbench.models.failures import ModelFailure
from workbench.models.transport.strict_json import read_json, schema_of


class Target(Value):
    kcal: Annotated[int, Meta(ge=0)]
    share: float


class Advice(Value):
    """Not for the model's eyes."""

    decision: Literal["maintain", "adjust"]
    targets: tuple[Target, ...]
    note: str | None = None


GOOD = '{"decision":"adjust","targets":[{"kcal":2000,"share":0.5}],"note":"[[[[[[[[[ \\" 좋아요"}'


def fault_in(text, max_bytes=5_000):
    with pytest.raises(ModelFailure) as caught:
        read_json(text, Advice, max_bytes)
    return caught.value.finding.params.get("fault", caught.value.code)


def test_a_reply_of_the_right_shape_is_read():
    assert read_json(f" {GOOD}\n", Advice, 200) == Advice(
        decision="adjust", targets=(Target(kcal=2000, share=0.5),), note='[[[[[[[[[ " 좋아요'
    )


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"```json\n{GOOD}\n```", "syntax"),
        (f"Here it is: {GOOD}", "syntax"),
        (GOOD + GOOD, "syntax"),
        (GOOD[:-1], "syntax"),
        ("\ufeff" + GOOD, "syntax"),
        (GOOD.replace("0.5", "NaN"), "syntax"),
        (GOOD.replace("0.5", "-Infinity"), "syntax"),
        (GOOD.replace("좋", "\\ud800"), "syntax"),
        (GOOD.replace("좋", "\ud800"), "syntax"),
        (GOOD.replace("0.5", "1e999"), "fields"),
        (GOOD.replace("2000", '"2000"'), "fields"),
        (GOOD.replace("2000", "true"), "fields"),
        (GOOD.replace("2000", "2000.0"), "fields"),
        (GOOD.replace("2000", "-1"), "fields"),
        (GOOD.replace("adjust", "Adjust"), "fields"),
        (GOOD.replace('"share"', '"fat":1,"share"'), "fields"),
        ('{"decision":"adjust","targets":[]}', "fields"),
        (f"[{GOOD}]", "fields"),
        (GOOD.replace('"share"', '"kcal":2000,"share"'), "duplicate"),
        (GOOD.replace('"share"', '"\\u006bcal":2000,"share"'), "duplicate"),
        pytest.param('{"extra":' + "[" * 2_000 + "]" * 2_000 + "}", "nesting", id="deep"),
    ],
)
def test_nothing_is_repaired(text, fault):
    assert fault_in(text) == fault


def test_the_size_is_in_bytes_and_is_checked_before_anything_else():
    size = len(GOOD.encode())
    assert read_json(GOOD, Advice, size).decision == "adjust"
    assert fault_in(GOOD, size - 1) == fault_in("[" * 99, 98) == "model_reply_too_large"


def test_the_schema_is_closed_at_every_level_and_requires_every_field():
    schema = schema_of(Advice)
    accepts = jsonschema.Draft202012Validator(schema).is_valid
    target = {"kcal": 2000, "share": 0.5}
    assert accepts({"decision": "adjust", "targets": [target], "note": None})
    assert not accepts({"decision": "adjust", "targets": [target]})
    assert not accepts({"decision": "adjust", "targets": [target | {"fat": 1}], "note": None})
    assert not any(word in str(schema) for word in ("$ref", "default", "eyes"))
