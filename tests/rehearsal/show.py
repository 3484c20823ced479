"""Plays a story, one day after another. The same seed gives the same bodies and the same habits."""

import math
import random

import numpy as np

from pipelines.evaluation.simulated.people import People
from pipelines.history.customer import read_customer
from tests.rehearsal import stories
from tests.rehearsal.customers import Customer, Morning, side_by_side
from tests.rehearsal.desk import NAME, URGENT, Desk
from tests.rehearsal.promises import Replays
from tests.support.builders import d
from workbench.diary.corrections import correct_day

FORGETS, IS_LATE = 0.04, 0.02  # the chances on any one morning
FEAST = 1.5  # times the target
_FRIDAY = 4


class Show:
    def __init__(self, stage, story, seed):
        self.stage, self.home, self.story = stage, stage.home, story
        self._random = random.Random(seed)
        self._bodies = People([member.body for member in story.cast], seed)
        self._logged_kcal = [math.nan] * len(story.cast)
        self.customers = {each.key: Customer(each, stage, self._random) for each in story.cast}
        self.replays = Replays(stage.home)
        self.desk = Desk(stage, self.customers, self._before_erasing)
        self.backup = None

    def play(self, before_review=lambda day: None):
        for day in range(1, self.story.last_day + 1):
            self._wake(day)
            if day >= self.story.first_day:
                self._live(day, before_review)
            self._eat(day)
        self.replays.replay()

    def true_weight_kg(self, customer):
        """At their latest weigh-in."""
        return [each.weight_kg for each in customer.mornings.values() if each.weight_kg][-1]

    def _live(self, day, before_review):
        self._happen(day, stories.DAWN)
        punctual, late = self._who_checks_in(day)
        self._tick(day, 7, 30)
        self._check_in(day, punctual)
        self._happen(day, stories.MORNING)
        self._tick(day, 11, 35)
        self._check_in(day, late)
        self._tick(day, 12)
        self._happen(day, stories.LUNCH)
        self.stage.wait_until(day, 14)
        before_review(day)
        if d(day).weekday() == 0:
            self.desk.work()
        elif d(day).weekday() <= _FRIDAY and self.stage.is_up:
            self.desk.work(URGENT)
        self._happen(day, stories.EVENING)
        self.stage.note_posts()

    def _tick(self, day, hour, minute=0):
        self.stage.wait_until(day, hour, minute)
        self.stage.run_bridge()

    def _happen(self, day, hour):
        self.stage.wait_until(day, hour)
        for happening, *rest in (each[2:] for each in self.story.events if each[:2] == (day, hour)):
            cast = self.story.cast
            happening(self, *(self.customers[each.key] if each in cast else each for each in rest))

    def _who_checks_in(self, day):
        """Those who answer the prompt, and those who need the reminder."""
        punctual, late = [], []
        for customer in self.customers.values():
            if customer.has_joined and customer.away_through < day <= self._last_day(customer):
                luck = 1 if customer.will_answer else self._random.random()
                if luck > FORGETS:
                    (late if luck < FORGETS + IS_LATE else punctual).append(customer)
        return punctual, late

    def _last_day(self, customer):
        member = customer.member
        return math.inf if member.renews else member.starts_on + 83

    def _check_in(self, day, customers):
        self.stage.wait(minutes=5)
        in_the_chat = [each for each in customers if not each.member.by_hand]
        if not self.stage.is_up:
            for customer in in_the_chat:
                customer.seat.say("/checkin")
            return
        side_by_side(self.stage, [each.check_in(day) for each in in_the_chat])
        for customer in customers:
            if customer.member.by_hand:
                self._enter_by_hand(customer, customer.mornings[day])

    def _enter_by_hand(self, customer, morning):
        weight = {"weight_g": morning.weight_kg and round(1_000 * morning.weight_kg)}
        correct_day(self.home, customer.ledgers, d(morning.day), weight, NAME)
        intake = {"energy_kcal": morning.energy_kcal}
        correct_day(self.home, customer.ledgers, d(morning.day - 1), intake, NAME)

    def _wake(self, day):
        measured = zip(
            self.customers.values(), self._bodies.weigh(), self._logged_kcal, strict=True
        )
        for customer, weight_kg, kcal in measured:
            has_counted = customer.member.counts_food and day - 1 not in customer.feasts
            customer.mornings[day] = Morning(
                day,
                None if math.isnan(weight_kg) else weight_kg + customer.water_kg.get(day, 0),
                int(round(kcal, -1)) if has_counted and not math.isnan(kcal) else None,
            )

    def _eat(self, day):
        aims_kcal = [self._aim_kcal(each, day) for each in self.customers.values()]
        self._logged_kcal = self._bodies.eat(np.array(aims_kcal))

    def _aim_kcal(self, customer, day):
        told = read_customer(customer.ledgers).believed(d(day)) if customer.has_joined else None
        kcal = told.energy_kcal if told else customer.member.energy_kcal
        return kcal * FEAST if day in customer.feasts else kcal

    def _before_erasing(self, customer):
        self.stage.note_posts()
        self.replays.replay(only=customer.ledgers)
