"""Prints candidates, and the evidence behind a candidate or a revision."""

from collections.abc import Sequence

from pipelines.records.candidate import Candidate
from workbench.cli.printing.layout import column_headers, print_rows, print_section
from workbench.cli.shell import Shell
from workbench.wording.explaining import Explained


def print_candidates(shell: Shell, candidates: list[Candidate]) -> None:
    if not candidates:
        shell.tell("cli.no_candidates")
    elif len(candidates) == 1:
        print_evidence(shell, Explained.of_candidate(shell.say, candidates[0]))
    else:
        explained = [Explained.of_candidate(shell.say, each) for each in candidates]
        rows = [
            [each.candidate.customer, each.program_day, each.verdict, each.reason_labels]
            for each in explained
        ]
        shell.table(column_headers(shell, "key", "day", "decision", "reasons"), rows)


def print_evidence(shell: Shell, told: Explained, of_a_model: Sequence[str] = ()) -> None:
    shell.print(f"{told.candidate.customer} · {told.program_day} · {told.candidate.as_of}")
    shell.print(told.headline, style="bold")
    print_section(shell, shell.say("cli.reasons"), [each.text for each in told.reasons])
    print_section(shell, shell.say("cli.warnings"), [*of_a_model, *told.warnings])
    if told.comparison:
        shell.print()
        rows = [[each.label, each.before, each.after, each.change] for each in told.comparison]
        shell.table(
            ["", *column_headers(shell, "current", "proposed", "change")], rows, align=" >>>"
        )
    print_rows(shell, shell.say("cli.facts"), told.facts)
    print_rows(shell, shell.say("cli.working"), told.working)
