"""The actions that need only a revision, a person and perhaps a reason, by name.

The command line and the screens both go through this table. An empty reason is no reason.
"""

from collections.abc import Callable
from typing import Final

from pipelines.ledger.home import Home
from workbench.review.actions import deciding, delivering, revising, settling
from workbench.review.transitions import Outcome

_Action = Callable[[Home, str, str, str], Outcome]  # the home, the revision's id, who and why

ACTIONS_BY_NAME: Final[dict[str, _Action]] = {
    "approve": deciding.approve,
    "hold": deciding.hold,
    "release": deciding.release,
    "reject": deciding.reject,
    "acknowledge": deciding.acknowledge,
    "activate": deciding.activate,
    "rollback": deciding.roll_back,
    "regenerate": revising.regenerate,
    "send": delivering.send,
    "reissue": delivering.reissue,
    "was_handed_over": settling.confirm_hand_over,
    "abandon": settling.abandon,
}
