"""Uploaded logs, from their preview to their import. What is imported is what was shown."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Final

from msgspec import Meta

from pipelines.importers.options import (
    CHOICES,
    EARLIEST_YEAR,
    LATEST_YEAR,
    TALLEST_CM,
    DateOrder,
    IntakeDay,
    IntakeRows,
    ReadOptions,
    WeightUnit,
)
from pipelines.records.event import Value
from pipelines.records.findings import Refusal
from workbench.diary.importing.column_memory import with_remembered_columns
from workbench.diary.importing.recording import Imported, import_logs
from workbench.web.apps.customers.importing.reading import Preview, UploadReading
from workbench.web.page.fields import read_fields
from workbench.web.uploads import Upload
from workbench.web.visit import Visit

_COLUMN: Final = "column."
_MOST_HEADERS: Final = 60


class _Answers(Value):
    customer: str | None = None
    weight_unit: WeightUnit | None = None
    date_order: DateOrder | None = None
    year: Annotated[int, Meta(ge=EARLIEST_YEAR, le=LATEST_YEAR)] | None = None
    intake_day: IntakeDay = "same"
    intake_rows: IntakeRows | None = None
    sheet: str | None = None
    heights: tuple[Annotated[int, Meta(ge=1, le=TALLEST_CM)], ...] = ()


class LogUpload:
    def __init__(self, visit: Visit, uploads: Sequence[Upload], customer: str) -> None:
        self._visit, self.uploads = visit, uploads
        self.initial = {"customer": customer, "intake_day": "same"}
        self.preview: Preview | None = None  # None while the files are being read
        # Once a file has raised one of these questions, it stays on the page with its answer.
        self.headers: list[str] = []
        self.sheets: dict[str, str] = {}
        self.asked: set[str] = set()
        self.reading = self._reading(self.initial)
        self.reading.start(None)

    def answer(self, fields: Mapping[str, str]) -> bool:
        """Reads the files again if the answers have changed, and returns whether they have."""
        earlier, reading = self.reading, self._reading(fields)
        if (reading.options, reading.key) == (earlier.options, earlier.key):
            return False
        self.preview, self.reading = None, reading
        reading.start(earlier)
        return True

    def catch_up(self) -> None:
        if self.preview is None and self.reading.is_done:
            self.preview = Preview([], refusal=Refusal("unexpected"))  # if the next line raises
            self.preview = self.reading.preview()
            self._note_questions(self.preview)
            for share in self.preview.shares:
                self._visit.log("preview_import", share.ledgers)

    def carry_out(self, fields: Mapping[str, str], by: str) -> list[Imported]:
        if self.answer(fields) or self.preview is None or self.preview.refusal:
            self.catch_up()
            raise Refusal("preview_changed")
        shares = import_logs(self._visit.home, self.preview.logs, self.reading.key, by)
        for share in shares:
            self._visit.log("import_logs", share.ledgers)
        return shares

    def _reading(self, fields: Mapping[str, str]) -> UploadReading:
        plain = {name: text for name, text in fields.items() if not name.startswith(_COLUMN)}
        answers = read_fields(plain, _Answers)
        options = ReadOptions(
            weight_unit=answers.weight_unit,
            date_order=answers.date_order,
            year=answers.year,
            intake_day=answers.intake_day,
            intake_rows=answers.intake_rows,
            sheet=answers.sheet,
            heights_cm=answers.heights,
            columns={
                header: choice
                for place, header in enumerate(self.headers)
                for choice in CHOICES
                if fields.get(f"{_COLUMN}{place}") == choice
            },
        )
        home, by = self._visit.home, self._visit.operator()
        options = with_remembered_columns(home, options)
        return UploadReading(home, self.uploads, options, answers.customer, by)

    def _note_questions(self, preview: Preview) -> None:
        tables = [log for log in preview.logs if log.is_typed]
        headers = [header for log in tables for header in (*log.columns.values(), *log.ignored)]
        self.asked.update(problem.code for log in tables for problem in log.problems)
        if preview.refusal:
            self.asked.add(preview.refusal.code)
            self.asked.update(cause.code for cause in preview.refusal.details)
            headers += _listed(preview.refusal, "headers")
            self.sheets |= {name: name for name in _listed(preview.refusal, "sheets")}
        self.headers = list(dict.fromkeys([*self.headers, *headers]))[:_MOST_HEADERS]


def _listed(refusal: Refusal, name: str) -> list[str]:
    listed = refusal.finding.params.get(name)
    return list(listed) if isinstance(listed, tuple) else []
