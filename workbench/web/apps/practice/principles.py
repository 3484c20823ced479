"""The Principles tab: a row for each, what would change, and the earlier versions."""

from pipelines.records.findings import Refusal
from pipelines.records.practice import Principle
from workbench.practice.principles import (
    MAX_PRINCIPLES,
    approve_principles,
    is_filled,
    starter_principles,
)
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.fields import flattened
from workbench.web.page.screen import Act, Command, Notice, Screen
from workbench.wording.opinions import principle_differences


class PrinciplesTab(Tab):
    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self._proposed: tuple[Principle, ...] | None = None
        self._rows_typed = 0

    def acts(self) -> dict[str, Act]:
        return {"approve_principles": self._approve}

    def preview(self, command: Command) -> None:
        self.screen.visit.operator()
        self._proposed = tuple(filter(is_filled, self._rows(command)))

    def _approve(self, command: Command, by: str) -> None:
        """The command names the version that its author was changing."""
        if not command.id.isdecimal():
            raise Refusal("changed_meanwhile")
        rows = self._rows(command)
        try:
            changed = approve_principles(self.home, rows, by, replaces=int(command.id))
        except Refusal as refusal:
            if refusal.code == "changed_meanwhile":  # the form that would have said so is gone
                self.screen.notice = Notice("problem", self.say.refusal(refusal))
            raise
        self._proposed, self._rows_typed = None, 0
        self.screen.done("principles.approved", changed=changed)

    def forget(self) -> None:
        self.screen.clear_form("principles", str(len(self.practice.principle_versions)))
        self._proposed, self._rows_typed = None, 0

    def context(self) -> dict[str, object]:
        say, practice, rows = self.say, self.practice, self.practice.principle_versions
        starting = practice.principles if rows else starter_principles(say)
        proposed = starting if self._proposed is None else self._proposed
        differences = principle_differences(say, practice.principles, proposed) if rows else []
        versions = []
        for at, row in enumerate(rows):
            before, after = practice.principles_at(at), row.event.principles
            versions.append((row.envelope, principle_differences(say, before, after)))
        return {
            "fields": flattened({"principles": starting}),
            "rows": min(max(len(starting), self._rows_typed) + 1, MAX_PRINCIPLES),
            "differences": differences,
            "versions": versions[::-1],
        }

    def _rows(self, command: Command) -> list[Principle]:
        """Empty ones too, so that an error is shown at the row that it is about."""
        rows = [_row_at(place, command) for place in range(MAX_PRINCIPLES)]
        self._rows_typed = max((at for at, row in enumerate(rows, 1) if is_filled(row)), default=0)
        return rows


def _row_at(place: int, command: Command) -> Principle:
    names = Principle.__struct_fields__
    return Principle(**{name: command.text(f"principles.{place}.{name}").strip() for name in names})
