"""A home with principles, a refused explanation and three opinions. Never change those files."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from pipelines.records.units import LANGUAGES
from tests.frozen.test_format_1 import ENVELOPE, holds
from tests.support.desk import Desk
from tests.support.model_advice import DRAFT, adopt, codes
from workbench.wording.explaining import Explained
from workbench.wording.opinions import OpinionText
from workbench.wording.phrases import Phrases


@pytest.fixture
def desk(tmp_path):
    desk = Desk(tmp_path / "home", ready=False)
    shutil.copytree(Path(__file__).with_name("opinions-1"), desk.home.path, dirs_exist_ok=True)
    return desk


def test_every_stored_value_is_still_read(desk):
    for stream in (desk.home.practice, desk.ledgers.adaptive):
        for row, line in zip(stream.rows(), stream.path.read_bytes().splitlines(), strict=True):
            stored = {key: value for key, value in json.loads(line).items() if key not in ENVELOPE}
            assert holds(json.loads(msgspec.json.encode(row.event)), stored), stored["type"]


def test_it_still_means_the_same_and_can_be_put_in_words(desk):
    case = desk.case()
    first, adopted = case.customer.revisions
    blocked, taken = first.opinions
    assert codes(first.content.model_words.objections) == ["prose_number", "prose_food"]
    assert {"change_too_large", "prose_prohibited"} <= set(codes(blocked.blocks))
    assert taken.polish.accepted == adopted.content.model_words.text == DRAFT
    assert adopt(desk, first.id).tracked.id == adopted.id
    for say in map(Phrases, LANGUAGES):
        assert "피자" in " ".join(Explained.of_revision(say, first.content).warnings)
        assert "500" in " ".join(OpinionText(say, blocked, case.practice).blocks)
        assert "Our coaching notes" in OpinionText(say, taken, case.practice).evidence[-1]
        assert "78.0" in OpinionText(say, adopted.opinions[0], case.practice).evidence[0]
