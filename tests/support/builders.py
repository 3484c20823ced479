"""A real home on a clock that tests move, with customers described as a coach would.

`Bench` sets up the practice and its customers. `desk.Desk` adds an operator's actions to it, and
`clinic.Clinic` is a desk on today's date, for real processes, whose clocks no test can move.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

import msgspec

from pipelines.candidates.policy import SHIPPED
from pipelines.records.observations import Marked, Observed
from pipelines.records.practice import FEATURES, Bot
from pipelines.records.units import KST
from workbench.case import locked_case, read_case
from workbench.diary.corrections import correct_day
from workbench.diary.marks import mark_days
from workbench.practice import features
from workbench.practice.policy import approve_policy
from workbench.practice.settings import create_home
from workbench.practice.staff import add_staff
from workbench.review.run import proposals
from workbench.roster import enrolment
from workbench.roster.form import CustomerForm

START = date(2026, 3, 2)  # a Monday
OPERATOR = "operator"
PASSWORD = "correct horse"
BOT = Bot(id=42, username="coachbench_sandbox_bot", host="127.0.0.1")
TOKEN = "42:sandbox"
GRANTED = {"granted_on": date(2020, 1, 1), "notice": "v1"}


def d(number, start=START):
    """The day D+number."""
    return start + timedelta(days=number - 1)


def customer_form(key="c001", *, chat_id=1001, program=None, **changes):
    """A man of 78 kg on 2,300 kcal, who wants to lose 0.5 to 0.75% a week. None drops a field."""
    program = {
        "starts_on": START,
        "extended_through": d(84),
        "goal_pct_per_week": [-0.75, -0.5],
        "weeks": [{"week": 1, "energy_kcal": 2300, "protein_g": 150, "fat_g": 60}],
    } | (program or {})
    table = {
        "key": key,
        "name": "김하나",
        "sex": "male",
        "birth_year": 1993,
        "height_cm": 176,
        "weight_kg": 78.0,
        "consent": {"health_data": GRANTED, "telegram": GRANTED},
        "telegram": {"user_id": abs(chat_id), "chat_id": chat_id},
        "program": program,
    } | changes
    return msgspec.convert(
        {name: value for name, value in table.items() if value is not None}, CustomerForm
    )


@dataclass
class Clock:
    now: datetime

    def __call__(self):
        self.now += timedelta(milliseconds=1)
        return self.now


class Bench:
    """A practice with the shipped policy and every feature on, at noon on D+29."""

    def __init__(self, path, *, ready=True, now=None):
        self.clock = Clock(now or datetime.combine(d(29), time(12), KST))
        self.home = create_home(path, self.clock)
        if ready:
            approve_policy(self.home, SHIPPED, OPERATOR)
            features.record_test_message(self.home, BOT, chat_id=1, message_id=1, by=OPERATOR)
            for feature in FEATURES:
                features.enable(self.home, feature, OPERATOR)

    def go_to(self, day, hour=12):
        self.clock.now = datetime.combine(day, time(hour), KST)

    def hire(self, name, role="operator", **options):
        return add_staff(self.home, name, role, PASSWORD, OPERATOR, **options)

    def register(self, key="c001", **changes):
        return enrolment.register(self.home, [customer_form(key, **changes)], OPERATOR)[0].ledgers

    def observe(self, *events, key="c001"):
        """Appends the events, and returns their ids."""
        with locked_case(self.home, self.home.customer(key), OPERATOR) as case:
            case.observe(*events)
            return [
                row.envelope.id for row in case.reread().customer.observations()[-len(events) :]
            ]

    def log(self, first, last, *, weight_g=78_000, g_per_day=0, energy_kcal=2300, key="c001"):
        """D+first to D+last, with a weight that moves steadily. None leaves a value out."""
        records = [
            Observed(
                flow="import",
                day=d(number),
                weight_g=None if weight_g is None else weight_g + g_per_day * (number - first),
                energy_kcal=energy_kcal,
            )
            for number in range(first, last + 1)
        ]
        return self.observe(*records, key=key)

    def correct(self, number, key="c001", **values):
        """Corrects D+number as an operator, and returns whether that changed anything."""
        return correct_day(self.home, self.home.customer(key), d(number), values, OPERATOR)

    def damage(self, key="c001"):
        """Alters a logged weight of 78 kg on the disk, so that its ledger no longer verifies."""
        path = self.home.customer(key).observations.path
        path.write_bytes(path.read_bytes().replace(b"78000", b"79000", 1))

    def mark(self, mark, first, last=None, key="c001", **options):
        marked = Marked(mark=mark, day=d(first), last_day=d(last or first), **options)
        return mark_days(self.home, self.home.customer(key), marked, OPERATOR)

    def case(self, key="c001"):
        return read_case(self.home, self.home.customer(key))

    def candidate(self, key="c001"):
        return self.case(key).candidate

    def revision(self, identity):
        return read_case(self.home, self.home.owner_of(identity)).revision(identity)

    def run(self):
        return proposals.run(self.home, OPERATOR).proposed

    def stalled(self, key="c001", **changes):
        """Four weeks on plan with no loss, and the id of the cut that `run` then proposes."""
        self.register(key, **changes)
        self.log(1, 29, key=key)
        return next(each.id for each in self.run() if each.content.candidate.customer == key)

    def ledger_bytes(self):
        """Every stream's content, to show that a refusal wrote nothing."""
        return {path: path.read_bytes() for path in sorted(self.home.path.rglob("*.jsonl"))}
