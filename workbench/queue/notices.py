"""What is on the queue with no revision: an allergy, an erasure, messages, a silence, a renewal.

Each leaves when its cause does, or, but for the first two, when an operator dismisses it.
A silence that lasts comes back.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Final, Literal, get_args

from pipelines.history.customer import Customer, read_customers
from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home, Ledgers
from pipelines.meals.diets.recheck import recheck
from pipelines.records.findings import Refusal
from pipelines.records.foods import Food
from pipelines.records.units import kst_day
from workbench.agenda import prompts
from workbench.case import Case, read_case
from workbench.chat.kept_messages import (
    KeptMessage,
    discard_messages,
    kept_messages,
    readable_messages,
)
from workbench.chat.turns import unsaved_drafts
from workbench.review.followed_plan import last_told
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases

Kind = Literal["allergen", "allergy", "erasure", "messages", "silent", "extension", "renewal"]

RENEWAL_DAY: Final = 70
_EXTENSION_WARNING: Final = timedelta(days=6)  # D+22, for a programme that stops after D+28
_RENEWAL_LINGERS: Final = timedelta(days=14)
_SILENT_AFTER: Final = 2 * prompts.REMIND_AFTER
_SILENCE_RESTS_DAYS: Final = 14
_DISMISSED: Final = "dismissed.json"


@dataclass(frozen=True)
class Notice:
    kind: Kind
    day: date  # of the meals, the first of the messages or the silence, or the last that is agreed
    count: int = 0  # of messages, or of prompts without an answer
    messages: tuple[KeptMessage, ...] = ()
    foods: tuple[Food, ...] = ()  # that hold an allergen
    unsaved: tuple[date, ...] = ()  # the days of a silent customer's drafts

    @property
    def name(self) -> str:
        """A further message, another silence or another programme is another notice."""
        return f"{self.kind}-{self.messages[-1].id if self.messages else self.day}"

    def text(self, say: Phrases, part: Literal["brief", "headline", "advice"]) -> str:
        foods = list(dict.fromkeys(food.name(say.language) for food in self.foods))
        text = say(f"notice_{part}.{self.kind}", day=self.day, count=self.count, foods=foods)
        if part == "advice" and self.unsaved:
            return f"{say('agenda.unsaved', days=self.unsaved)} {text}"
        return text


def is_name(text: str) -> bool:
    """Whether it could be some notice's `name`."""
    return text.partition("-")[0] in get_args(Kind)


def all_notices(home: Home, case: Case) -> list[Notice]:
    messages = message_notice(home, case.customer.ledgers)
    lasting = (_allergen_notice(case), _erasure_notice(case), messages)
    return [*filter(None, lasting), *calendar_notices(home, case)]


def calendar_notices(home: Home, case: Case) -> list[Notice]:
    """A silence, an extension or a renewal, unless it was dismissed or the customer is paused."""
    authority, shelf = case.customer.authority, Shelf(home, case.customer.ledgers)
    if authority.is_paused_on(case.today) or "health_data" not in authority.consents:
        return []
    notices = list(_of_the_program(case))
    with suppress(Refusal):  # a damaged working file must not take the whole queue with it
        notices += _of_silence(shelf, case)
        dismissed = _dismissed(shelf) if notices else []
        return [each for each in notices if not _is_dismissed(each, dismissed, case.today)]
    return notices


def message_notice(home: Home, ledgers: Ledgers) -> Notice | None:
    """What the customer wrote and nobody has read. It comes in a pause too."""
    with suppress(Refusal):
        if messages := tuple(readable_messages(Shelf(home, ledgers))):
            return Notice("messages", kst_day(messages[0].at), len(messages), messages)
    return None


def keys_with_allergens(home: Home) -> list[str]:
    """Who holds meals that their allergies now rule out, of those whose ledgers can be read."""
    practice, now = read_practice(home), home.clock()
    customers = (each for each in read_customers(home.customers()) if isinstance(each, Customer))
    return sorted(each.key for each in customers if _allergen_notice(Case(each, practice, now)))


def dismiss(home: Home, ledgers: Ledgers, name: str) -> bool:
    """Returns whether the notice was still there. Dismissing messages deletes them."""
    shelf, (kind, _, last_seen) = Shelf(home, ledgers), name.partition("-")
    if kind == "messages":
        ids = [each.id for each in kept_messages(shelf)]
        return last_seen in ids and discard_messages(shelf, ids[: ids.index(last_seen) + 1]) > 0
    with home.lock(ledgers.id):
        if all(each.name != name for each in calendar_notices(home, read_case(home, ledgers))):
            return False
        entry = _dated(name, home.today()) if kind == "silent" else name
        shelf.write(_DISMISSED, [*_dismissed(shelf), entry])
    return True


def _of_the_program(case: Case) -> Iterator[Notice]:
    authority, today = case.customer.authority, case.today
    program = authority.program_for(today)
    agreed_through = program.agreed_through
    if program.day_number(today) >= RENEWAL_DAY:
        if program is authority.programs[-1] and today <= program.ends_on + _RENEWAL_LINGERS:
            yield Notice("renewal", program.ends_on)
    elif agreed_through < program.ends_on and today >= agreed_through - _EXTENSION_WARNING:
        yield Notice("extension", agreed_through)


def _of_silence(shelf: Shelf, case: Case) -> Iterator[Notice]:
    unanswered = prompts.unanswered_prompts(shelf, case.customer)
    is_overdue = bool(unanswered) and case.now >= unanswered[0] + _SILENT_AFTER
    if is_overdue and prompts.expects_check_in(case.customer, case.today):
        unsaved = tuple(sorted({each.day for each in unsaved_drafts(shelf, "customer")}))
        yield Notice("silent", kst_day(unanswered[0]), len(unanswered), unsaved=unsaved)


def _is_dismissed(notice: Notice, dismissed: list[str], today: date) -> bool:
    """An entry with a day lapses, and one without is for good."""
    lately = (today - timedelta(days=ago) for ago in range(_SILENCE_RESTS_DAYS))
    return notice.name in dismissed or any(_dated(notice.name, day) in dismissed for day in lately)


def _dated(name: str, day: date) -> str:
    return f"{name} on {day}"


def _dismissed(shelf: Shelf) -> list[str]:
    return shelf.read(_DISMISSED, list[str]) or []


def _erasure_notice(case: Case) -> Notice | None:
    authority = case.customer.authority
    if not authority.asks_for_erasure:
        return None
    return Notice("erasure", authority.withdrawn_on["health_data"])


def _allergen_notice(case: Case) -> Notice | None:
    """It stays until both the plan in force and the last that they were told are safe."""
    customer, authority = case.customer, case.customer.authority
    has_ended = case.today > authority.program_for(case.today).ends_on
    if has_ended or "health_data" not in authority.consents:
        return None
    overlay = customer.timeline.overlay_on(case.plan_day)
    for tracked in filter(None, (last_told(customer), overlay.plan if overlay else None)):
        checked = recheck(tracked.content.meal_plan, customer, case.practice)
        if checked and checked.is_unsafe:
            return Notice(
                "allergen" if checked.allergenic else "allergy",
                tracked.content.candidate.as_of,
                foods=tuple(checked.allergenic),
            )
    return None
