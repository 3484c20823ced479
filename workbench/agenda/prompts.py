"""One customer's daily prompt and its one reminder. Each has a key, so it is posted only once."""

from datetime import date, datetime, time, timedelta
from typing import Final

from pipelines.history.customer import Customer
from pipelines.records.authority import DAILY_FLOWS, Address
from pipelines.records.event import Value
from pipelines.records.observations import Mark, Observed
from pipelines.records.units import KST, ONE_DAY, kst_day
from workbench.chat.turns import last_answered_at, unsaved_drafts
from workbench.checkin.saving import saved_record
from workbench.posts.posting import Button, Post, post, posted
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

REMIND_AFTER: Final = timedelta(hours=4)
# After so many prompts in a row without an answer, so many days pass between them.
THINNING: Final = {0: 1, 3: 3, 6: 7}

_TOO_LATE_TO_REMIND: Final = time(22, 30)  # a prompt after this gets no reminder
_STILL_ANSWERING: Final = timedelta(minutes=15)  # a prompt would break into their check-in
_LONGEST_GAP: Final = timedelta(weeks=1)  # beyond it, the prompts were more likely switched off
_QUIET_MARKS: Final[tuple[Mark, ...]] = ("period", "away", "ill")
_OWN_FLOWS: Final = (*DAILY_FLOWS, "morning", "workout")
_FILE: Final = "prompts.json"


class _Prompted(Value):
    unanswered: tuple[datetime, ...] = ()  # as of the latest, which is the last
    skipped_day: date | None = None


def attend(shelf: Shelf, customer: Customer) -> datetime | None:
    """Posts what is due now, and returns when to come back today. Earlier days are dropped."""
    now, address = shelf.home.clock(), customer.authority.address
    today = kst_day(now)
    if address is None or address.prompt_at is None:
        return None
    if now < (prompt_at := on_day(today, address.prompt_at)):
        return prompt_at
    if not expects_check_in(customer, today) or _has_checked_in(customer, today):
        return None
    if _prompted(shelf).skipped_day == today:
        return None
    if (answered_at := last_answered_at(shelf)) and now < answered_at + _STILL_ANSWERING:
        return answered_at + _STILL_ANSWERING

    earlier = [each for each in unanswered_prompts(shelf, customer) if kst_day(each) < today]
    days_between = _days_between(len(earlier))
    is_thinned = days_between > 1
    prompted_at = _latest_prompt(shelf)
    if prompted_at is None or kst_day(prompted_at) != today:
        if earlier and (today - kst_day(earlier[-1])).days < days_between:
            return None
        if is_thinned:
            _post(shelf, customer, address, "prompt", "nudge", variant=len(earlier))
        else:
            _post(shelf, customer, address, "prompt", _opening(customer, today, prompted_at))
        shelf.write(_FILE, _Prompted(unanswered=(*earlier, now)))
        prompted_at = now
    return None if is_thinned else _remind(shelf, customer, address, prompted_at)


def skip_today(shelf: Shelf) -> None:
    """Leaves out today's prompt, for one whose record of posts is lost and who may have had it."""
    shelf.write(_FILE, _Prompted(skipped_day=shelf.home.today()))


def unanswered_prompts(shelf: Shelf, customer: Customer) -> list[datetime]:
    """The prompts since the customer's last check-in, oldest first."""
    prompts = _prompted(shelf).unanswered
    heard_at = _last_heard(customer) if prompts else None
    return [each for each in prompts if heard_at is None or each > heard_at]


def expects_check_in(customer: Customer, day: date) -> bool:
    authority = customer.authority
    return (
        authority.is_open_to_telegram
        and authority.program_for(day).covers(day)
        and not authority.is_paused_on(day)
        and not _is_marked(customer, day)
    )


def on_day(day: date, at: time) -> datetime:
    return datetime.combine(day, at, KST)


def _opening(customer: Customer, today: date, last_prompt: datetime | None) -> str:
    """The prompt's phrase. It owns up to a day left empty for want of a prompt, as in an outage."""
    yesterday = today - ONE_DAY
    last_day = kst_day(last_prompt) if last_prompt else today

    def was_dropped(day: date) -> bool:
        is_empty = expects_check_in(customer, day) and not _has_checked_in(customer, day)
        return today - _LONGEST_GAP <= last_day < day and is_empty

    if not was_dropped(yesterday):
        return "prompt"
    return "prompt_after_days" if was_dropped(yesterday - ONE_DAY) else "prompt_after_gap"


def _remind(
    shelf: Shelf, customer: Customer, address: Address, prompted_at: datetime
) -> datetime | None:
    """Posts the reminder if it is due, or returns when it will be.

    That is four hours after the prompt or, late in the day, halfway from it to midnight.
    """
    now, today = shelf.home.clock(), kst_day(prompted_at)
    if prompted_at > on_day(today, _TOO_LATE_TO_REMIND):
        return None
    due = prompted_at + min(REMIND_AFTER, (_midnight_after(today) - prompted_at) / 2)
    if now < due:
        return due
    prompt_has_left = any(
        each.key == f"prompt {today}" and each.phase in ("delivered", "unknown")
        for each in posted(shelf)
    )
    if prompt_has_left and now < due + REMIND_AFTER:
        phrase = "reminder_to_save" if _waits_to_be_saved(shelf, today) else "reminder"
        _post(shelf, customer, address, "reminder", phrase)
    return None


def _waits_to_be_saved(shelf: Shelf, day: date) -> bool:
    return any(
        each.flow in DAILY_FLOWS and each.day == day and each.step is None
        for each in unsaved_drafts(shelf, "customer")
    )


def _post(
    shelf: Shelf, customer: Customer, address: Address, kind: str, phrase: str, variant: int = 0
) -> None:
    now, profile = shelf.home.clock(), customer.authority.profile
    say, today = Phrases(profile.language), kst_day(now)
    message = Post(
        key=f"{kind} {today}",
        audience="customer",
        destination=address.destination,
        user_id=address.user_id,
        text=say.in_turn(f"agenda.{phrase}", variant, name=profile.name, day=today),
        buttons=((Button(label=say("chat.start_button"), action="/today"),),),
        lasts=_midnight_after(today) - now,
    )
    post(shelf, message)


def _prompted(shelf: Shelf) -> _Prompted:
    return shelf.read(_FILE, _Prompted) or _Prompted()


def _latest_prompt(shelf: Shelf) -> datetime | None:
    return max(_prompted(shelf).unanswered, default=None)


def _days_between(unanswered: int) -> int:
    return max(days for after, days in THINNING.items() if unanswered >= after)


def _midnight_after(day: date) -> datetime:
    return on_day(day + ONE_DAY, time())


def _last_heard(customer: Customer) -> datetime | None:
    """When they last saved anything, for whichever day."""
    theirs = (
        row.envelope.recorded_at
        for row in customer.observations()
        if isinstance(row.event, Observed) and row.event.flow in _OWN_FLOWS
    )
    return max(theirs, default=None)


def _has_checked_in(customer: Customer, day: date) -> bool:
    return any(saved_record(customer, flow, day) for flow in DAILY_FLOWS)


def _is_marked(customer: Customer, day: date) -> bool:
    covering = (each for each in customer.diary.marks if each.day <= day <= each.last_day)
    stands = {each.mark: not each.removed for each in covering}
    return any(stands.get(mark) for mark in _QUIET_MARKS)
