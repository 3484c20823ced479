"""What one running server knows: its home, its bridge, and who is logged in."""

import secrets
import threading
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Final

from pipelines.history.practice import read_practice
from pipelines.ledger.home import Home
from pipelines.records.practice import Staff
from workbench.bridge_process import BridgeProcess
from workbench.care.backups import Sealed
from workbench.web.uploads import Uploads

LOGIN_LASTS: Final = timedelta(hours=12)


@dataclass(frozen=True)
class Demo:
    operator: Staff  # whom the link logs in
    sandbox_url: str


@dataclass(frozen=True)
class _Login:
    staff: Staff
    expires_at: datetime


@dataclass
class Site:
    """Logins live in memory only, so a restart ends them all."""

    home: Home
    bridge: BridgeProcess
    public_url: str | None = None
    demo: Demo | None = None
    link_token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    uploads: Uploads = field(default_factory=Uploads, repr=False)
    backups: dict[str, Sealed] = field(default_factory=dict, repr=False)  # the last, by login
    _logins: dict[str, _Login] = field(default_factory=dict, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_secure(self) -> bool:
        return (self.public_url or "").startswith("https:")

    def is_link_token(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.link_token.encode())

    def log_in(self, staff: Staff) -> str:
        token, now = secrets.token_urlsafe(), self.home.clock()
        with self._lock:
            self._logins = {
                key: each for key, each in self._logins.items() if each.expires_at > now
            }
            self._logins[token] = _Login(staff, now + LOGIN_LASTS)
        return token

    def log_out(self, token: str) -> None:
        with self._lock:
            self._logins.pop(token, None)

    def staff_for(self, token: str) -> Staff | None:
        """The account as the ledger has it now. A removal or a new password ends its logins."""
        login = self._logins.get(token)
        if login is None or login.expires_at <= self.home.clock():
            return None
        staff = read_practice(self.home).staff.get(login.staff.id)
        return staff if staff and staff.password_hash == login.staff.password_hash else None
