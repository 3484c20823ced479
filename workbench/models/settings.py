"""The `[models.<role>]` tables of `settings.toml`. A role is on when its table is there.

Each is read apart from the others and from the rest of the file, when its role is needed. So a slip
in one stops that role alone, and a change needs no restart.
"""

from os.path import expanduser
from pathlib import Path
from typing import Annotated, ClassVar, Final, Literal, TypeVar

import msgspec
from msgspec import Meta

from pipelines.records.event import Value
from pipelines.records.findings import Finding, Refusal, finding
from workbench.inputs import strict_findings
from workbench.models.failures import ModelFailure
from workbench.models.transport.endpoints import LOCAL, ROLES, VENDORS, Api, Endpoint, Role
from workbench.practice.settings import read_settings

Mode = Literal["disabled", "shadow", "enabled"]
_Name = Annotated[str, Meta(pattern=r"^\S{1,300}\Z")]


class RoleSettings(Value):
    role: ClassVar[Role]

    provider: _Name
    model: _Name
    base_url: _Name | None = None
    api: Literal["chat", "responses"] | None = None
    api_key_file: Annotated[str, Meta(pattern=r"^[^\x00]+$")] | None = None


class ExplainerSettings(RoleSettings):
    role = "explainer"

    timeout_seconds: Annotated[float, Meta(ge=0.1, le=600)] = 20


class SecondOpinionSettings(RoleSettings):
    role = "second_opinion"

    timeout_seconds: Annotated[float, Meta(ge=0.1, le=600)] = 60  # for each of its two calls
    automatic: bool = False  # ask about every new plan, and not only when an operator does


class SelectorSettings(RoleSettings):
    role = "selector"

    mode: Mode = "disabled"
    daily: bool = False
    weekly: bool = False
    timeout_seconds: Annotated[int, Meta(ge=1, le=5)] = 3


AnySettings = ExplainerSettings | SecondOpinionSettings | SelectorSettings
S = TypeVar("S", bound=AnySettings)

_KINDS: Final[dict[Role, type[AnySettings]]] = {
    "explainer": ExplainerSettings,
    "second_opinion": SecondOpinionSettings,
    "selector": SelectorSettings,
}


def role_settings(home_path: Path, kind: type[S]) -> S | None:
    """None if the role is off. Raises `ModelFailure` if its table cannot be used."""
    role = kind.role
    table = _tables(home_path).get(role)
    if table is None:
        return None
    if not isinstance(table, dict):
        raise ModelFailure("model_not_a_table", table=f"models.{role}")
    if findings := strict_findings(table, kind):
        causes = [_with_own_advice(each, role) for each in findings]
        raise ModelFailure("model_settings_unusable", role=role).because(causes)
    return msgspec.convert(table, kind)


def configured(home_path: Path, role: Role) -> Endpoint | None:
    """None if the role is off. Raises `ModelFailure` if its table cannot be used."""
    settings = role_settings(home_path, _KINDS[role])
    return None if settings is None else endpoint_of(home_path, settings)


def endpoint_of(home_path: Path, settings: AnySettings) -> Endpoint:
    if settings.provider == LOCAL and settings.base_url is None:
        raise ModelFailure("model_base_url_missing")
    # Not `Path.expanduser`, which raises for a user who does not exist.
    key_file = settings.api_key_file and expanduser(settings.api_key_file)  # noqa: PTH111
    return Endpoint(
        role=settings.role,
        provider=settings.provider,
        model=settings.model,
        base_url=settings.base_url or VENDORS.get(settings.provider, ""),
        api=_api(settings),
        timeout_s=settings.timeout_seconds,
        key_file=home_path / key_file if key_file else None,
    )


def unknown_roles(home_path: Path) -> Finding | None:
    """Names the tables that switch nothing on, most likely since their names are misspelt."""
    try:
        names = tuple(name for name in _tables(home_path) if name not in ROLES)
    except ModelFailure:  # which each role reports for itself
        return None
    return finding("model_role_unknown", names=names) if names else None


def _with_own_advice(problem: Finding, role: Role) -> Finding:
    """Other files have fields of these names too, and expect something else in them."""
    timeout = "selector_timeout" if role == "selector" else "model_timeout"
    name = {"model": "model_name", "timeout_seconds": timeout}.get(str(problem.params.get("name")))
    return Finding(problem.code, problem.params | {"name": name}) if name else problem


def _api(settings: RoleSettings) -> Api:
    if settings.api == "responses" and settings.provider != "openai":
        raise ModelFailure("model_api_unsupported")
    return "messages" if settings.provider == "anthropic" else settings.api or "chat"


def _tables(home_path: Path) -> dict[str, object]:
    try:
        tables = read_settings(home_path).models
    except Refusal as refusal:
        causes = [refusal.finding, *refusal.details]
        raise ModelFailure("model_settings_unreadable").because(causes) from None
    if not isinstance(tables, dict):
        raise ModelFailure("model_not_a_table", table="models")
    return tables
