"""The JSON of `models check`."""

from pipelines.records.event import Value
from workbench.model_check import Checked
from workbench.models.transport.endpoints import Role
from workbench.wording.phrases import Phrases


class ProblemDocument(Value):
    code: str
    text: str


class CheckDocument(Value):
    role: Role
    state: str
    provider: str | None
    model: str | None
    seconds: float | None
    sample: str | None
    text: str  # the role, its model and the verdict, in one line
    problems: list[ProblemDocument]


def check_document(say: Phrases, checked: Checked) -> CheckDocument:
    endpoint, who = checked.endpoint, say(f"model_role.{checked.role}")
    if endpoint:
        who += f" ({endpoint.provider}, {endpoint.model})"
    return CheckDocument(
        role=checked.role,
        state=checked.state,
        provider=endpoint.provider if endpoint else None,
        model=endpoint.model if endpoint else None,
        seconds=checked.took_s,
        sample=checked.sample,
        text=f"{who}: {checked.verdict(say)}",
        problems=[
            ProblemDocument(code=each.code, text=say.finding(each)) for each in checked.problems
        ],
    )
