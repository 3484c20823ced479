"""The one way in which anything about a customer is put to a model."""

from pipelines.history.authority import read_authority
from pipelines.ledger.home import Ledgers
from workbench.case import Erased
from workbench.models.failures import ModelFailure
from workbench.models.transport.call import ask
from workbench.models.transport.endpoints import Endpoint
from workbench.models.transport.question import Question


def require_consent(ledgers: Ledgers) -> None:
    """From the ledger as it is now: a batch may have read it minutes ago."""
    if not ledgers.folder.is_dir():
        raise Erased("customer_erased")
    if not {"health_data", "model"} <= read_authority(ledgers).consents.keys():
        raise ModelFailure("model_consent_missing")


def ask_about(ledgers: Ledgers, endpoint: Endpoint, question: Question) -> str:
    require_consent(ledgers)
    return ask(endpoint, question)
