"""The bridge is killed around each send of a review card and of a prompt. Neither comes twice."""

import pytest

from bridge.sandbox import Seat, running
from tests.support.clinic import Clinic
from tests.support.review_topic import (
    MINA,
    STAFF_ROOM,
    bridge_process,
    in_topic,
    open_staff_room,
    with_review_topic,
)

CUSTOMER = 1001


@pytest.fixture
def clinic(tmp_path):
    return Clinic(tmp_path / "home")


@pytest.fixture
def served():
    with running() as served:
        open_staff_room(served.sandbox)
        yield served


def killed_at(clinic, served, *holds):
    """A bridge is killed once all of these requests are held, and another then finishes."""
    held = [served.sandbox.holds.add(*each) for each in holds]
    with bridge_process(clinic.home, served) as bridge:
        for hold in held:
            hold.wait(60)
        bridge.kill()
        bridge.wait(30)
    with bridge_process(clinic.home, served, "--once") as bridge:
        assert bridge.wait(60) == 0


@pytest.mark.parametrize(("point", "arrive"), [("before", 0), ("after", 1)])
def test_a_kill_in_the_send_never_repeats_a_card_or_a_prompt(clinic, served, point, arrive):
    with_review_topic(clinic.home)
    prompted = {"user_id": CUSTOMER, "chat_id": CUSTOMER, "prompt_at": "00:00"}
    clinic.cut("c001", telegram=prompted)
    sends = [("sendMessage", point, chat_id) for chat_id in (STAFF_ROOM, CUSTOMER)]
    killed_at(clinic, served, *sends)
    assert len(in_topic(served.sandbox, MINA).received()) == arrive
    assert len(Seat(served.sandbox, CUSTOMER).received()) == arrive
    assert served.sandbox.count("sendMessage") == 2


def test_a_card_survives_a_kill_before_its_send_and_a_press_one_after(clinic, served):
    with_review_topic(clinic.home)
    plan, mina = clinic.cut("c001"), in_topic(served.sandbox, MINA)
    killed_at(clinic, served, ("getChat", "after"))
    [card] = mina.unread()

    mina.press("Approve", card)
    killed_at(clinic, served, ("answerCallbackQuery", "before"))
    assert [type(step.event).__name__ for step in clinic.revision(plan).steps] == [
        "RevisionProposed",
        "RevisionApproved",
    ]
    assert len(mina.unread()) <= 1
