"""What the selector did, a line at a time, with nothing of whom it was for or when.

There is one file for each month. A line that cannot be written is lost, and changes nothing.
"""

from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Final, Literal

import msgspec

from pipelines.ledger import disk
from pipelines.ledger.home import Home
from pipelines.records.event import Value
from workbench.models.selector.contract import VERSION
from workbench.models.settings import Mode

Surface = Literal["daily", "weekly", "adaptive_operator"]
Outcome = Literal[
    "disabled",
    "invalid_config",
    "no_eligible_slot",
    "selected",
    "shadow_selected",
    "replay_selected",
    "replay_canonical",
    "provider_disallowed",
    "unsupported_transport",
    "provider_error",
    "timeout",
    "invalid_response",
    "validation_rejected",
    "decision_store_unavailable",
    "claim_incomplete_canonical",
]

_BUCKETS_MS: Final = {
    "0_250ms": 250,
    "251_1000ms": 1_000,
    "1001_3000ms": 3_000,
    "3001_5250ms": 5_250,
}


class Telemetry(Value):
    event: str = "korean_expression_postprocessor"
    contract_version: str = VERSION
    surface: Surface
    mode: Mode
    outcome: Outcome
    latency_bucket: str


def latency_bucket(latency_ms: int | None) -> str:
    if latency_ms is None:
        return "not_attempted"
    return next((name for name, most in _BUCKETS_MS.items() if latency_ms <= most), "over_5250ms")


def emit(
    home: Home, surface: Surface, mode: Mode, outcome: Outcome, latency_ms: int | None = None
) -> None:
    bucket, path = latency_bucket(latency_ms), _path(home)
    telemetry = Telemetry(surface=surface, mode=mode, outcome=outcome, latency_bucket=bucket)
    with suppress(OSError):
        if not path.parent.is_dir():
            disk.make_folder(path.parent)
        # The newline comes first, so that a line torn by a crash never swallows the next.
        disk.append(path, b"\n" + msgspec.json.encode(telemetry))


def daily_outcomes(home: Home) -> Counter[Outcome]:
    """This month's."""
    outcomes: Counter[Outcome] = Counter()
    with suppress(OSError):
        for line, count in Counter((disk.read(_path(home)) or b"").split(b"\n")).items():
            with suppress(msgspec.DecodeError, UnicodeDecodeError):
                telemetry = msgspec.json.decode(line, type=Telemetry)
                if telemetry.surface == "daily":
                    outcomes[telemetry.outcome] += count
    return outcomes


def _path(home: Home) -> Path:
    return home.path / "telemetry" / f"selector-{home.today():%Y-%m}.log"
