"""Takes files from an operator's browser, and keeps each until the page that sent it asks for it.

A file has no name on the disk, so it is gone once it is let go of, and also after a crash.
"""

import secrets
import tempfile
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import IO, Final

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from pipelines.importers.files.limits import STREAM_BYTES
from pipelines.importers.files.sources import FileProgress, Source, unreported
from pipelines.records.findings import Refusal
from workbench.inputs import one_line

UPLOAD_PATH: Final = "/uploads"
MAX_UPLOAD_BYTES: Final = STREAM_BYTES
MOST_WAITING: Final = 100
KEPT_FOR: Final = timedelta(hours=1)


@dataclass(frozen=True)
class Upload:
    name: str
    file: IO[bytes]
    login: str = field(repr=False)
    at: datetime

    def source(self, progress: FileProgress = unreported) -> Source:
        return Source.of(self.name, self.file, progress)


class Uploads:
    def __init__(self) -> None:
        self._waiting: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def require_room(self, now: datetime) -> None:
        with self._lock:
            waiting = self._waiting.items()
            self._waiting = {key: each for key, each in waiting if now - each.at < KEPT_FOR}
            if len(self._waiting) >= MOST_WAITING:
                raise Refusal("upload_too_many", limit=MOST_WAITING)

    def put(self, upload: Upload) -> str:
        identity = secrets.token_hex(16)
        with self._lock:
            self._waiting[identity] = upload
        return identity

    def take(self, identities: str, login: str) -> list[Upload]:
        """The files with these ids, which are apart by spaces. Only their sender gets them."""
        wanted = list(dict.fromkeys(identities.split()))
        with self._lock:
            own = {key for key, each in self._waiting.items() if each.login == login}
            if not wanted or not own.issuperset(wanted):
                raise Refusal("upload_gone")
            return [self._waiting.pop(identity) for identity in wanted]


async def receive_upload(request: Request) -> Response:
    """The body is the file. The guard has checked the login, the origin and the size."""
    visit = request.state.visit
    try:
        await run_in_threadpool(visit.operator)
        visit.site.uploads.require_room(visit.home.clock())
        name = one_line(request.query_params.get("name", "")[-200:] or "upload", "name")
        file = await _spooled(request)
    except Refusal as refusal:
        status = 403 if refusal.code == "operators_only" else 400
        return PlainTextResponse(visit.say.refusal(refusal), status)
    upload = Upload(name, file, visit.token, visit.home.clock())
    return PlainTextResponse(visit.site.uploads.put(upload))


async def _spooled(request: Request) -> IO[bytes]:
    try:
        # In the home, whose disk is encrypted. The temporary folder's may not be.
        file = tempfile.TemporaryFile(dir=request.state.visit.home.path)  # noqa: SIM115
        async for chunk in request.stream():
            await run_in_threadpool(file.write, chunk)
        file.flush()
    except (OSError, ClientDisconnect):
        raise Refusal("upload_failed") from None
    return file
