"""The bot's menu beyond the check-ins themselves: the plan, earlier days, and marks."""

from datetime import date, timedelta
from typing import Final

from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.meals.diets.recheck import must_be_withheld
from pipelines.records.observations import MARKS, Mark, Marked
from pipelines.records.units import ONE_DAY
from workbench.chat.cards import Card, button, in_rows
from workbench.chat.turns import Turn
from workbench.checkin.saving import live_records
from workbench.diary.marks import mark_days
from workbench.posts.posting import Button
from workbench.review.followed_plan import followed_on, last_told
from workbench.wording.messages.layout import paragraphs, target_paragraphs

COMMANDS: Final = (
    "checkin",
    "today",
    "plan",
    "past",
    "mark",
    "morning",
    "workout",
    "consent",
    "help",
)
PAST_DAYS: Final = 3
_LASTING: Final[tuple[Mark, ...]] = ("period", "away", "ill")
_ABOUT_YESTERDAY: Final[tuple[Mark, ...]] = ("incomplete", "complete")
_LENGTHS: Final = (1, 3, 5, 7)


def show_plan(turn: Turn) -> None:
    """Word for word as it was delivered, unless its meals no longer suit them.

    What has only been approved is not theirs to see yet.
    """
    customer = read_customer(turn.ledgers)
    tracked = followed_on(customer, turn.today) or last_told(customer)
    if tracked is None:
        turn.tell("chat.no_plan")
        return
    revision, say = tracked.content, turn.say
    if revision.targets and must_be_withheld(
        revision.meal_plan, customer, read_practice(turn.home)
    ):
        # Its wording goes too, since an operator may have named foods in it.
        text = paragraphs([say("meals_card.outdated")], *target_paragraphs(say, revision.targets))
    else:
        text = revision.message or say("chat.no_plan")
    turn.reply(Card(text))


def offer_past_days(turn: Turn) -> None:
    records = (each.observed for each in live_records(read_customer(turn.ledgers)))
    saved = {each.day for each in records if each.flow == turn.authority.daily_flow}
    days = [turn.today - timedelta(days=back) for back in range(1, PAST_DAYS + 1)]
    buttons = [
        Button(
            label=turn.say("chat.past_saved" if day in saved else "chat.past_empty", day=day),
            action=f"day {day}",
        )
        for day in days
    ]
    turn.offer(Card(turn.say("chat.which_day"), in_rows(buttons, 1)))


def offer_marks(turn: Turn) -> None:
    say, yesterday = turn.say, turn.today - ONE_DAY
    lasting = [
        each for each in _LASTING if each != "period" or turn.authority.profile.sex == "female"
    ]
    others = [
        *(
            button(say, f"marking.{each}", f"mark {each} {yesterday} 1")
            for each in _ABOUT_YESTERDAY
        ),
        button(say, "marking.clear", "unmark"),
    ]
    first_row = tuple(button(say, f"marking.{each}", f"mark {each}") for each in lasting)
    turn.offer(Card(say("marking.which"), (first_row, *in_rows(others, 1))))


def offer_lengths(turn: Turn, name: str) -> None:
    say, today = turn.say, turn.today
    ahead = [
        Button(
            label=say("marking.from_today", count=days) if days > 1 else say("marking.today"),
            action=f"mark {name} {today} {days}",
        )
        for days in _LENGTHS
    ]
    behind = [
        button(say, "marking.yesterday", f"mark {name} {today - ONE_DAY} 1"),
        button(say, "marking.last_days", f"mark {name} {today - 2 * ONE_DAY} 3"),
    ]
    turn.offer(Card(say("marking.how_long", mark=name), in_rows([*ahead, *behind], 2)))


def set_mark(turn: Turn, name: str, day: date, days: int) -> None:
    mark = next(each for each in MARKS if each == name)
    last_day = day + timedelta(days=days - 1)
    marked = Marked(mark=mark, day=day, last_day=last_day, by_customer=True)
    mark_days(turn.home, turn.ledgers, marked, turn.speaker)
    when = turn.say("marking.days" if days > 1 else "marking.day", day=day, last_day=last_day)
    turn.tell(f"marked.{mark}", when=when)


def clear_marks(turn: Turn) -> None:
    last_day = turn.today + timedelta(days=max(_LENGTHS) - 1)
    for mark in _LASTING:
        marked = Marked(
            mark=mark, day=turn.today, last_day=last_day, removed=True, by_customer=True
        )
        mark_days(turn.home, turn.ledgers, marked, turn.speaker)
    turn.tell("marked.cleared")
