"""Takes a person through a draft: opening it, taking each answer, and saving it."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Final, Literal

from msgspec import structs

from pipelines.history.customer import read_customer
from pipelines.ledger.verification import LedgerDamaged
from pipelines.records.observations import Flow
from pipelines.records.units import BP_PER_WHOLE, KST
from workbench.case import locked_case
from workbench.chat.alerts import raise_alarm
from workbench.chat.cards import Card, Rows, button, card_of
from workbench.chat.incoming import Said
from workbench.chat.turns import Turn
from workbench.checkin import answers, saving
from workbench.checkin.answers import Values
from workbench.checkin.drafts import EDIT_MENU, SUMMARY, Draft
from workbench.checkin.flows import Step
from workbench.checkin.in_words import label_of
from workbench.posts.buttons import Choice, reconcile
from workbench.posts.posting import CARD_LIFE, posted
from workbench.wording.plain_text import spaced

FAR_BP: Final = 400  # from the last weight: beyond what water does, and within most typing slips
_CLOCKS_DIFFER: Final = timedelta(minutes=5)  # ours, which dates a press, and Telegram's
_YES: Final = ("네", "넵", "예", "응", "맞아요", "네 맞아요", "맞습니다", "yes", "ok")
_NO: Final = ("아니요", "아니오", "아뇨", "no")
_BACK: Final = ("이전", "뒤로", "go back")  # "back" alone is a workout
_WAYS_OUT: Final = ("취소", "cancel", *_BACK)
_TYPED_ACTIONS: Final = {
    "save": ("저장", *_YES),
    "insist": _YES,
    "pick held": _YES,
    "pick not_held": _NO,
    "back": _BACK,
    "summary": _WAYS_OUT,
}

# What typed text turned out to be. A slip is an unreadable number, and a message is for a person.
Heard = Literal["answer", "slip", "message"]


def in_hand(turn: Turn) -> Draft | None:
    """The draft whose card is still open."""
    conversation = turn.conversation
    is_open = conversation.open_until is not None and turn.at < conversation.open_until
    return conversation.drafts[-1].as_of(turn.at) if is_open and conversation.drafts else None


def resume(turn: Turn, flows: Collection[Flow], otherwise: Flow) -> None:
    """Shows the latest unfinished draft of these flows, of any day, or else opens today's."""
    drafts = [each for each in turn.conversation.drafts if each.flow in flows and each.has_news]
    if not drafts:
        open_day(turn, otherwise, turn.today)
    elif drafts[-1].day == turn.today:
        _show(turn, drafts[-1], turn.say("chat.resumed"))
    else:
        lead = turn.say("chat.resumed_earlier", day=drafts[-1].day)
        _show(turn, drafts[-1], lead, more=((button(turn.say, "chat.to_today", "/today"),),))


def open_day(turn: Turn, flow: Flow, day: date, warning: str = "") -> None:
    """Shows that day's draft. Opening today first saves earlier days' drafts, so none is lost."""
    same_flow = [each for each in turn.conversation.drafts if each.flow == flow]
    earlier = [each for each in same_flow if each.day < day == turn.today]
    for draft in earlier:
        _write_to_ledger(turn, draft)
    filed = tuple(each.day for each in earlier if each.has_news)
    notice = turn.say("chat.filed", days=filed) if filed else ""
    draft, lead = _draft_of(turn, flow, day, same_flow)
    name = turn.authority.profile.name
    _show(turn, draft, spaced(warning, notice, turn.say(lead, flow=flow, day=day, name=name)))


def take_press(turn: Turn, choice: Choice) -> None:
    draft = in_hand(turn)
    if draft is None or choice.post.subject != turn.conversation.cursor:
        turn.toast = turn.say("chat.stale", speaker=turn.speaker)
    else:
        _act(turn, draft, choice.action)


