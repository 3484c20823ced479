"""What an operator types in the review topic, when it is not quite what was asked for."""

import pytest

from pipelines.records.adaptive import Choices
from pipelines.records.findings import Refusal
from tests.support.chats import Chats
from tests.support.review_topic import MINA, STAFF_ROOM, TOPIC, with_review_topic
from workbench.review_topic.edits import with_targets


@pytest.mark.parametrize("reply", ["단백질 20g 올려", "-200kcal", "+100 kcal", "fat 10 g less"])
def test_a_change_is_not_taken_for_a_target(reply):
    with pytest.raises(Refusal):
        with_targets(Choices(), reply)


def test_targets_without_a_reply_and_an_unknown_key_are_told_what_to_do(bench):
    with_review_topic(bench.home)
    mina = Chats(bench).person(MINA, STAFF_ROOM, TOPIC)
    assert "use Reply" in mina.say("2100")[0]
    assert mina.say("lunch at 12?") == []
    assert "list of customers" in mina.say("/card nobody")[0]
