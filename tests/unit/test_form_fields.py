"""A form's numbers are read as people type them, and what is unclear is left for an error."""

import pytest

from workbench.web.page.fields import nested


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2,300", "2300"),
        ("2,300 kcal", "2300"),
        ("72,4kg", "72.4"),
        ("７２．４", "72.4"),
        ("−0.75%", "-0.75"),
        ("-.5", "-0.5"),
        ("-1001234567890", "-1001234567890"),
        ("160 lb", "160 lb"),
        ("1800~2000", "1800~2000"),
        ("3/4", "3/4"),
    ],
)
def test_numbers(typed, read):
    assert nested({"value:number": typed}) == {"value": read}


def test_paths_lists_blanks_and_switches():
    fields = {
        "program.band.0:number": "-1",
        "program.band.1:number": "0",
        "program.goal": " ",
        "conditions:list": "천식, , 빈혈",
        "meals.on": "",
        "meals.count:number": "3",
    }
    assert nested(fields) == {"program": {"band": ["-1", "0"]}, "conditions": ["천식", "빈혈"]}
