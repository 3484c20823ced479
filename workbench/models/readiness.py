"""How each role is set up, as far as can be told without asking its model."""

from dataclasses import dataclass
from pathlib import Path

from workbench.models.failures import ModelFailure
from workbench.models.settings import configured
from workbench.models.transport.call import require_ready
from workbench.models.transport.endpoints import ROLES, Endpoint, Role


@dataclass(frozen=True)
class Readiness:
    """With neither an endpoint nor a failure, the role is off."""

    role: Role
    endpoint: Endpoint | None = None
    failure: ModelFailure | None = None


def readiness_of(home_path: Path, role: Role) -> Readiness:
    endpoint = None
    try:
        if endpoint := configured(home_path, role):
            require_ready(endpoint)
    except ModelFailure as failure:
        return Readiness(role, endpoint, failure)
    return Readiness(role, endpoint)


def readiness_of_all(home_path: Path) -> list[Readiness]:
    return [readiness_of(home_path, role) for role in ROLES]
