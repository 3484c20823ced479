"""A customer in their chat. They read the bot's latest card, and answer as people type."""

from dataclasses import dataclass

from bridge.sandbox import Seat
from tests.support.builders import d
from workbench.checkin.flows import FLOWS
from workbench.wording.phrases import Phrases

_MEALS = {
    "ko": (
        ["아침 그릭요거트랑 바나나, 점심 제육덮밥, 저녁 닭가슴살 샐러드"],
        ["Meal 1 계란 2개, 토스트\nMeal 2 김치찌개 백반\nMeal 3 연어 포케"],
        ["아침은 걸렀고 점심 순두부찌개, 저녁 삼겹살 조금"],
        ["아침 오트밀", "점심 비빔밥", "저녁 고등어구이랑 밥 반 공기"],
    ),
    "en": (["Oats, a chicken wrap, salmon and rice"], ["Eggs on toast", "Bibimbap for dinner"]),
}
_TRAINING = {
    "ko": ("하체 50분", "걷기 40분", "등, 이두", "필라테스", "쉬었어요", "야근해서 못 갔어요"),
    "en": ("Legs, 50 min", "Ran 5 km", "rest day", "skipped"),
}


@dataclass
class Morning:
    """What there is to tell. None is a value that they did not measure."""

    day: int
    weight_kg: float | None
    energy_kcal: int | None  # of the day before


class Customer:
    def __init__(self, member, stage, random):
        self.member, self._stage, self._random = member, stage, random
        self.say = Phrases(member.language)
        self.seat = Seat(stage.sandbox, member.user_id)
        self.mornings = {}
        self.has_joined = False
        self.away_through = 0  # until which day they do not check in
        self.quiet_days = set()  # on which the bot has no business to prompt
        self.in_danger_since = None
        self.water_kg = {}  # by day, on top of the simulated weight
        self.feasts = set()  # days
        self.will_answer = {}  # by step, in place of their usual answer, once

    @property
    def ledgers(self):
        return self._stage.home.customer(self.member.key)

    @property
    def card(self):
        return self.seat.received()[-1]

    def writes(self, text):
        self.seat.say(text)
        self._is_answered()

    def presses(self, phrase, **params):
        self.seat.press(self.say(phrase, **params), self.card)
        self._is_answered()

    def check_in(self, day):
        """Yields after each thing that they send, so that the bridge can answer everyone's."""
        self._begin(day)
        yield
        for _ in range(30):
            if self._has_button("chat.save"):
                self._press("chat.save")
                yield
                return
            self._answer(self.mornings[day])
            yield
        raise AssertionError(f"{self.member.key} cannot finish a check-in: {self.card.text}")

    def _begin(self, day):
        if day < self._stage.day:
            self.seat.press(self.say("chat.past_empty", day=d(day)), self.card)
        elif self._has_button("chat.start_button"):
            self._press("chat.start_button")
        else:
            self.seat.say("/today")

    def _answer(self, morning):
        if self._has_button("chat.weight_is_right"):
            self._press("chat.weight_is_right")
            return
        step = self._step_asked()
        texts = self.will_answer.pop(step.name, None) or self._typed(step.name, morning)
        if texts:
            for text in texts:
                self.seat.say(text)
        elif step.options:
            self._press(f"option.{self._random.choice(step.options).name}")
        else:
            self._press("chat.unknown")

    def _step_asked(self):
        steps = FLOWS[self.member.flow].steps
        titles = {self.say("chat.question_title", name=each.name): each for each in steps}
        asked = [titles[line] for line in self.card.text.splitlines() if line in titles]
        assert asked, f"{self.member.key} was asked nothing: {self.card.text}"
        return asked[0]

    def _typed(self, step, morning):
        """The messages of an answer, or none where they would press a button."""
        pick, language = self._random.choice, self.member.language
        weight_kg, kcal = morning.weight_kg, morning.energy_kcal
        if step == "meals":
            return pick(_MEALS[language])
        ways = {
            "weight": weight_kg and [f"{weight_kg:.1f}", f"{weight_kg:.1f}kg"],
            "calories": kcal and [f"{kcal}", f"{kcal:,}kcal"],
            "macros": kcal and [self._macros(kcal)],
            "water": ["1.5L", "2", "1800ml", "2.2", "800ml"],
            "sleep": ["7", "6:30", "7.5", "8", "7", "6", "7", "5"],
            "sleep_quality": "3444455",
            "digestion": "34444445",
            "condition": "2333444445",
            "appetite_stress": ["3 2", "4 3", "2 2"],
            "training": _TRAINING[language],
        }.get(step)
        return [pick(ways)] if ways else []

    def _macros(self, kcal):
        share = kcal / self.member.energy_kcal
        protein_g, fat_g = round(self.member.protein_g * share), round(self.member.fat_g * share)
        carbs_g = round((kcal - 4 * protein_g - 9 * fat_g) / 4)
        labels = "탄단지" if self.member.language == "ko" else "CPF"
        amounts = zip(labels, (carbs_g, protein_g, fat_g), strict=True)
        return " ".join(f"{label}{grams}" for label, grams in amounts)

    def _has_button(self, phrase):
        return any(button.text == self.say(phrase) for button in self.card.buttons)

    def _press(self, phrase):
        self.seat.press(self.say(phrase), self.card)

    def _is_answered(self):
        self._stage.run_bridge()
        self._stage.wait(seconds=20)


def side_by_side(stage, check_ins):
    """Each sends one thing and the bridge answers them all, until the last of them has saved."""
    while check_ins := [each for each in check_ins if next(each, "saved") != "saved"]:
        stage.run_bridge()
        stage.wait(seconds=20)
