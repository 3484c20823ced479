"""The Telegram tab: how a customer checks in, their invite, their trainer, and what they wrote."""

from dataclasses import dataclass
from datetime import time
from typing import Annotated

from msgspec import Meta

from pipelines.ledger.home import Home
from pipelines.records.authority import DailyFlow
from pipelines.records.event import Value
from pipelines.records.units import LARGEST_ID, Language
from workbench.case import Case
from workbench.chat.invites import Invite, open_invite
from workbench.checkin.recent import CheckIn, recent_check_ins
from workbench.roster.form import ClockTime, Line
from workbench.shelf import Shelf
from workbench.wording.phrases import Phrases


class CheckInForm(Value):
    daily_flow: DailyFlow
    prompt_at: ClockTime | None = None

    @property
    def prompt_time(self) -> time | None:
        return time.fromisoformat(self.prompt_at.zfill(5)) if self.prompt_at else None


class TrainerForm(Value):
    name: Line
    language: Language = "ko"
    telegram_id: Annotated[int, Meta(ge=1, le=LARGEST_ID)] | None = None


@dataclass(frozen=True)
class ChatTab:
    home: Home
    say: Phrases
    case: Case

    @property
    def invite(self) -> Invite | None:
        return open_invite(self._shelf, "customer")

    @property
    def trainer_invite(self) -> Invite | None:
        return open_invite(self._shelf, "trainer")

    @property
    def check_in_fields(self) -> dict[str, str]:
        authority = self.case.customer.authority
        terms = authority.address or self.invite
        prompt_at = f"{terms.prompt_at:%H:%M}" if terms and terms.prompt_at else ""
        return {"daily_flow": authority.daily_flow, "prompt_at": prompt_at}

    @property
    def check_ins(self) -> list[CheckIn]:
        return recent_check_ins(self.say, self.case)

    @property
    def _shelf(self) -> Shelf:
        return Shelf(self.home, self.case.customer.ledgers)
