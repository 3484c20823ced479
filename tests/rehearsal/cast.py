"""The invented customers: who they are, and how each of them uses the practice."""

from dataclasses import dataclass, field

from pipelines.evaluation.simulated.people import Person
from tests.support.builders import GRANTED, customer_form, d

LOSS, GAIN, STEADY = (-0.75, -0.5), (0.1, 0.3), (-0.15, 0.15)
_GYM = {"mon": "high", "tue": "medium", "thu": "high", "fri": "medium"}
_COOKS = {"count": 3, "allergies": [], "budget": "standard", "cooking": "full"}


@dataclass(frozen=True, eq=False)
class Member:
    key: str
    name: str
    user_id: int
    sex: str
    body: Person
    energy_kcal: int
    goal: tuple = LOSS
    goal_weight_kg: float | None = None
    flow: str = "short"
    language: str = "ko"
    counts_food: bool = True
    by_hand: bool = False  # they use another messenger
    starts_on: int = 1
    extends_at_once: bool = False
    renews: bool = False
    terms: dict = field(default_factory=dict)

    @property
    def protein_g(self):
        return 5 * round(self.body.weight_kg * 1.9 / 5)

    @property
    def fat_g(self):
        return 5 * round(self.energy_kcal * 0.27 / 9 / 5)

    def form(self):
        """As they are registered: an invite brings the chat, and the consents with it."""
        week = {name: getattr(self, name) for name in ("energy_kcal", "protein_g", "fat_g")}
        program = {
            "starts_on": d(self.starts_on),
            "extended_through": d(self.starts_on + 83) if self.extends_at_once else None,
            "goal_pct_per_week": self.goal,
            "goal_weight_kg": self.goal_weight_kg,
            "weeks": [{"week": 1} | week],
        }
        return customer_form(
            self.key,
            name=self.name,
            language=self.language,
            sex=self.sex,
            height_cm=176 if self.sex == "male" else 163,
            weight_kg=self.body.weight_kg,
            consent={"health_data": GRANTED} if self.by_hand else {},
            telegram=None,
            program=program,
            **self.terms,
        )


HANA = Member(
    "hana",
    "김하나",
    1001,
    "female",
    Person(64, 2_330, skips_weigh_ins=0.05),
    1_750,
    flow="daily",
    renews=True,
    terms={"schedule": _GYM, "meals": _COOKS},
)
DOYUN = Member(  # he eats at maintenance, and never misses a record
    "doyun",
    "이도윤",
    1002,
    "male",
    Person(84, 2_600, skips_weigh_ins=0, skips_logs=0),
    2_400,
    terms={"schedule": _GYM},
)
SEOYEON = Member("seoyeon", "박서연", 1003, "female", Person(61, 2_150), 1_650)
MINJUN = Member("minjun", "최민준", 1004, "male", Person(91, 3_100, eats_share=1.08), 2_300)
JIWOO = Member("jiwoo", "정지우", 1005, "female", Person(72, 2_400), 1_750, extends_at_once=True)
YERIN = Member("yerin", "강예린", 1006, "female", Person(58, 2_200), 1_600, goal_weight_kg=55.5)
HYUNWOO = Member("hyunwoo", "조현우", 1007, "male", Person(88, 2_950), 2_200)
SUA = Member("sua", "윤수아", 1008, "female", Person(67, 2_100), 1_750, counts_food=False)
MIKYUNG = Member("mikyung", "장미경", 1009, "female", Person(69, 2_150), 1_600, by_hand=True)
TAEHO = Member(
    "taeho",
    "임태호",
    1010,
    "male",
    Person(68, 2_850),
    2_700,
    goal=GAIN,
    flow="daily",
    terms={"schedule": _GYM, "meals": _COOKS | {"count": 4, "cooking": "microwave"}},
)
ALEX = Member("alex", "Alex", 1011, "male", Person(82, 2_900), 2_200, flow="daily", language="en")
YUJIN = Member("yujin", "한유진", 1012, "female", Person(66, 2_250), 1_700, starts_on=36)
