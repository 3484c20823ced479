"""The JSON of `import` and `imports`."""

from datetime import date, datetime

from msgspec import field

from pipelines.records.event import Value
from workbench.diary.importing.past import PastImport
from workbench.diary.importing.recording import Imported


class ShareDocument(Value):
    """One customer's share of an import."""

    customer: str
    import_id: str | None = field(name="import")  # null if nothing was written
    first_day: date | None
    last_day: date | None
    new: int
    different: int
    already_there: int
    problem: str | None


class PastImportDocument(Value):
    import_id: str = field(name="import")
    at: datetime
    by: str
    formats: tuple[str, ...]
    files: tuple[str, ...]
    customers: list[str]
    first_day: date | None
    last_day: date | None
    rows: int
    undone: bool


def share_document(share: Imported) -> ShareDocument:
    return ShareDocument(
        customer=share.key,
        import_id=share.import_id,
        first_day=share.first_day,
        last_day=share.last_day,
        new=share.new,
        different=share.different,
        already_there=share.already_there,
        problem=share.problem.code if share.problem else None,
    )


def past_import_document(past: PastImport) -> PastImportDocument:
    first_day, last_day = past.span
    return PastImportDocument(
        import_id=past.id,
        at=past.first.at,
        by=past.first.by,
        formats=past.first.finished.formats,
        files=past.first.finished.files,
        customers=[ledgers.key for ledgers in past.shares],
        first_day=first_day,
        last_day=last_day,
        rows=past.rows,
        undone=past.is_undone,
    )
