"""The Catalog tab: an edited sheet on its way to approval, and a government table."""

from base64 import b64encode
from typing import Final

from pipelines.importers.files.grids import grids_in
from pipelines.importers.food_tables import TableFood, food_header, search, table_foods
from pipelines.records.findings import Refusal
from pipelines.records.foods import Catalog
from workbench.catalog.adding import gaps_in, with_foods
from workbench.catalog.columns import column_named
from workbench.catalog.sheet import catalog_in, rows_of, sheet_file, starter_catalog
from workbench.catalog.versions import Differences, approve_catalog, differences_by_version
from workbench.queue.notices import keys_with_allergens
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command, Look, Notice, Screen

FOUND_SHOWN: Final = 30


class CatalogTab(Tab):
    def __init__(self, screen: Screen) -> None:
        super().__init__(screen)
        self.sheet_name = self.sheet_problem = ""
        self.proposed: Catalog | None = None
        self.table_name = ""
        self.table: list[TableFood] = []
        self.found: list[TableFood] | None = None
        self.picked: list[TableFood] = []

    def looks(self) -> dict[str, Look]:
        return {
            "catalog_uploaded": self._read_sheet,
            "discard_catalog": self._discard_sheet,
            "table_uploaded": self._read_table,
            "find_foods": self._find,
            "pick_food": self._pick,
        }

    def acts(self) -> dict[str, Act]:
        return {"approve_catalog": self._approve}

    def context(self) -> dict[str, object]:
        say, practice = self.say, self.practice
        current = practice.catalog or starter_catalog()
        rows = rows_of(say, current)
        workbook = sheet_file(say, with_foods(rows, self.picked, self.table_name), "xlsx")
        differences = Differences.between(practice.catalog, self.proposed or current)
        versions = zip(practice.catalogs, differences_by_version(practice), strict=True)
        return {
            "panel": self,
            "current": current,
            "rows": rows,
            "download": f"data:application/octet-stream;base64,{b64encode(workbook).decode()}",
            "differences": differences,
            "doubts": [say.finding_on_screen(each) for each in differences.doubts],
            "gaps": [say.finding_on_screen(each) for each in gaps_in(self.picked)],
            "versions": [(row.envelope, changes) for row, changes in versions][::-1],
            "shown": (self.found or [])[:FOUND_SHOWN],
        }

    def _approve(self, command: Command, by: str) -> None:
        """The command names the version that its author saw, and the one that they saw replaced."""
        catalog = self.proposed or starter_catalog()
        if command.text("catalog") != catalog.digest:
            raise Refusal("changed_meanwhile")
        confirmed = bool(command.text("confirmed"))
        made = approve_catalog(self.home, catalog, by, confirmed=confirmed, replaces=command.id)
        self.proposed, self.picked = None, []
        summary = made.summary(self.say)
        self.screen.done("catalog.approved", changed=bool(made), summary=summary)
        if made and (keys := keys_with_allergens(self.home)):
            approved = self.say("catalog.approved", summary=summary)
            warning = self.say("catalog.allergens_in_force", keys=keys)
            self.screen.notice = Notice("problem", f"{approved} {warning}")

    def _read_sheet(self, command: Command) -> None:
        upload = self.screen.uploads(command)[0]
        self._discard_sheet(command)
        self.sheet_name = upload.name
        try:
            self.proposed = catalog_in(grids_in(upload.source(), column_named))
        except Refusal as refusal:  # too long a list for a notice
            self.sheet_problem = self.say.refusal_on_screen(refusal)

    def _discard_sheet(self, _: Command) -> None:
        self.proposed, self.sheet_problem = None, ""

    def _read_table(self, command: Command) -> None:
        upload = self.screen.uploads(command)[0]
        self.table = table_foods(grids_in(upload.source(), food_header))
        self.table_name, self.found, self.picked = upload.name.rsplit(".", 1)[0], None, []

    def _find(self, command: Command) -> None:
        self.found = search(self.table, command.text("query"))

    def _pick(self, command: Command) -> None:
        """A second pick puts it back."""
        for food in self.found or ():
            if (food.code, food.name) == (command.id, command.text("name")):
                others = [each for each in self.picked if each != food]
                self.picked = others if food in self.picked else [*others, food]
                return
