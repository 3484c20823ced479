"""What customers do in their chats. It reaches the home only through Telegram and the bridge."""

from datetime import datetime, time

from pipelines.records.units import KST, kst_day
from tests.crash.simulation.operators import PURPOSES
from workbench.wording.phrases import Phrases

CHATS = {"c001": 1001, "c002": 1002}
_SAY = Phrases("ko")
_CHECK_IN = ("/checkin", "78.0", "2300", "탄290 단150 지60", "저장")
CHECKED_IN = _SAY("confirmation.title")
WITHDRAWN = {_SAY("consenting.withdrawn", purpose=each): each for each in PURPOSES}


class Customers:
    def __init__(self, rig, random):
        self._rig, self._random = rig, random
        self._presses = {}  # by chat: the labels of the buttons that they are waiting for

    def check_in(self):
        self._type(self._someone(), *_CHECK_IN)

    def withdraw(self):
        chat, purpose = self._someone(), self._random.choice(PURPOSES)
        labels = [_SAY("consenting.if_granted", purpose=purpose), _SAY("consenting.withdraw")]
        self._presses[chat] = labels
        self._type(chat, "/consent")

    def read(self, message):
        labels = self._presses.get(message.chat_id)
        if labels and message.has_arrived and labels[0] in message.buttons:
            self._rig.telegram.press(message, labels.pop(0))

    def _someone(self):
        return self._random.choice(list(CHATS.values()))

    def _type(self, chat, *texts):
        """Always at seven, so that the pipelines are not asked about every time of weighing."""
        morning = datetime.combine(kst_day(self._rig.clock.now), time(7), KST)
        for text in texts:
            self._rig.telegram.say(chat, text, morning)
