"""The one way in which anything about a customer is put to a model."""

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Ledgers
from pipelines.records.findings import Refusal
from pipelines.records.opinions import Objection
from workbench.case import Erased
from workbench.models.endpoints import Endpoint
from workbench.models.failures import ModelFailure
from workbench.models.question import Question
from workbench.models.transport import ask


def require_consent(ledgers: Ledgers) -> None:
    """From the ledger as it is now: a batch may have read it minutes ago."""
    if not ledgers.folder.is_dir():
        raise Erased("customer_erased")
    if not {"health_data", "model"} <= read_authority(ledgers).consents.keys():
        raise ModelFailure("model_consent_missing")


def ask_about(ledgers: Ledgers, endpoint: Endpoint, question: Question) -> str:
    require_consent(ledgers)
    return ask(endpoint, question)


def objections_in(failure: Refusal) -> tuple[Objection, ...]:
    return tuple(map(Objection.of, (failure.finding, *failure.details)))
