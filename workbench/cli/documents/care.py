"""The JSON of `status` and `preflight`."""

from pipelines.records.event import Value
from pipelines.records.findings import Finding
from workbench.care.health import Health
from workbench.wording.phrases import Phrases


class HealthDocument(Value):
    """Each entry has `code` and `text`, and then whatever its code is about."""

    alarms: list[dict[str, object]]
    notes: list[dict[str, object]]


def health_document(say: Phrases, health: Health) -> HealthDocument:
    def entry(finding: Finding) -> dict[str, object]:
        return {"code": finding.code, "text": say.finding(finding), **finding.params}

    return HealthDocument(
        alarms=[entry(each) for each in health.alarms], notes=[entry(each) for each in health.notes]
    )
