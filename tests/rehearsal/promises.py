"""What must be true when the story ends. Each check returns what breaks it."""

import json
import re
from collections import Counter
from statistics import mean

import msgspec
from typer.testing import CliRunner

from pipelines.history.customer import read_customer
from pipelines.records.units import kst_day
from tests.support.builders import d
from workbench.charts.images import week_chart_png
from workbench.cli.documents.candidates import candidate_document
from workbench.cli.main import app

_TARGET = re.compile(r"^- (?:오늘 목표는|Today's target is) ([\d,]+) ?kcal", re.MULTILINE)


def wrongly_received(show):
    """Beside the check-in's own messages, each customer has what was approved: all, and once."""
    faults = []
    for key, customer in show.customers.items():
        posts = show.stage.posts[customer.seat.chat_id]
        by_bot = [each.text for each in customer.seat.received() if each.message_id not in posts]
        received = Counter(by_bot + show.desk.copied[key])
        owed = Counter(show.desk.approved[key]) - Counter(show.desk.never_arrived[key])
        faults += [(key, "not approved", text) for text in received - owed]
        faults += [(key, "not received", text) for text in owed - received]
    return faults


def wrong_charts(show):
    """Each message by the bot has the picture of the revision that was approved, or none."""
    faults = []
    for key, customer in show.customers.items():
        for message in customer.seat.received():
            revision = show.desk.contents.get((key, message.text))
            approved = week_chart_png(revision.chart) if revision and revision.chart else None
            received = show.stage.sandbox.file(message.photo.file_id) if message.photo else None
            if received != approved:
                faults.append((key, message.text))
    return faults


def stated_targets(show, key):
    """Each confirmation that states a target, with that and the plans that came before it."""
    plans = []
    for message in show.customers[key].seat.received():
        revision = show.desk.contents.get((key, message.text))
        if revision and revision.targets:
            plans.append(revision)
        elif stated := _TARGET.search(message.text):
            yield message, int(stated[1].replace(",", "")), list(plans)


def wrong_targets(show):
    """A confirmation's target is of the last plan in the chat that has not run out."""
    faults = []
    for key in show.customers:
        for message, kcal, plans in stated_targets(show, key):
            day = kst_day(message.sent_at)
            lasting = [each.targets for each in plans if day <= (_last_day(each) or day)]
            told = [*lasting[-1].days, *lasting[-1].standing] if lasting else []
            if kcal not in {each.energy_kcal for each in told}:
                faults.append((key, day, kcal))
    return faults


def _last_day(plan):
    is_repeat = plan.targets.average == plan.pins.replaces
    return plan.choices.until or (plan.candidate.situation.temporary_until if is_repeat else None)


def wrong_holds(show):
    """From a danger sign until it is cleared they get no target. Only undereating holds others."""
    faults = []
    for key, customer in show.customers.items():
        since, until = customer.in_danger_since, show.desk.flags_cleared_at.get(key)
        for message in customer.seat.received():
            if message.text.startswith(customer.say("confirmation.title")):
                is_in_danger = since is not None and since <= message.sent_at < until
                if customer.say("to_do.wait_for_coach") in message.text:
                    has_cause = is_in_danger or _undereats(show, key, message)
                    is_right = has_cause and not _TARGET.search(message.text)
                else:
                    is_right = not is_in_danger
                if not is_right:
                    faults.append((key, kst_day(message.sent_at)))
    return faults


def _undereats(show, key, confirmation):
    """Whether the last seven mornings' intakes are over 15% short of the last target stated."""
    today = kst_day(confirmation.sent_at)
    mornings = show.customers[key].mornings.values()
    week = [each for each in mornings if 0 <= (today - d(each.day)).days < 7]
    eaten = [each.energy_kcal for each in week if each.energy_kcal]
    stated = stated_targets(show, key)
    targets = [kcal for message, kcal, _ in stated if message.sent_at < confirmation.sent_at]
    return bool(eaten and targets) and mean(eaten) < 0.85 * targets[-1]


def unwanted_prompts(show):
    """None comes on a day that they have marked, or after they have withdrawn."""
    faults = []
    for key, customer in show.customers.items():
        quiet, start = set(map(d, customer.quiet_days)), customer.say("chat.start_button")
        for message in customer.seat.received():
            day = kst_day(message.sent_at)
            if day in quiet and any(button.text == start for button in message.buttons):
                faults.append((key, day))
    return faults


def dead_ends(show):
    """What was still on the queue when Mina had tried its buttons: the day, the key, the group."""
    return show.desk.dead_ends


def never_met(show):
    """The kinds of item that the story was meant to bring and did not. They would prove nothing."""
    return set(show.story.brings) - show.desk.cleared.keys()


def decided_otherwise(show):
    return show.replays.differing


class Replays:
    """Asks the command line for each revision's candidate, as it was known when it was made."""

    def __init__(self, home):
        self._home = home
        self.done, self.differing = set(), []

    def replay(self, only=None, made_after=None):
        for ledgers in [only] if only else self._home.customers():
            for tracked in read_customer(ledgers).revisions:
                is_wanted = made_after is None or tracked.made.recorded_at > made_after
                if is_wanted and tracked.id not in self.done:
                    self._replay(ledgers.key, tracked)

    def _replay(self, key, tracked):
        known_at = tracked.made.recorded_at.isoformat()
        command = ["candidates", "--customer", key, "--known-at", known_at, "--json"]
        result = CliRunner().invoke(app, ["--home", str(self._home.path), *command])
        stored = msgspec.json.encode([candidate_document(tracked.content.candidate)])
        if result.exit_code or json.loads(result.stdout) != json.loads(stored):
            self.differing.append((key, known_at))
        self.done.add(tracked.id)
