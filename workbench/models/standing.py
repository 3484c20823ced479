"""How each role is set up, as far as can be told without asking its model."""

from dataclasses import dataclass
from pathlib import Path

from workbench.models.endpoints import ROLES, Endpoint, Role
from workbench.models.failures import ModelFailure
from workbench.models.settings import configured
from workbench.models.transport import require_ready


@dataclass(frozen=True)
class Standing:
    """With neither an endpoint nor a failure, the role is off."""

    role: Role
    endpoint: Endpoint | None = None
    failure: ModelFailure | None = None


def standing_of(home_path: Path, role: Role) -> Standing:
    endpoint = None
    try:
        if endpoint := configured(home_path, role):
            require_ready(endpoint)
    except ModelFailure as failure:
        return Standing(role, endpoint, failure)
    return Standing(role, endpoint)


def standings(home_path: Path) -> list[Standing]:
    return [standing_of(home_path, role) for role in ROLES]
