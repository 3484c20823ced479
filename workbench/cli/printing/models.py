"""Prints what came of checking one role's model."""

from workbench.cli.documents.models import check_document
from workbench.cli.shell import Shell
from workbench.model_check import Checked


def print_check(shell: Shell, checked: Checked) -> None:
    document = check_document(shell.say, checked)
    shell.print(document.text, style="bold" if document.problems else "")
    for problem in document.problems:
        shell.print(f"  - {problem.text}")
    for line in (document.sample or "").splitlines():
        shell.print(f"  > {line}")
