"""Where a model may be. No setting and no environment variable can widen this list."""

import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Final, Literal, get_args
from urllib.parse import SplitResult, urlsplit

from workbench.models.failures import ModelFailure

Role = Literal["explainer", "second_opinion", "selector"]
Api = Literal["chat", "responses", "messages"]

ROLES: Final[tuple[Role, ...]] = get_args(Role)
LOCAL: Final = "local"
VENDORS: Final = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}

_KIMI_PROVIDERS: Final = ("kimi", "moonshot", "moonshotai", "kimi-coding", "kimi-coding-cn")
_KIMI_FAMILIES: Final = ("kimi-", "kimi_", "moonshot-", "moonshot_")
_KIMI_VERSIONS: Final = ("k1.", "k1-", "k2.", "k2-", "k25")
_KIMI_DOMAINS: Final = ("api.kimi.com", "moonshot.ai", "moonshot.cn")


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    """One role's model, as the settings name it. It has yet to pass `require_allowed`."""

    role: Role
    provider: str
    model: str
    base_url: str
    api: Api
    timeout_s: float
    key_file: Path | None = None

    @property
    def is_local(self) -> bool:
        return self.provider == LOCAL


def require_allowed(endpoint: Endpoint) -> None:
    """A server on this machine, or a listed vendor at its own address, and never Kimi's model."""
    address = _split(endpoint.base_url)
    if is_prohibited(endpoint.provider, endpoint.model, address.hostname or ""):
        raise ModelFailure("model_prohibited")
    if endpoint.is_local:
        if endpoint.role == "selector":
            raise ModelFailure("model_selector_not_local")
        if not _is_loopback(address):
            raise ModelFailure("model_not_loopback")
    elif endpoint.provider not in VENDORS:
        raise ModelFailure("model_provider_unknown", provider=endpoint.provider)
    elif endpoint.base_url.rstrip("/") != VENDORS[endpoint.provider]:
        raise ModelFailure("model_host_unlisted", allowed=VENDORS[endpoint.provider])


def is_prohibited(provider: str = "", model: str = "", host: str = "") -> bool:
    """Whether any of the three is Kimi's or Moonshot's, however it is cased or composed."""
    provider, model, host = _folded(provider), _folded(model), _folded(host).rstrip(".")
    tail = model.rpartition("/")[2]
    return (
        provider in _KIMI_PROVIDERS
        or model.partition(":")[0] == "kimi"  # as in Ollama's "kimi:latest"
        or model.startswith(_KIMI_FAMILIES)
        or ("/" in model and ("moonshot" in model or "/kimi" in model))
        or tail.startswith(_KIMI_VERSIONS)
        or any(host == domain or host.endswith(f".{domain}") for domain in _KIMI_DOMAINS)
    )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def _split(url: str) -> SplitResult:
    """What is no address at all has no host, and so is on no list."""
    with suppress(ValueError):
        address = urlsplit(url)
        if address.port != 0:
            return address
    return urlsplit("")


def _is_loopback(address: SplitResult) -> bool:
    has_extras = "@" in address.netloc or address.query or address.fragment
    if address.scheme not in ("http", "https") or has_extras:
        return False
    try:
        return address.hostname == "localhost" or ip_address(address.hostname or "").is_loopback
    except ValueError:
        return False
