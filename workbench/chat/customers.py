"""A customer's side of the chat. Free text outside a check-in gets no reply, advice aside."""

from datetime import date

from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.authority import DAILY_FLOWS
from workbench.chat import consents, interview, menus
from workbench.chat.alerts import raise_alarm
from workbench.chat.danger_signs import danger_signs
from workbench.chat.incoming import Said
from workbench.chat.kept_messages import keep_message
from workbench.chat.turns import Turn
from workbench.posts.buttons import Choice


def hear(turn: Turn, said: Said) -> None:
    draft = interview.in_hand(turn)
    if signs := danger_signs(said.text):
        raise_alarm(turn, signs, draft.flow if draft else turn.authority.daily_flow)
    is_a_message = not said.command
    if said.command:
        _obey(turn, said.command)
    elif draft and turn.authority.is_open_to_telegram and not said.photo:
        is_a_message = interview.take_words(turn, said, asks_again=not signs) == "message"
    # Whatever raised an alarm is kept too, so that the operator can read it before it is saved.
    is_for_the_operator = bool(signs) or is_a_message
    if is_for_the_operator and said.is_private:
        turn.photo = keep_message(turn.shelf, said)
    if said.photo and draft and draft.step and turn.authority.is_open_to_telegram and not signs:
        interview.ask_again(turn, draft, "chat.photo_is_no_answer")


def take_press(turn: Turn, choice: Choice) -> None:
    if choice.action.startswith("/"):
        _obey(turn, choice.action[1:])
    elif choice.post.subject == turn.conversation.menu and turn.at < choice.post.expires_at:
        turn.remember(menu="")
        _choose(turn, choice.action)
    elif turn.authority.is_open_to_telegram:
        interview.take_press(turn, choice)
    else:
        turn.toast = turn.say("consenting.stale")


def _obey(turn: Turn, command: str) -> None:
    """Without the consent to be written to, only a request about consents is answered."""
    if command == "consent":
        consents.show(turn)
    elif turn.authority.is_open_to_telegram:
        try:
            _run(turn, command)
        except LedgerDamaged:
            turn.tell("chat.unavailable")
    elif command == "start" or (
        "telegram" in turn.authority.consents and command in menus.COMMANDS
    ):
        consents.ask(turn)


def _run(turn: Turn, command: str) -> None:
    daily = turn.authority.daily_flow
    match command:
        case "checkin" | "resume":
            interview.resume(turn, DAILY_FLOWS, otherwise=daily)
        case "today":
            interview.open_day(turn, daily, turn.today)
        case "morning" | "workout":
            interview.open_day(turn, command, turn.today)
        case "plan":
            menus.show_plan(turn)
        case "past":
            menus.offer_past_days(turn)
        case "mark":
            menus.offer_marks(turn)
        case "start" | "help":
            consents.welcome(turn)


def _choose(turn: Turn, action: str) -> None:
    match action.split():
        case ["consent", verb, purpose]:
            consents.take(turn, verb, purpose)
        case ["never_mind"]:
            turn.toast = turn.say("chat.left_as_it_was")
        case _ if not turn.authority.is_open_to_telegram:
            turn.toast = turn.say("consenting.stale")
        case ["day", day]:
            interview.open_day(turn, turn.authority.daily_flow, date.fromisoformat(day))
        case ["mark", name]:
            menus.offer_lengths(turn, name)
        case ["mark", name, day, days]:
            menus.set_mark(turn, name, date.fromisoformat(day), int(days))
        case ["unmark"]:
            menus.clear_marks(turn)
