"""Why a model's text cannot be had."""

from pipelines.records.findings import Refusal


class ModelFailure(Refusal):
    """Its parameters never hold a prompt, a reply, a key or a library's account of the error."""
