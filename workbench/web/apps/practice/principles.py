"""The Practice page's principles: a row for each, what would change, and the earlier versions."""

from pipelines.history.practice import Practice
from pipelines.records.findings import Refusal
from pipelines.records.practice import Principle
from workbench.practice.principles import (
    MAX_PRINCIPLES,
    approve_principles,
    is_filled,
    starter_principles,
)
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Command, Notice, Screen
from workbench.wording.opinions import principle_differences


class PrinciplesPanel:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._proposed: tuple[Principle, ...] | None = None
        self._rows_typed = 0

    def preview(self, command: Command) -> None:
        self._screen.visit.operator()
        self._proposed = tuple(filter(is_filled, self._rows(command)))

    def approve(self, command: Command, by: str) -> None:
        """The command names the version that its author was changing."""
        if not command.id.isdecimal():
            raise Refusal("changed_meanwhile")
        screen, rows = self._screen, self._rows(command)
        try:
            changed = approve_principles(screen.home, rows, by, replaces=int(command.id))
        except Refusal as refusal:
            if refusal.code == "changed_meanwhile":  # the form that would have said so is gone
                screen.notice = Notice("problem", screen.say.refusal(refusal))
            raise
        self._proposed, self._rows_typed = None, 0
        self._screen.done("principles.approved", changed=changed)

    def forget(self, practice: Practice) -> None:
        self._screen.clear_form("principles", str(len(practice.principle_versions)))
        self._proposed, self._rows_typed = None, 0

    def context(self, practice: Practice) -> dict[str, object]:
        say, rows = self._screen.say, practice.principle_versions
        starting = practice.principles if rows else starter_principles(say)
        proposed = starting if self._proposed is None else self._proposed
        versions = [
            (
                row.envelope,
                principle_differences(say, practice.principles_at(at), row.event.principles),
            )
            for at, row in enumerate(rows)
        ]
        return {
            "fields": flattened({"principles": starting}),
            "rows": min(max(len(starting), self._rows_typed) + 1, MAX_PRINCIPLES),
            "differences": principle_differences(say, practice.principles, proposed)
            if rows
            else [],
            "versions": versions[::-1],
        }

    def _rows(self, command: Command) -> list[Principle]:
        """Empty ones too, so that an error is shown at the row that it is about."""
        rows = [
            Principle(
                **{
                    name: command.text(f"principles.{place}.{name}").strip()
                    for name in Principle.__struct_fields__
                }
            )
            for place in range(MAX_PRINCIPLES)
        ]
        self._rows_typed = max((at for at, row in enumerate(rows, 1) if is_filled(row)), default=0)
        return rows
