"""The JSON of a candidate. It loads no Polars, which leaves every core to the workers."""

from datetime import date

import msgspec

from pipelines.records.candidate import Candidate, Decision, Snapshot
from pipelines.records.event import Value
from pipelines.records.targets import Targets


class CandidateDocument(Value):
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
