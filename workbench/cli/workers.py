"""Where a command's shards are run, and the progress bar that counts them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Final, TypeVar

import typer

from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from pipelines.shards import LocalProcesses, Workers
from workbench.cli.shell import Shell
from workbench.cli.usage import Misused

S = TypeVar("S")
R = TypeVar("R")

_ADDRESS: Final = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:]+\]):\d{1,5}")


def _parse_address(text: str) -> str:
    if not _ADDRESS.fullmatch(text):
        raise Misused("address", text=text)
    return text


Scheduler = Annotated[
    str | None,
    typer.Option(
        "--scheduler",
        parser=_parse_address,
        metavar="ADDRESS",
        help="Compute on this Dask cluster, not on this machine's cores.",
    ),
]


def workers_for(
    shell: Shell, label: str, scheduler: str | None = None, home: Home | None = None
) -> Workers:
    """`label` names the bar's phrase. `home` is for work that reads one."""
    if scheduler is None:
        return _Watched(LocalProcesses(), shell, label)
    if find_spec("distributed") is None:
        raise Refusal("cluster_extra_missing")
    from workbench.cluster import Cluster

    return _Watched(Cluster(scheduler, home), shell, label)


@dataclass(frozen=True)
class _Watched:
    workers: Workers
    shell: Shell
    label: str

    def map(self, work: Callable[[S], R], shards: Sequence[S]) -> Iterator[R]:
        results = self.workers.map(work, shards)
        for _, result in zip(self.shell.progress(shards, self.label), results, strict=True):
            yield result
