"""Finds true numbers that are stated as something else, such as the expenditure as a target.

Beside the new targets, an amount of food passes only in a sentence that says what it is, and never
as the amount to eat.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Final, Literal

from pipelines.records.candidate import Snapshot
from pipelines.records.targets import Macros
from workbench.prose.grounding import TARGET_FIELDS, shown_change_g, stands_for
from workbench.prose.measures import SENTENCE_END
from workbench.prose.quantities import Quantity, legible, read_quantities

_Role = Literal["former", "change", "expenditure", "intake"]


def _any_case(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_LESS_OR_MORE: Final = (
    r"줄|낮|내[리려릴렸립]|덜|적[게어]|빼|감소|늘|올[리려릴렸립]|높|더 |추가|증가"
)
_PAST: Final = r"지난|그동안|[았었였셨했켰]|\b(?:was|were|been|last|ate|kept|\w{3,}ed)\b"
# By role: the words, anywhere in its sentence, that say that an amount has it.
_NAMED_BY: Final[dict[_Role, re.Pattern[str]]] = {
    "former": _any_case(
        rf"에서|기존|이전|지금|현재|보다|대신|[→>]|{_PAST}|\b(?:from|old|previous|current|instead|than)"
    ),
    "change": _any_case(
        rf"{_LESS_OR_MORE}|변[화경동]|차이|[-−+]\d|\b(?:by|down|up|off|less|fewer|more|extra|cut|chang"
        r"|drop|trim|lower|rais|reduc|[di][en]creas|add|differen)"
    ),
    "expenditure": _any_case(
        r"소[비모]|쓰[는고시]|유지 ?(?:열량|칼로리)|burn|expend|maintenance|tdee|\buse"
    ),
    "intake": _any_case(rf"평균|섭취|{_PAST}|averag|\bmean|intake"),
}

_ABOUT: Final = r"(?: (?:about|around|roughly|only|just|at most|under|약|하루에?|매일|딱))* $"
_PRESCRIBED_BEFORE: Final = _any_case(
    r"(?:(?<!old )(?<!current )(?<!previous )\b(?:target|goal)s?(?: is| are| will be|:)"
    r"|\bnew (?:\w+ )?(?:target|goal)(?: of)?|\b(?:(?<!you )eat|aim for|stick to|keep to|stay at)"
    r"|(?<!close )(?<!kept )(?<!stuck )(?<!compared )\bto|→"
    r"|(?<!기존 )(?<!이전 )(?<!현재 )(?<!지난주 )목표[는가:])" + _ABOUT
)
_PRESCRIBED_AFTER: Final = re.compile(
    r"(?:[을를만씩은는]|으?로|까지| ?정도| ?이하)* ?(?:드[세시셔]|먹[으어]|섭취하[세시]"
    r"|맞[춰추]|채[워우])"
    r"(?!(?:고 [계있]|던|느라|서| ?주셨))"
    r"|으?로 (?:조정|바[꾸꿀꿔]|변경|[늘올줄낮내높가갈])"
)
# "Eat 150 kcal less" and "목표는 2,300kcal에서" prescribe some other amount.
_RELATIVE_AFTER: Final = _any_case(
    rf"에서|보다|[였이]었|였| ?→|(?: of \w+)?(?: a day)? (?:less|fewer|more|lower|higher)\b"
    rf"|(?:[을를만]| ?정도)* (?:{_LESS_OR_MORE})"
)

# What a weight has done, by the sign of its change.
_MOVED: Final = {
    sign: (
        _any_case(rf"\b(?:{english})(?: by)?(?: another)?{_ABOUT}"),
        re.compile(rf"(?:[이가을를나]| ?정도|씩)* (?:{korean})"),
    )
    for sign, english, korean in (
        (
            -1,
            "lost|losing|dropped|fell|shed|down",
            "빠[졌지져]|줄[었고어]|감[량소][했하]|뺐|내[렸려]",
        ),
        (1, "gained|gaining|rose|put on|up", "늘[었고어]|쪘|증[가량][했하]|올[랐라]"),
    )
}
_LOOKING_BACK: Final = _any_case(rf"{_PAST}|최근|\b(?:over|past)\b")
_OF_THE_GOAL: Final = _any_case(r"목표|\b(?:goal|aim)")


@dataclass(frozen=True)
class _Statement:
    """A quantity, and the rest of its sentence."""

    before: str
    quantity: Quantity
    after: str

    @property
    def is_prescribed(self) -> bool:
        is_told = _PRESCRIBED_BEFORE.search(self.before) or _PRESCRIBED_AFTER.match(self.after)
        is_relative = _RELATIVE_AFTER.match(self.after) or re.search(
            "fewer|less|more|extra", self.quantity.text
        )
        return bool(is_told) and not is_relative

    @property
    def movement(self) -> int:
        """The sign of the change that it is said to have been, or 0."""
        for sign, (before, after) in _MOVED.items():
            if before.search(self.before) or after.match(self.after):
                return sign
        return 0

    def has(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(f"{self.before}{self.quantity.text}{self.after}"))


@dataclass(frozen=True)
class TrueNumbers:
    """What each of one customer's numbers really is."""

    targets: Macros
    replaced: Macros
    earlier_kcal: list[int]
    snapshot: Snapshot

    def misstated_in(self, text: str) -> list[Quantity]:
        """For a text whose numbers are all verified."""
        return [each.quantity for each in _statements(text) if not self._is_right(each)]

    def _is_right(self, statement: _Statement) -> bool:
        quantity = statement.quantity
        if quantity.unit in ("kg", "pct"):
            return self._has_moved_so(statement)
        if quantity.unit == "weeks":
            return quantity.amount == 1 or statement.has(_LOOKING_BACK)
        if not (roles := self._roles_of(quantity)):
            return True
        return not statement.is_prescribed and any(statement.has(_NAMED_BY[each]) for each in roles)

    def _roles_of(self, quantity: Quantity) -> list[_Role]:
        """Empty for a new target, which may be stated freely, or for what is no amount of food."""
        field = TARGET_FIELDS.get(quantity.unit or "kcal")
        if field is None:
            return []
        meant = [field] if quantity.unit else list(TARGET_FIELDS.values())
        if any(quantity.amount == getattr(self.targets, each) for each in meant):
            return []
        before, snapshot = getattr(self.replaced, field), self.snapshot
        amounts: dict[_Role, list[int | None]] = {
            "former": [before],
            "change": [abs(getattr(self.targets, field) - before)],
        }
        if field == "energy_kcal":
            amounts["former"] += self.earlier_kcal
            amounts["expenditure"] = [snapshot.expenditure_kcal]
            amounts["intake"] = [snapshot.intake_mean_kcal]
        elif field == "protein_g":
            amounts["intake"] = [snapshot.protein_mean_g]
        return [role for role, each in amounts.items() if quantity.amount in each]

    def _has_moved_so(self, statement: _Statement) -> bool:
        sign, quantity, snapshot = statement.movement, statement.quantity, self.snapshot
        if sign == 0 or (quantity.unit == "pct" and statement.has(_OF_THE_GOAL)):
            return True
        if quantity.unit == "pct":
            rates_bp = filter(None, (snapshot.rate_bp, snapshot.weekly_change_bp))
            changes = [Decimal(each) / 100 for each in rates_bp]
        else:
            current, prior = snapshot.current_mean_g, snapshot.prior_mean_g
            changes = [Decimal(shown_change_g(current, prior)) / 1_000] if current and prior else []
        return any(stands_for(quantity.amount, sign * each) for each in changes)


def _statements(text: str) -> Iterator[_Statement]:
    text = legible(text)
    for each in read_quantities(text):
        before = SENTENCE_END.split(text[: each.start])[-1]
        yield _Statement(before, each, SENTENCE_END.split(text[each.end :])[0])
