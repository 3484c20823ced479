"""Prints candidates. As JSON it loads no Polars, which leaves every core to the workers."""

from collections.abc import Iterable
from datetime import date

import msgspec

from pipelines.candidates.everyone import Look
from pipelines.history.customer import Damaged
from pipelines.records.candidate import Candidate, Decision, Snapshot
from pipelines.records.event import Value
from pipelines.records.targets import Targets
from workbench.cli.shell import Shell


class CandidateDocument(Value):
    """Scripts depend on these keys."""

    customer: str
    as_of: date
    program_day: int | None
    decision: Decision | None
    reasons: tuple[str, ...]
    warnings: tuple[str, ...]
    snapshot: Snapshot | None
    targets: Targets | None


def candidate_document(candidate: Candidate) -> CandidateDocument:
    return msgspec.convert(candidate, CandidateDocument, from_attributes=True)


def show_candidates(shell: Shell, look: Look, as_json: bool) -> None:
    warn_of_damage(shell, look.damaged)
    if as_json:
        shell.json([candidate_document(each) for each in look.candidates])
        return
    from workbench.cli.printing.revisions import explain_candidates

    explain_candidates(shell, look.candidates)


def warn_of_damage(shell: Shell, damaged: Iterable[Damaged]) -> None:
    for each in damaged:
        shell.warn(f"{each.key}: {shell.say.refusal(each.damage)}")
