"""Every change that the Customers page can make to one customer, by the name of its command."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import Purpose
from pipelines.records.event import Value
from workbench.case import read_case
from workbench.chat import invites
from workbench.diary import corrections, flags
from workbench.diary.marks import mark_days
from workbench.roster import enrolment, standing
from workbench.roster.chat import set_daily_flow, set_prompt_time
from workbench.roster.withdrawal import withdraw_consent
from workbench.web.apps.customers import days, sections
from workbench.web.apps.customers.chat import CheckInForm, TrainerForm
from workbench.web.page.screen import Command
from workbench.wording.customers import change_line, sign_texts
from workbench.wording.phrases import Phrases


@dataclass(frozen=True)
class ChangeRequest:
    home: Home
    ledgers: Ledgers
    command: Command
    by: str
    say: Phrases

    @property
    def reason(self) -> str:
        return self.command.text("reason")


@dataclass(frozen=True)
class Result:
    phrase: str  # in the table `done_to`
    changed: bool
    params: Mapping[str, object] = field(default_factory=dict)
    invitation: invites.Invitation | None = None


class _Withdrawal(Value):
    purpose: Purpose


def _save_section(asked: ChangeRequest) -> Result:
    case = read_case(asked.home, asked.ledgers)
    authority, command = case.customer.authority, asked.command
    present = sections.present_fields(authority, authority.program_for(case.today))
    changes = enrolment.update(
        asked.home,
        asked.ledgers.id,
        sections.with_section(present, command.do, command.fields),
        asked.by,
        replaces_program=bool(command.text("replaces")),
        seen_rows=authority.rows,
    )
    lines = [change_line(asked.say, each) for each in changes]
    return Result("saved", bool(changes), {"changes": lines})


def _save_day(asked: ChangeRequest) -> Result:
    day, values = days.changed_values(asked.command)
    changed = bool(values) and corrections.correct_day(
        asked.home, asked.ledgers, day, values, asked.by
    )
    return Result("day_recorded", changed, {"day": day})


def _mark(asked: ChangeRequest) -> Result:
    marked = days.mark_in(asked.command)
    changed = mark_days(asked.home, asked.ledgers, marked, asked.by)
    params = {"mark": marked.mark, "day": marked.day, "count": marked.day_count}
    return Result("unmarked" if marked.removed else "marked", changed, params)


def _pause(asked: ChangeRequest) -> Result:
    return Result("paused", standing.set_paused(asked.home, asked.ledgers, True, asked.by))


def _resume(asked: ChangeRequest) -> Result:
    return Result("resumed", standing.set_paused(asked.home, asked.ledgers, False, asked.by))


def _withdraw(asked: ChangeRequest) -> Result:
    purpose = asked.command.read(_Withdrawal).purpose
    changed = withdraw_consent(asked.home, asked.ledgers, purpose, asked.by)
    return Result("withdrawn", changed, {"purpose": purpose})


def _extend(asked: ChangeRequest) -> Result:
    return Result("extended", standing.extend(asked.home, asked.ledgers, None, asked.by))


def _flag(asked: ChangeRequest) -> Result:
    sign = asked.command.text("sign")
    return Result("flagged", flags.raise_flag(asked.home, asked.ledgers, sign, asked.by))


def _clear_flags(asked: ChangeRequest) -> Result:
    seen = asked.command.text("flags").split()
    signs = flags.clear_flags(asked.home, asked.ledgers, asked.reason, asked.by, seen)
    return Result("flags_cleared", bool(signs), {"signs": sign_texts(asked.say, signs)})


def _clear_medically(asked: ChangeRequest) -> Result:
    changed = standing.clear_medically(asked.home, asked.ledgers, asked.reason, asked.by)
    return Result("medically_cleared", changed)


def _resolve(asked: ChangeRequest) -> Result:
    keep = asked.command.text("keep") or None
    count = corrections.resolve_conflicts(asked.home, asked.ledgers, keep, asked.reason, asked.by)
    return Result("resolved", bool(count), {"count": count})


def _invite(asked: ChangeRequest) -> Result:
    form = asked.command.read(CheckInForm)
    invitation = invites.invite(
        asked.home, asked.ledgers, asked.by, form.prompt_time, form.daily_flow
    )
    return Result("invited", True, invitation=invitation)


def _change_check_in(asked: ChangeRequest) -> Result:
    form = asked.command.read(CheckInForm)
    changed = set_prompt_time(asked.home, asked.ledgers, form.prompt_time, asked.by)
    changed |= set_daily_flow(asked.home, asked.ledgers, form.daily_flow, asked.by)
    return Result("check_in", changed)


def _assign_trainer(asked: ChangeRequest) -> Result:
    form, home, ledgers = asked.command.read(TrainerForm), asked.home, asked.ledgers
    if form.telegram_id is None:
        invitation = invites.invite_trainer(home, ledgers, form.name, form.language, asked.by)
        return Result("invited", True, invitation=invitation)
    changed = invites.assign_trainer(
        home, ledgers, form.name, form.language, form.telegram_id, asked.by
    )
    return Result("trainer", changed, {"name": form.name})


def _remove_trainer(asked: ChangeRequest) -> Result:
    return Result("no_trainer", invites.remove_trainer(asked.home, asked.ledgers, asked.by))


CHANGES: Final[dict[str, Callable[[ChangeRequest], Result]]] = {
    **dict.fromkeys(sections.SECTIONS, _save_section),
    "day": _save_day,
    "mark": _mark,
    "unmark": _mark,
    "pause": _pause,
    "resume": _resume,
    "withdraw": _withdraw,
    "extend": _extend,
    "flag": _flag,
    "clear_flags": _clear_flags,
    "clear_medically": _clear_medically,
    "resolve": _resolve,
    "invite": _invite,
    "check_in": _change_check_in,
    "trainer": _assign_trainer,
    "no_trainer": _remove_trainer,
}
