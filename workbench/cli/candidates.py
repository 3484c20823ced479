"""Prints candidates. As JSON it loads no Polars, which leaves every core to the workers."""

from collections.abc import Iterable

from pipelines.candidates.everyone import Look
from pipelines.history.customer import Damaged
from workbench.cli.documents import candidate_document
from workbench.cli.shell import Shell


def show_candidates(shell: Shell, look: Look, as_json: bool) -> None:
    warn_of_damage(shell, look.damaged)
    if as_json:
        shell.json([candidate_document(each) for each in look.candidates])
        return
    from workbench.cli.showing import explain_candidates

    explain_candidates(shell, look.candidates)


def warn_of_damage(shell: Shell, damaged: Iterable[Damaged]) -> None:
    for each in damaged:
        shell.warn(f"{each.key}: {shell.say.refusal(each.damage)}")
