"""The demo's invented customers: a showcase of different situations, and a crowd behind it."""

from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Final

import numpy as np
from msgspec.structs import replace

from pipelines.evaluation.simulated.people import Person
from pipelines.records.authority import Sex
from pipelines.records.units import KCAL_PER_KG, PROGRAM_DAYS, Language
from workbench.roster.form import (
    ConsentForm,
    ConsentsForm,
    CustomerForm,
    MealsForm,
    ProgramForm,
    ScheduleForm,
    TelegramForm,
    WeekForm,
)

CROWD_PROGRAM_DAY: Final = 80
_FIRST_CHAT: Final = 1_000
_LOSS: Final = (-0.75, -0.5)
_GENTLE_LOSS: Final = (-0.5, -0.25)
_GAIN: Final = (0.15, 0.35)
_SPLIT: Final = ScheduleForm(mon="high", tue="medium", thu="high", fri="medium")
_THRICE: Final = ScheduleForm(tue="medium", thu="medium", sat="high")
_EATS_ANYTHING: Final = MealsForm(count=3, allergies=(), budget="standard", cooking="full")


def key_of(number: int) -> str:
    return f"demo{number:03}"


def chat_of(number: int) -> int:
    return _FIRST_CHAT + number


@dataclass(frozen=True)
class Character:
    name: str
    sex: Sex
    height_cm: int
    person: Person
    baseline: WeekForm
    program_day: int
    seed: int = 0
    goal: tuple[float, float] = _LOSS  # in percent of their weight a week
    goal_weight_kg: float | None = None
    schedule: ScheduleForm | None = _SPLIT
    meals: MealsForm | None = None
    language: Language = "ko"
    uses_telegram: bool = True
    reviewed_days_ago: tuple[int, ...] = ()  # when the pipeline's plan was approved and handed over
    sleep_h: float = 7.1
    typos: dict[int, float] = field(default_factory=dict)  # days ago: the weight that was typed
    period_days_ago: tuple[int, int] | None = None
    silent_days: int = 0  # up to today
    danger_sign: str | None = None  # reported this morning
    is_invited: bool = False  # to Telegram, where this morning's check-in is left for the visitor

    def form(self, number: int, today: date) -> CustomerForm:
        starts_on = today - timedelta(days=self.program_day - 1)
        consent = ConsentForm(granted_on=today - timedelta(days=CROWD_PROGRAM_DAY), notice="demo")
        chat_id = chat_of(number)
        return CustomerForm(
            key=key_of(number),
            name=self.name,
            language=self.language,
            sex=self.sex,
            birth_year=today.year - 26 - number % 20,
            height_cm=self.height_cm,
            weight_kg=self.person.weight_kg,
            consent=ConsentsForm(
                health_data=consent, telegram=consent if self.uses_telegram else None, model=consent
            ),
            telegram=TelegramForm(user_id=chat_id, chat_id=chat_id) if self.uses_telegram else None,
            schedule=self.schedule,
            meals=self.meals,
            program=ProgramForm(
                starts_on=starts_on,
                extended_through=starts_on + timedelta(days=PROGRAM_DAYS - 1),
                goal_pct_per_week=self.goal,
                goal_weight_kg=self.goal_weight_kg,
                weeks=[self.baseline],
            ),
        )


