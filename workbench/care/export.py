"""All that is held about one customer, as a zip that they can be given."""

import zipfile
from io import BytesIO
from typing import Final

import msgspec

from pipelines.cohort.views import ViewName, Views
from pipelines.history.customer import read_customer
from pipelines.history.practice import read_practice
from pipelines.ledger import disk
from pipelines.ledger.home import Home, Ledgers
from pipelines.ledger.rows import joined
from workbench.chat.kept_messages import kept_messages
from workbench.models.selector.decisions import Decisions
from workbench.practice.access_log import accesses_to
from workbench.shelf import CONVERSATION_FILES, Shelf
from workbench.table_files import xlsx_file
from workbench.wording.phrases import Phrases

OPENING: Final = b"PK"  # of any zip
_SHEETS: Final[tuple[ViewName, ...]] = ("customers", "days", "wellbeing", "revisions", "deliveries")


def export(home: Home, ledgers: Ledgers) -> bytes:
    """The zip's bytes. It is their right, so it depends on no consent and no feature."""
    with home.lock(ledgers.id):
        customer, shelf = read_customer(ledgers), Shelf(home, ledgers)
        files = {
            f"ledgers/{stream.path.name}": joined(stream.lines()) for stream in ledgers.streams
        }
        for path in [*ledgers.folder.glob("*.aside-*"), *ledgers.folder.glob("*.torn-*")]:
            files[f"ledgers/{path.name}"] = disk.read(path) or b""
        if (decisions := Decisions(home, ledgers)).exists:
            path = decisions.stream.path
            files[f"ledgers/{path.name}"] = disk.read(path) or b""
    views = Views([customer], read_practice(home), home.today())
    files |= {
        "README.txt": Phrases(customer.authority.profile.language)("export.readme").encode(),
        "tables.xlsx": xlsx_file({name: views.named(name) for name in _SHEETS}),
        "access-log.json": msgspec.json.encode(accesses_to(home, ledgers.id)),
        **_from_the_chat(shelf),
    }
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


def _from_the_chat(shelf: Shelf) -> dict[str, bytes]:
    """Unfinished check-ins, and the messages and photos that wait for the operator."""
    messages = kept_messages(shelf)
    found = {name: disk.read(shelf.folder / name) for name in CONVERSATION_FILES.values()}
    found |= {
        f"{each.photo_file}.jpg": disk.read(shelf.folder / each.photo_file) for each in messages
    }
    found["messages.json"] = msgspec.json.encode(messages) if messages else None
    return {f"chat/{name}": data for name, data in found.items() if data}
