"""Changes to how a customer uses the bot. Each returns whether there was anything to change."""

from datetime import time

from msgspec import structs

from pipelines.ledger.home import Home, Ledgers
from pipelines.records.authority import (
    Address,
    AddressSet,
    ConsentGranted,
    DailyFlow,
    DailyFlowSet,
    Purpose,
    Trainer,
    TrainerSet,
)
from pipelines.records.findings import Refusal
from workbench.bells import CARDS, PROMPT_TIMES
from workbench.case import locked_case
from workbench.roster.rooms import ROSTER, claim_room, rooms_in_use


def set_address(home: Home, ledgers: Ledgers, address: Address, by: str) -> bool:
    """An address without a prompt time keeps the one that the customer had."""
    with home.lock(ROSTER), locked_case(home, ledgers, by) as case:
        before = case.customer.authority.address
        if before and address.prompt_at is None:
            address = structs.replace(address, prompt_at=before.prompt_at)
        if address == before:
            return False
        claim_room(rooms_in_use(home), address, case.customer.key)
        case.authorize(AddressSet(address=address))
        PROMPT_TIMES.ring(home, ledgers.id)
    return True


def set_prompt_time(home: Home, ledgers: Ledgers, prompt_at: time | None, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        address = case.customer.authority.address
        if prompt_at == (address and address.prompt_at):
            return False
        if address is None:
            raise Refusal("prompt_needs_chat", key=case.customer.key)
        case.authorize(AddressSet(address=structs.replace(address, prompt_at=prompt_at)))
        PROMPT_TIMES.ring(home, ledgers.id)
    return True


def set_daily_flow(home: Home, ledgers: Ledgers, flow: DailyFlow, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        if flow == case.customer.authority.daily_flow:
            return False
        case.authorize(DailyFlowSet(flow=flow))
    return True


def set_trainer(home: Home, ledgers: Ledgers, trainer: Trainer | None, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        authority = case.customer.authority
        if trainer and authority.address and trainer.user_id == authority.address.user_id:
            raise Refusal("trainer_is_the_customer", field="telegram_id", key=case.customer.key)
        if trainer == authority.trainer:
            return False
        case.authorize(TrainerSet(trainer=trainer))
    return True


def grant_consent(home: Home, ledgers: Ledgers, purpose: Purpose, notice: str, by: str) -> bool:
    with locked_case(home, ledgers, by) as case:
        if purpose in case.customer.authority.consents:
            return False
        case.authorize(ConsentGranted(purpose=purpose, granted_on=case.today, notice=notice))
        if case.practice.review_topic:  # a card may have been withheld for want of it
            CARDS.ring(home, ledgers.id)
    return True