# The first five show the five decisions, and the second and sixth are routine. Only bodies and
# habits are set here: whatever the pipeline makes of them is what the demo shows.
SHOWCASE: Final = (
    Character(
        "김예준",
        "male",
        height_cm=176,
        person=Person(weight_kg=78.4, expenditure_kcal=2_640),
        baseline=WeekForm(week=1, energy_kcal=2_300, protein_g=150, fat_g=60),
        program_day=36,
        seed=500,
        goal_weight_kg=73,
        meals=replace(_EATS_ANYTHING, count=4, preferences=("닭가슴살",), training_time="19:00"),
    ),
    Character(
        "이서연",
        "female",
        height_cm=163,
        person=Person(weight_kg=64.2, expenditure_kcal=2_260, intake_scatter=0.1),
        baseline=WeekForm(week=1, energy_kcal=1_650, protein_g=110, fat_g=46),
        program_day=43,
        seed=13,
        goal_weight_kg=58,
        schedule=_THRICE,
        meals=replace(
            _EATS_ANYTHING, allergies=("새우",), preferences=("고구마",), training_time="07:00"
        ),
    ),
    Character(
        "박도윤",
        "male",
        height_cm=180,
        person=Person(weight_kg=88.0, expenditure_kcal=3_070),
        baseline=WeekForm(week=1, energy_kcal=2_250, protein_g=115, fat_g=66),
        program_day=29,
        seed=102,
        goal_weight_kg=80,
        meals=replace(
            _EATS_ANYTHING, cooking="microwave", exclusions=("오이",), training_time="20:00"
        ),
    ),
    Character(
        "최현우",
        "male",
        height_cm=172,
        person=Person(weight_kg=81.5, expenditure_kcal=2_400),
        baseline=WeekForm(week=1, energy_kcal=2_050, protein_g=145, fat_g=58),
        program_day=50,
        seed=103,
        reviewed_days_ago=(21,),
        sleep_h=5.6,
        danger_sign="운동 중 어지럼증과 가슴 답답함",
        meals=replace(_EATS_ANYTHING, count=4, budget="low"),
    ),
    Character(
        "정하은",
        "female",
        height_cm=160,
        person=Person(weight_kg=59.0, expenditure_kcal=2_000, skips_weigh_ins=0.7),
        baseline=WeekForm(week=1, energy_kcal=1_600, protein_g=100, fat_g=44),
        program_day=22,
        seed=204,
        silent_days=5,
        goal=_GENTLE_LOSS,
        schedule=None,
        meals=replace(_EATS_ANYTHING, exclusions=("채식",)),
    ),
    Character(
        "강민재",
        "male",
        height_cm=183,
        person=Person(weight_kg=92.3, expenditure_kcal=3_110, intake_scatter=0.1),
        baseline=WeekForm(week=1, energy_kcal=2_300, protein_g=165, fat_g=64),
        program_day=29,
        seed=7,
        goal_weight_kg=82,
        meals=replace(
            _EATS_ANYTHING, count=5, budget="high", preferences=("소고기",), training_time="18:30"
        ),
    ),
    Character(
        "윤지우",
        "female",
        height_cm=167,
        person=Person(weight_kg=70.6, expenditure_kcal=2_350, eats_share=1.24),
        baseline=WeekForm(week=1, energy_kcal=1_700, protein_g=120, fat_g=48),
        program_day=36,
        seed=106,
        schedule=_THRICE,
        sleep_h=5.7,
        meals=replace(_EATS_ANYTHING, count=4, cooking="none", allergies=("우유",)),
    ),
    Character(
        "Alex Morgan",
        "male",
        height_cm=178,
        person=Person(weight_kg=68.5, expenditure_kcal=2_960),
        baseline=WeekForm(week=1, energy_kcal=2_700, protein_g=130, fat_g=76),
        program_day=43,
        seed=107,
        goal_weight_kg=72,
        goal=_GAIN,
        language="en",
        meals=replace(
            _EATS_ANYTHING,
            count=4,
            allergies=("peanuts",),
            preferences=("oats",),
            training_time="07:00",
        ),
    ),
    Character(
        "한수아",
        "female",
        height_cm=165,
        person=Person(weight_kg=68.9, expenditure_kcal=2_140),
        baseline=WeekForm(week=1, energy_kcal=1_850, protein_g=118, fat_g=50),
        program_day=57,
        seed=7,
        goal_weight_kg=63,
        schedule=None,
        reviewed_days_ago=(28,),
        meals=replace(_EATS_ANYTHING, budget="high", preferences=("연어",)),
    ),
    Character(
        "오태양",
        "male",
        height_cm=174,
        person=Person(weight_kg=84.1, expenditure_kcal=2_640),
        baseline=WeekForm(week=1, energy_kcal=2_300, protein_g=150, fat_g=60),
        program_day=36,
        seed=109,
        uses_telegram=False,
        is_invited=True,
        reviewed_days_ago=(7,),
        meals=replace(_EATS_ANYTHING, budget="low", cooking="microwave", training_time="12:00"),
    ),
    Character(
        "송유나",
        "female",
        height_cm=158,
        person=Person(weight_kg=61.7, expenditure_kcal=1_990),
        baseline=WeekForm(week=1, energy_kcal=1_600, protein_g=105, fat_g=44),
        program_day=50,
        seed=310,
        goal_weight_kg=56,
        goal=_GENTLE_LOSS,
        typos={5: 68.1},
        period_days_ago=(12, 9),
        meals=replace(_EATS_ANYTHING, count=4, allergies=("복숭아",), exclusions=("매운 음식",)),
    ),
    Character(
        "임지호",
        "male",
        height_cm=177,
        person=Person(weight_kg=86.0, expenditure_kcal=2_900),
        baseline=WeekForm(week=1, energy_kcal=2_200, protein_g=155, fat_g=60),
        program_day=-2,
        meals=replace(_EATS_ANYTHING, count=4, training_time="21:00"),
    ),
)

_SURNAMES: Final = "김이박최정강조윤장임한오서신권황"
_GIVEN_NAMES: Final[dict[Sex, tuple[str, ...]]] = {
    "female": ("서윤", "지안", "하윤", "민서", "수빈", "예린", "다은", "채원", "소율", "가현"),
    "male": ("민준", "시우", "주원", "건우", "준서", "우진", "현준", "지훈", "승민", "재윤"),
}


def crowd(count: int) -> list[Character]:
    """Ordinary customers, each on a baseline that misses their need by some hundreds of kcal."""
    random = np.random.default_rng(count)
    return [_someone(random) for _ in range(count)]


def _someone(random: np.random.Generator) -> Character:
    sex: Sex = "female" if random.random() < 0.5 else "male"
    height_cm = int(random.integers(156, 172) if sex == "female" else random.integers(168, 187))
    weight_kg = round(random.uniform(24.5, 29.5) * (height_cm / 100) ** 2, 1)
    energy_kcal = 50 * round(weight_kg * random.uniform(25, 29) / 50)
    logged_share = min(random.normal(0.93, 0.05), 1.0)
    weekly_share = sum(_LOSS) / 2 / 100  # the middle of the goal
    deficit_kcal = -weekly_share * weight_kg * KCAL_PER_KG / 7
    person = Person(
        weight_kg,
        expenditure_kcal=energy_kcal / logged_share + deficit_kcal + random.normal(0, 300),
        logged_share=logged_share,
        intake_scatter=random.uniform(0.14, 0.32),
    )
    name = random.choice(list(_SURNAMES)) + random.choice(_GIVEN_NAMES[sex])
    protein_g, fat_g = round(1.8 * weight_kg), round(0.75 * weight_kg)
    baseline = WeekForm(week=1, energy_kcal=energy_kcal, protein_g=protein_g, fat_g=fat_g)
    return Character(name, sex, height_cm, person, baseline, CROWD_PROGRAM_DAY)
