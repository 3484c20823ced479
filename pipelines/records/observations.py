"""A customer's observations stream: what was measured, eaten, corrected and marked."""

from collections.abc import Mapping
from datetime import date, time
from typing import Final, Literal, get_args

from pipelines.records.event import Event
from pipelines.records.findings import Finding, finding
from pipelines.records.units import ACCEPTED

Flow = Literal["daily", "short", "morning", "workout", "trainer", "import", "operator"]
Session = Literal["as_planned", "above_plan", "below_plan", "not_done"]
Mark = Literal[
    "period", "away", "ill", "complete", "incomplete", "weight_confirmed", "intake_confirmed"
]
MARKS: Final[tuple[Mark, ...]] = get_args(Mark)
INTAKE_FIELDS: Final = ("energy_kcal", "protein_g", "carbs_g", "fat_g")
BODY_FIELDS: Final = ("waist_mm", "body_fat_bp", "muscle_g")
VALUE_FIELDS: Final = ("weight_g", *INTAKE_FIELDS, *BODY_FIELDS)  # those that a table can bring


class Measures(Event):
    """The values that an observation can carry. One that is absent is unknown, never zero."""

    weight_g: int | None = None
    weighed_at: time | None = None  # on a clock in Seoul
    waist_mm: int | None = None
    body_fat_bp: int | None = None
    muscle_g: int | None = None
    sleep_min: int | None = None
    sleep_quality: int | None = None
    condition: int | None = None

    energy_kcal: int | None = None
    protein_g: int | None = None
    carbs_g: int | None = None
    fat_g: int | None = None
    water_ml: int | None = None
    bristol_type: int | None = None
    bloated: bool | None = None
    trained: bool | None = None
    session: Session | None = None  # a trainer's verdict

    flags: tuple[str, ...] = ()  # safety signals, which no correction takes back


class Observed(Measures):
    """One record of one day."""

    flow: Flow
    day: date
    looks_back: bool = False  # a morning's record: the values from energy on are yesterday's
    notes: dict[str, str] = {}  # a check-in's other answers, by name. They decide nothing.


class Corrected(Measures):
    """Changes the values it carries, and inherits the rest from the event that it supersedes."""

    flow: Flow
    day: date
    supersedes: str
    clears: tuple[str, ...] = ()
    void: bool = False
    notes: dict[str, str] | None = None  # all of them anew


class ConflictResolved(Event):
    """Sets corrections aside, to end a fork, orphan or cycle."""

    discards: tuple[str, ...]
    reason: str


class Marked(Event):
    """Says that days are not ordinary, or takes that back."""

    mark: Mark
    day: date
    last_day: date
    removed: bool = False
    by_customer: bool = False

    @property
    def day_count(self) -> int:
        return (self.last_day - self.day).days + 1


class ImportFinished(Event):
    """The last row of an import's append. Its `batch` is the same for all of its customers."""

    batch: str  # the import's id
    formats: tuple[str, ...]
    files: tuple[str, ...] = ()


class ImportUndone(Event):
    """The first row of the append that voids an import's records."""

    batch: str  # the import's id


ObservationEvent = Observed | Corrected | ConflictResolved | Marked | ImportFinished | ImportUndone


def out_of_range(values: Mapping[str, object]) -> list[Finding]:
    """A finding for each measure that is outside its accepted range."""
    findings = []
    for name, (low, high) in ACCEPTED.items():
        value = values.get(name)
        if isinstance(value, int) and not low <= value <= high:
            findings.append(finding("value_out_of_range", field=name, low=low, high=high))
    return findings