def take_words(turn: Turn, said: Said, *, asks_again: bool = True) -> Heard:
    """Takes typed text as the answer in hand if it reads as one, and says what it was.

    `asks_again` is off after a danger sign, whose advice must not be buried under a question.
    """
    draft, typed = in_hand(turn), (said.at, said.message_id)
    if typed == turn.conversation.last_typed:
        return "answer"  # the same one again
    if draft is None or _is_too_late(turn, draft, said):
        return "message"
    if _answer(turn, draft, said.text):
        turn.remember(last_typed=typed)
        return "message" if answers.is_a_question(said.text) else "answer"
    may_continue = asks_again and not answers.is_a_question(said.text)
    if may_continue and (longer := draft.continued(said.text)):
        turn.remember(last_typed=typed)
        _show(turn, longer, turn.say("chat.meals_continued"))
        return "answer"
    if asks_again and (draft.step or draft.has_news):
        ask_again(turn, draft, _why_not(draft.step, said.text))
    return "slip" if draft.step and not answers.has_words(said.text) else "message"


def ask_again(turn: Turn, draft: Draft, why: str) -> None:
    """The same question, and nothing changes: the buttons of its first card still work."""
    card = card_of(turn.say, draft, turn.today, turn.say(why, limit=answers.MAX_CHARACTERS))
    turn.reply(card, subject=turn.conversation.cursor)


def _draft_of(turn: Turn, flow: Flow, day: date, drafts: list[Draft]) -> tuple[Draft, str]:
    """The day's draft, and the phrase that introduces it."""
    if unfinished := next((each for each in drafts if each.day == day and each.has_news), None):
        return unfinished, "chat.resumed"
    try:
        record = saving.saved_record(read_customer(turn.ledgers), flow, day)
    except LedgerDamaged:  # answers can still wait in a draft
        record = None
    if record is None:
        return Draft.begun(flow, day, turn.at), f"begun.{flow}"
    return Draft.of_saved(flow, day, turn.at, saving.values_of(record.observed)), "chat.reopened"


def _action_typed(turn: Turn, draft: Draft, text: str) -> str | None:
    """The button that these words stand for."""
    plain, step = answers.tidied(text), draft.step
    card = card_of(turn.say, draft, turn.today, "")
    offered = {each.action: each.label for row in card.buttons for each in row}
    meant = [action for action, words in _TYPED_ACTIONS.items() if plain in words]
    meant += [action for action, label in offered.items() if answers.tidied(label) == plain]
    if answers.is_unknown(text):
        meant.append("unknown")
    if step and (number := answers.numbered_choice(text)):
        meant += [
            f"pick {each.name}" for each in step.options if label_of(turn.say, each) == number
        ]
    return next((action for action in meant if action in offered), None)


def _is_too_late(turn: Turn, draft: Draft, said: Said) -> bool:
    """Whether it was typed before the draft began, or before an answer that is already taken."""
    last_typed = turn.conversation.last_typed
    is_overtaken = last_typed is not None and (said.at, said.message_id) < last_typed
    return is_overtaken or said.at < draft.began_at - _CLOCKS_DIFFER


def _answer(turn: Turn, draft: Draft, text: str) -> bool:
    """Returns whether the text was understood."""
    if action := _action_typed(turn, draft, text):
        _act(turn, draft, action)
        return True
    values = _read(draft.step, text) if draft.step else None
    if values is not None:
        _take_typed(turn, draft, values)
    return values is not None


def _read(step: Step, text: str) -> Values | None:
    if step.read is None or len(text) > answers.MAX_CHARACTERS:
        return None
    asks_the_coach = answers.is_a_question(text) and not step.takes_questions
    return None if asks_the_coach or answers.tidied(text) in _WAYS_OUT else step.read(text)


def _why_not(step: Step | None, text: str) -> str:
    if step is None:
        return "chat.use_the_buttons"
    if len(text) > answers.MAX_CHARACTERS:
        return "chat.too_long"
    return "chat.unreadable" if step.read else "chat.pick_one"


