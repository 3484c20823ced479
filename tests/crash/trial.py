"""A practice, a sandbox and a bridge that dies, with what must hold after each death."""

from datetime import timedelta
from itertools import count

from bridge.sandbox import Seat
from pipelines.records.units import system_clock
from tests.crash import mortal
from tests.support.builders import OPERATOR
from tests.support.chats import MORNING, Chats, progress
from tests.support.desk import Desk
from workbench.review.actions import revising

STEPS = ("/checkin", *MORNING, ["저장하기"])


class Trial:
    def __init__(self, path, server):
        self.desk, self.server, self.sandbox = Desk(path), server, server.sandbox
        self.desk.clock.now = system_clock() - timedelta(seconds=30)
        self.chats = Chats(self.desk, first_id=10**6)
        self._users = count(1001)
        self.run()

    def admit(self, steps_done=0):
        """A new customer, with a card from the real bridge for the step that they are at."""
        user = next(self._users)
        program = {"starts_on": self.desk.home.today(), "extended_through": None}
        self.ledgers = self.desk.register(str(user), chat_id=user, program=program)
        self.seat = Seat(self.sandbox, user)
        if steps_done:
            self.chats.person(user).go_through(*STEPS[:steps_done])
        if steps_done and isinstance(STEPS[steps_done], list):
            self.seat.say("/checkin")
            self.run()
            self.seat.unread()

    def run(self, dies_at=None):
        """Returns whether it was killed: at the sync with this number, or in this call."""
        home, url = self.desk.home.path, self.server.url
        if not isinstance(dies_at, tuple):
            return mortal.was_killed(mortal.start(home, url, dies_at))
        method, point, skip = dies_at
        hold = self.sandbox.holds.add(method, point, skip=skip)
        bridge = mortal.start(home, url)
        hold.wait(60)
        bridge.kill()
        return mortal.was_killed(bridge)

    def take_step(self, number, dies_at):
        step = STEPS[number]
        self.seat.press(*step) if isinstance(step, list) else self.seat.say(step)
        was_killed = self.run(dies_at)
        assert not self.run()
        cards = self.seat.unread()
        assert len(cards) <= 1, "a card was sent twice"
        if not cards:
            assert was_killed
            self.seat.say("/checkin")
            self.run()
            cards = self.seat.unread()
        [card] = cards
        if number <= len(MORNING):
            assert progress(number) in card.text
        else:
            assert all(each in card.text for each in ("77.9kg", "1,930kcal", "걷기 40분", "4/5"))
            assert len(self.ledgers.observations.rows()) == 1
        return was_killed

    def send_a_note(self, dies_at):
        self.admit()
        note = revising.own_note(self.desk.home, self.ledgers, "수고하셨어요.", OPERATOR).tracked.id
        self.desk.requested(note)
        was_killed = self.run(dies_at)
        assert not self.run()
        outcome = (self.desk.revision(note).delivery.state, len(self.seat.unread()))
        assert outcome in (("delivered", 1), ("unknown", 1), ("unknown", 0))
        return was_killed, outcome
