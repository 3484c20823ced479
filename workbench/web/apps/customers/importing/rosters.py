"""An uploaded roster sheet as its preview shows it, and the template as a link."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final

from pipelines.importers.options import DateOrder
from pipelines.ledger.home import Home
from pipelines.records.findings import Refusal
from workbench.roster.enrolment import new_keys
from workbench.roster.spreadsheet.customers import Roster, read_roster
from workbench.roster.spreadsheet.rows import rows_of_registry
from workbench.roster.spreadsheet.template import roster_template
from workbench.web.uploads import Upload
from workbench.wording.phrases import Phrases

_XLSX: Final = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


@dataclass(frozen=True)
class RosterUpload:
    """It has a roster, or a refusal, or the link to a sheet that completes a registry."""

    upload: Upload
    date_order: DateOrder | None = None
    roster: Roster | None = None
    new: set[str] = field(default_factory=set)
    refusal: Refusal | None = None
    to_complete: str | None = None


def previewed_roster(
    home: Home, say: Phrases, upload: Upload, date_order: DateOrder | None = None
) -> RosterUpload:
    try:
        if (rows := rows_of_registry(upload.source())) is not None:
            return RosterUpload(upload, to_complete=template_link(say, rows))
        roster = read_roster(upload.source(), home.today(), date_order)
        return RosterUpload(upload, date_order, roster, new_keys(home, roster.forms))
    except Refusal as refusal:
        return RosterUpload(upload, date_order, refusal=refusal)


def template_link(say: Phrases, rows: Sequence[Mapping[str, str]] = ()) -> str:
    """The file is in the link itself, so that the server keeps no copy to hand out."""
    return f"data:{_XLSX};base64,{b64encode(roster_template(say, rows)).decode()}"
