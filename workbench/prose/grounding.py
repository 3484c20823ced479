"""Checks the numbers in anyone's wording against the verified facts and the targets."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_EVEN, Decimal
from typing import Final

from pipelines.records.candidate import Candidate, Situation, Snapshot
from pipelines.records.targets import Macros, Targets
from workbench.prose.measures import Unit
from workbench.prose.quantities import Quantity, read_quantities

_DAILY_KCAL: Final = (800, 6_000)  # a smaller amount of energy is a meal's or a snack's
_MACRO_UNITS: Final[tuple[Unit, ...]] = ("protein", "carbs", "fat")
_NEVER_BARE: Final[tuple[Unit, ...]] = (
    "date", "year", "program_day", "weeks", "days", "times", "g", "other",
)  # fmt: skip
_WHOLE_WITHIN: Final = Decimal("0.02")  # 77 kg may stand for 77.4, but 1 kg not for 0.6
TARGET_FIELDS: Final[dict[Unit, str]] = {
    "kcal": "energy_kcal",
    "protein": "protein_g",
    "carbs": "carbs_g",
    "fat": "fat_g",
}


class Facts:
    """The amounts that wording may state, by unit."""

    def __init__(
        self,
        candidate: Candidate,
        targets: Macros | None,
        replaced: Macros | None,
        until: date | None,
    ) -> None:
        self._amounts: defaultdict[Unit, set[Decimal]] = defaultdict(set)
        self._targets = targets
        self._add("program_day", [candidate.program_day])
        self._add("days", [candidate.program_day])
        self._add_dates([candidate.as_of, until])
        if candidate.snapshot:
            self._add_snapshot(candidate.snapshot)
        if candidate.situation:
            self._add_situation(candidate.situation)
        if targets:
            self._add_targets(targets, replaced)

    def unverified(self, wording: str) -> list[Quantity]:
        """The numbers in it that are none of these amounts."""
        return [each for each in read_quantities(wording) if not self._supports(each)]

    def reads_as_a_target(self, quantity: Quantity) -> bool:
        """Whether it is the size of a whole day's energy, protein, carbs or fat."""
        if quantity.unit in ("kcal", None):
            return _DAILY_KCAL[0] <= quantity.amount <= _DAILY_KCAL[1]
        if quantity.unit in _MACRO_UNITS:
            daily_g = getattr(self._targets, TARGET_FIELDS[quantity.unit]) if self._targets else 0
            return bool(2 * quantity.amount >= daily_g)
        return False

    def allow(self, quantities: Iterable[Quantity]) -> None:
        """Further amounts that have been verified, each for its own unit alone."""
        for each in quantities:
            if each.unit and each.unit != "unreadable":
                self._amounts[each.unit].add(each.amount)

    def _supports(self, quantity: Quantity) -> bool:
        """A number without a unit may be any measurement, but no count or day."""
        units = [quantity.unit] if quantity.unit else self._amounts.keys() - set(_NEVER_BARE)
        return any(
            stands_for(quantity.amount, fact) for unit in units for fact in self._amounts[unit]
        )

    def _add_snapshot(self, snapshot: Snapshot) -> None:
        current, prior = snapshot.current_mean_g, snapshot.prior_mean_g
        change = shown_change_g(current, prior) if current and prior else None
        self._add("kg", [current, prior, change, snapshot.trend_weight_g], per=1_000)
        self._add(
            "pct", [snapshot.weekly_change_bp, snapshot.rate_bp, snapshot.intake_ratio_bp], per=100
        )
        self._add("kcal", [snapshot.intake_mean_kcal, snapshot.expenditure_kcal])
        self._add("protein", [snapshot.protein_mean_g])
        self._add("hours", [snapshot.sleep_mean_min], per=60)
        self._add("g", [change])
        self._add("pct", [snapshot.protein_ratio_bp, snapshot.offset_bp or None], per=100)
        if snapshot.condition_mean_tenths:
            self._add("score", [snapshot.condition_mean_tenths, 50], per=10)
        counts = [snapshot.current_weigh_ins, snapshot.prior_weigh_ins, snapshot.nutrition_days]
        counts += filter(None, [snapshot.training_days, snapshot.poor_sleep_days])
        self._add("times", counts)
        self._add("days", [7, *counts])
        self._add("weeks", [1, 2])  # the two that are compared

    def _add_situation(self, situation: Situation) -> None:
        self._add("pct", [situation.goal_low_bp, situation.goal_high_bp], per=100)
        self._add("kg", [situation.goal_weight_g], per=1_000)
        self._add_dates([situation.starts_on, situation.ends_on, situation.temporary_until])

    def _add_targets(self, targets: Macros, replaced: Macros | None) -> None:
        stated = [targets]
        if isinstance(targets, Targets):
            stated += [*targets.days, *targets.standing]
            self._add_dates(day.day for day in targets.days)
        for unit, name in TARGET_FIELDS.items():
            self._add(unit, [getattr(each, name) for each in stated])
            if replaced:
                before = getattr(replaced, name)
                self._add(unit, [before, getattr(targets, name) - before])

    def _add_dates(self, days: Iterable[date | None]) -> None:
        for day in filter(None, days):
            self._add("date", [100 * day.month + day.day])
            self._add("year", [day.year])

    def _add(self, unit: Unit, amounts: Iterable[int | None], per: int = 1) -> None:
        self._amounts[unit] |= {Decimal(abs(each)) / per for each in amounts if each is not None}


def stands_for(written: Decimal, fact: Decimal) -> bool:
    """Whether the written number is the fact, or the fact rounded to as many decimals."""
    places = len(str(written).partition(".")[2][:3])
    step = Decimal(1).scaleb(-places)
    is_close = places > 0 or abs(written - fact) <= _WHOLE_WITHIN * fact
    return written == fact or (is_close and fact.quantize(step, ROUND_HALF_EVEN) == written)


def shown_change_g(current_g: int, prior_g: int) -> int:
    """The difference of two weights as they are shown, to 0.1 kg, so that a reader's sum agrees."""
    return round(current_g, -2) - round(prior_g, -2)
