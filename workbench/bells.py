"""Tells the bridge who has something waiting, so that it reads nobody else's files.

A bell is an empty file, and only a hint: what waits is read from where it is stored. Ring and
silence one under the lock that guards what it announces.
"""

from dataclasses import dataclass
from typing import Final

from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers


@dataclass(frozen=True)
class Bells:
    folder: str  # within the home

    def ring(self, home: Home, name: str) -> None:
        folder = home.path / self.folder
        if not folder.is_dir():
            folder.parent.mkdir(disk.FOLDER_MODE, exist_ok=True)
            disk.make_folder(folder)
        if not (folder / name).exists():
            disk.append(folder / name, b"")

    def silence(self, home: Home, name: str) -> None:
        (home.path / self.folder / name).unlink(missing_ok=True)

    def ringing(self, home: Home) -> list[str]:
        return sorted(bell.name for bell in (home.path / self.folder).glob("*"))

    def latest_first(self, home: Home) -> list[str]:
        """For the one who silences them, since a bell must not vanish while this looks."""
        folder = home.path / self.folder
        return sorted(self.ringing(home), key=lambda name: -(folder / name).stat().st_mtime_ns)

    def customers(self, home: Home) -> list[Ledgers]:
        """For bells that are named by a customer's id."""
        return [ledgers for name in self.ringing(home) if (ledgers := home.customer_by_id(name))]


REQUESTS: Final = Bells("outbox")  # a revision waits to be sent
CARDS: Final = Bells("chat/cards")  # the review topic may be owed a card
PROMPT_TIMES: Final = Bells("chat/prompt-times")  # the agenda's timetable is out of date
POSTS: Final = Bells("chat/bells")  # a chat message waits; named by its owner and audience
KEEPERS: Final = Bells("chat/keepers")  # a customer has messages that must expire
OPINIONS: Final = Bells("chat/opinions")  # a request for a second opinion waits


def silence_all(home: Home, identity: str) -> None:
    """Every bell of one customer."""
    for bells in (REQUESTS, CARDS, PROMPT_TIMES, POSTS, KEEPERS, OPINIONS):
        for name in bells.ringing(home):
            if name.startswith(identity):
                bells.silence(home, name)
