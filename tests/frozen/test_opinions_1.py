"""A home with principles, a refused explanation and three opinions. Never change those files."""

import pytest

from pipelines.records.units import LANGUAGES
from tests.frozen.homes import desk_at, types_read_in_full
from tests.support.model_advice import DRAFT, adopt, codes
from workbench.wording.explaining import Explained
from workbench.wording.opinions import OpinionText
from workbench.wording.phrases import Phrases


@pytest.fixture
def desk(tmp_path):
    return desk_at("opinions-1", tmp_path)


def test_every_stored_value_is_still_read(desk):
    assert types_read_in_full(desk.home.practice, desk.ledgers.adaptive)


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
