"""Every check-in as data: its steps, what each accepts, and when a follow-up is asked.

A step is one entry in `FLOWS`, and the phrases `question_title.<name>`, `question.<name>` and, for
a number, `answer.<name>`. A value is stored in the field of `Measures` that has its name, or else
as a note. Drafts and ledgers store the names of steps, options and notes, so those are forever.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from pipelines.records.observations import Flow
from workbench.checkin import answers
from workbench.checkin.answers import Reader, Values
from workbench.checkin.subjects import is_about_a_meal

SHORT_SLEEP_MIN: Final = 6 * 60
POOR_SCORE: Final = 2


@dataclass(frozen=True)
class Option:
    """A button. The phrase `option.<name>` is its label."""

    name: str
    values: Values
    sign: str | None = None  # a danger sign that pressing it reports


@dataclass(frozen=True)
class Step:
    name: str
    fields: tuple[str, ...]  # the values that its answer can hold
    read: Reader | None = None  # None where only a button's label or number will do
    options: tuple[Option, ...] = ()
    when: Callable[[Values], bool] | None = None  # of the answers before it
    may_be_unknown: bool = True
    goes_on: Callable[[str], bool] | None = None  # whether a further message is more of its words
    takes_questions: bool = False  # elsewhere, a question is a message for the coach


@dataclass(frozen=True)
class Questions:
    steps: tuple[Step, ...]
    looks_back: bool = False  # intake, water, digestion and training are the day before's


def slept_badly(values: Values) -> bool:
    is_short = _is_at_most(values, "sleep_min", SHORT_SLEEP_MIN - 1)
    return is_short or _is_at_most(values, "sleep_quality", POOR_SCORE)


def feels_poorly(values: Values) -> bool:
    return _is_at_most(values, "condition", POOR_SCORE)


def _fell_short(values: Values) -> bool:
    return values.get("completion") in ("below_plan", "not_done")


def _took_place(values: Values) -> bool:
    return values.get("trained") is not False


def _is_at_most(values: Values, name: str, limit: int) -> bool:
    value = values.get(name)
    return isinstance(value, int) and value <= limit


def _text(name: str, when: Callable[[Values], bool] | None = None) -> Step:
    return Step(name, (name,), answers.words(name), when=when)


def _choice(name: str, *options: str, when: Callable[[Values], bool] | None = None) -> Step:
    """Buttons, or the customer's own words."""
    buttons = tuple(Option(each, {name: each}) for each in options)
    return Step(name, (name,), answers.words(name), buttons, when)


def _score(name: str, stored: Callable[[int], int | str] = int) -> Step:
    options = tuple(Option(str(score), {name: stored(score)}) for score in range(1, 6))
    return Step(name, (name,), options=options)


_NOTHING: Final = Option("nothing", {})
_WEIGHT: Final = Step("weight", ("weight_g",), answers.weight)
_CALORIES: Final = Step("calories", ("energy_kcal",), answers.calories)
_MACROS: Final = Step("macros", ("carbs_g", "protein_g", "fat_g"), answers.macros)
_SLEEP: Final = Step("sleep", ("sleep_min",), answers.sleep)
_ABOUT_SLEEP: Final = (
    _choice("sleep_cause", "late_night", "stressed", "caffeine", "woke_often", when=slept_badly),
    _choice("sleep_plan", "bed_earlier", "less_caffeine", "nap", "as_usual", when=slept_badly),
)
_ABOUT_CONDITION: Final = (
    _score("condition"),
    _choice("symptom", "tired", "sore", "cold", "headache", when=feels_poorly),
    _choice("intensity_today", "train_as_planned", "train_lightly", "rest", when=feels_poorly),
)
_DIGESTION: Final = Step(
    "digestion",
    ("bristol_type", "bloated", "digestion"),
    answers.digestion,
    (
        *(Option(str(kind), {"bristol_type": kind}) for kind in range(1, 8)),
        Option("bloated", {"bloated": True}),
    ),
)
_TRAINING: Final = Step(
    "training",
    ("trained", "training", "completion"),
    answers.training,
    (
        Option("rest", {"trained": False, "training": "rest"}),
        Option("by_trainer", {"training": "by_trainer"}),
    ),
)
_ABOUT_SHORTFALL: Final = (
    _choice("shortfall_cause", "no_time", "tired", "unwell", when=_fell_short),
    _choice("next_workout", "train_as_planned", "train_lightly", "ask_coach", when=_fell_short),
)
_PAIN: Final = Step(
    "pain",
    ("pain",),
    answers.words_or_nothing("pain"),
    (
        _NOTHING,
        Option("sore", {"pain": "sore"}),
        Option("severe_pain", {"pain": "severe_pain"}, sign="severe_pain"),
    ),
)
_NOTE: Final = Step(
    "note",
    ("note",),
    answers.words_or_nothing("note"),
    (_NOTHING,),
    may_be_unknown=False,
    takes_questions=True,
)
_COMPLETION: Final = Step(
    "completion",
    ("trained", "completion"),
    options=tuple(
        Option(each, {"trained": each != "not_done", "completion": each})
        for each in ("as_planned", "below_plan", "not_done")
    ),
)
_HELD: Final = Step(
    "held",
    ("trained",),
    options=(
        Option("held", {"trained": True}),
        Option("not_held", {"trained": False, "session": "not_done"}),
    ),
    may_be_unknown=False,
)
_INTENSITY: Final = Step(
    "intensity",
    ("session",),
    options=tuple(
        Option(each, {"session": each}) for each in ("below_plan", "as_planned", "above_plan")
    ),
    when=_took_place,
)

FLOWS: Final[dict[Flow, Questions]] = {
    "daily": Questions(
        (
            _WEIGHT,
            _CALORIES,
            _MACROS,
            replace(_text("meals"), goes_on=is_about_a_meal),
            Step("water", ("water_ml",), answers.water),
            _SLEEP,
            _score("sleep_quality"),
            *_ABOUT_SLEEP,
            _DIGESTION,
            *_ABOUT_CONDITION,
            Step("appetite_stress", ("appetite", "stress"), answers.appetite_and_stress),
            _TRAINING,
            *_ABOUT_SHORTFALL,
            _NOTE,
        ),
        looks_back=True,
    ),
    "short": Questions((_WEIGHT, _CALORIES, _MACROS), looks_back=True),
    "morning": Questions(
        (
            _WEIGHT,
            _SLEEP,
            *_ABOUT_SLEEP,
            *_ABOUT_CONDITION,
            _PAIN,
            _CALORIES,
            _choice("training_plan", "rest"),
            _NOTE,
        ),
        looks_back=True,
    ),
    "workout": Questions(
        (
            _COMPLETION,
            *_ABOUT_SHORTFALL,
            _text("workout", when=_took_place),
            replace(_score("workout_quality", str), when=_took_place),
            _PAIN,
        )
    ),
    "trainer": Questions(
        (
            _HELD,
            _text("workout", when=_took_place),
            replace(_score("performance", str), when=_took_place),
            _INTENSITY,
            _PAIN,
            _NOTE,
        )
    ),
}
