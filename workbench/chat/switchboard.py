"""Who is speaking: a customer in their room, a trainer, someone with an invite, or a stranger.

A stranger gets no reply of any kind, and nothing of theirs is kept.
"""

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Home, Ledgers
from workbench.chat import consents, customers, interview, invites, trainers
from workbench.chat.directory import Directory
from workbench.chat.flood import Flood
from workbench.chat.incoming import Handled, Incoming, Pressed, Said
from workbench.chat.turns import Turn


class Switchboard:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._directory = Directory(home)
        self._flood = Flood()

    def answer(self, update: Incoming) -> Handled:
        if not self._flood.admits(update):
            return Handled()
        if isinstance(update, Pressed):
            return self._take_press(update)
        match invites.redeem(self._home, update) if update.command == "start" else None:
            case (ledgers, "customer"):
                return self._greet(ledgers, update)
            case (_, "trainer"):
                return self._hear_trainer(update) or Handled()
            case _:
                return self._hear(update)

    def _greet(self, ledgers: Ledgers, said: Said) -> Handled:
        turn = Turn(self._home, ledgers, read_authority(ledgers), said, "customer")
        consents.ask(turn, turn.say("chat.hello", name=turn.authority.profile.name))
        return turn.end()

    def _hear(self, said: Said) -> Handled:
        turn = self._customers_turn(said)
        if turn is None:
            return self._hear_trainer(said) or Handled()
        if self._is_about_training(said) and (handled := self._hear_trainer(said)):
            return handled
        if not turn.is_repeat:
            if said.command:
                trainers.unpick(self._home, said)
            customers.hear(turn, said)
        return turn.end()

    def _hear_trainer(self, said: Said) -> Handled | None:
        trainees = self._directory.trained_by(said.user_id) if said.is_private else []
        return trainers.hear(self._home, said, trainees) if trainees else None

    def _take_press(self, press: Pressed) -> Handled:
        choice = press.choice(self._home)
        if choice and choice.post.audience == "trainer":
            return trainers.take_press(self._home, press, choice)
        turn = self._customers_turn(press)
        if turn is None:
            return Handled()
        if choice is None or choice.post.audience != "customer" or choice.shelf != turn.shelf:
            turn.toast = turn.say("chat.stale", speaker="customer")
        elif not turn.is_repeat:
            trainers.unpick(self._home, press)
            customers.take_press(turn, choice)
        return turn.end()

    def _customers_turn(self, update: Incoming) -> Turn | None:
        """The operator may be in the room too, and is no customer."""
        found = self._directory.customer_in(update.place)
        address = found.authority.address if found else None
        if found is None or address is None or address.user_id != update.user_id:
            return None
        return Turn(self._home, *found, update, "customer")

    def _is_about_training(self, said: Said) -> bool:
        """For a customer who also trains others, and has one chat for both."""
        if said.command:
            return said.command in trainers.COMMANDS
        turn = trainers.picked_turn(self._home, said)
        return turn is not None and interview.in_hand(turn) is not None