def _act(turn: Turn, draft: Draft, action: str) -> None:
    match action.split():
        case ["pick", name] if draft.step:
            option = next(each for each in draft.step.options if each.name == name)
            if option.sign:
                raise_alarm(turn, (option.sign,), draft.flow)
            _accept(turn, draft, option.values)
        case ["unknown"]:
            _accept(turn, draft, None)
        case ["insist"]:
            _accept(turn, draft, draft.doubted)
        case ["back"]:
            _show(turn, draft.gone_back(), turn.say("chat.gone_back"))
        case ["edit"]:
            _show(turn, draft.moved_to(EDIT_MENU))
        case ["edit", name]:
            _show(turn, draft.moved_to(name), turn.say("chat.editing"))
        case ["summary"]:
            _show(turn, draft.moved_to(SUMMARY))
        case ["save"]:
            _save(turn, draft)


def _take_typed(turn: Turn, draft: Draft, values: Values) -> None:
    """Accepts a typed answer, but first asks about a weight that is far from the last."""
    weight_g = values.get("weight_g")
    if not isinstance(weight_g, int):
        _accept(turn, draft, values)
        return
    weighed_at = turn.at.astimezone(KST).time() if draft.day == turn.today else None
    draft = structs.replace(draft, weighed_at=draft.weighed_at or weighed_at)
    if _is_doubtful(turn, draft, weight_g):
        _show(turn, structs.replace(draft, doubted=values))
    else:
        _accept(turn, draft, values)


def _is_doubtful(turn: Turn, draft: Draft, weight_g: int) -> bool:
    """Far from the last weight, and no repeat of one that was just doubted."""
    if draft.doubted and not _is_far(weight_g, int(draft.doubted["weight_g"])):
        return False
    try:
        last_g = saving.last_weight_g(read_customer(turn.ledgers), before=draft.day)
    except LedgerDamaged:
        return False
    return last_g is not None and _is_far(weight_g, last_g)


def _is_far(weight_g: int, from_g: int) -> bool:
    return abs(weight_g - from_g) * BP_PER_WHOLE > FAR_BP * from_g


def _accept(turn: Turn, draft: Draft, values: Values | None) -> None:
    """Moves the draft on. An answer also proves that the question's card arrived."""
    for record in posted(turn.shelf):
        if record.subject == turn.conversation.cursor and record.phase == "unknown":
            reconcile(turn.shelf, record, message_id=None)
    _show(turn, draft.answered(values), turn.say("chat.answer_saved"))


def _save(turn: Turn, draft: Draft) -> None:
    try:
        _write_to_ledger(turn, draft)
    except LedgerDamaged:
        ask_again(turn, draft, "chat.cannot_save")
        return
    turn.remember(cursor="", open_until=None)
    if draft.has_news:
        turn.saved = (draft.flow, draft.day)
    else:
        turn.tell("chat.unchanged")


def _write_to_ledger(turn: Turn, draft: Draft) -> None:
    if draft.has_news:
        with locked_case(turn.home, turn.ledgers, turn.speaker) as case:
            saving.save(case, draft, f"{turn.update.key} {draft.flow} {draft.day}")
    turn.remember(drafts=_others(turn, draft))


def _show(turn: Turn, draft: Draft, lead: str = "", more: Rows = ()) -> None:
    """Makes it the draft in hand, at a new version: every earlier card is stale from here on."""
    turn.remember(
        drafts=(*_others(turn, draft), draft),
        cursor=turn.update.key,
        open_until=turn.home.clock() + CARD_LIFE,
    )
    card = card_of(turn.say, draft, turn.today, lead)
    turn.reply(Card(card.text, card.buttons + more), subject=turn.update.key)


def _others(turn: Turn, draft: Draft) -> tuple[Draft, ...]:
    """The other drafts that are worth keeping."""
    return tuple(
        each
        for each in turn.conversation.drafts
        if each.has_news and (each.flow, each.day) != (draft.flow, draft.day)
    )
