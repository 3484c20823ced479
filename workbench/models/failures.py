"""Why a model's text cannot be had."""

from pipelines.records.findings import Finding, Refusal


class ModelFailure(Refusal):
    """Its parameters never hold a prompt, a reply, a key or a library's account of the error."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (self.finding, *self.details)
