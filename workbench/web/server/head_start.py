"""Opens a page's screen while its browser is still loading marimo, which takes some seconds."""

import threading
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final, TypeVar

from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Receive, Scope, Send

from workbench.web.page.screen import Screen
from workbench.web.visit import Visit

KEPT_FOR: Final = timedelta(seconds=20)  # after that it would open on old news

S = TypeVar("S", bound=Screen)


@dataclass(frozen=True)
class _Begun:
    visit: Visit
    query: Mapping[str, str]
    at: datetime
    screen: Future[Screen]


class HeadStart:
    """Middleware that stands behind the guard. Without it, pages would only open later."""

    def __init__(self, app: ASGIApp, screens: Iterable[type[Screen]]) -> None:
        self._app = app
        self._screens = {f"/{screen.app}/": screen for screen in screens}
        self._begun: dict[tuple[str, type[Screen]], _Begun] = {}
        self._worker = ThreadPoolExecutor(max_workers=2, thread_name_prefix="head start")
        self._lock = threading.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "meta" in scope:
            scope["meta"]["head_start"] = self
            if scope.get("method") == "GET" and (kind := self._screens.get(scope["path"])):
                self._begin(kind, scope["meta"]["visit"], dict(QueryParams(scope["query_string"])))
        await self._app(scope, receive, send)

    def opened(self, kind: type[S], visit: Visit, query: Mapping[str, str]) -> S:
        """The screen that was begun for just this request, or else a new one."""
        with self._lock:
            begun = self._begun.pop((visit.token, kind), None)
        if begun and (begun.visit, begun.query) == (visit, query) and _is_fresh(begun):
            screen = begun.screen.result()
            if isinstance(screen, kind):
                return screen
        return kind(visit, query)

    def _begin(self, kind: type[Screen], visit: Visit, query: Mapping[str, str]) -> None:
        with self._lock:
            if earlier := self._begun.get((visit.token, kind)):
                earlier.screen.cancel()
            self._begun = {key: each for key, each in self._begun.items() if _is_fresh(each)}
            screen = self._worker.submit(kind, visit, query)
            self._begun[visit.token, kind] = _Begun(visit, query, visit.home.clock(), screen)


def _is_fresh(begun: _Begun) -> bool:
    return begun.visit.home.clock() - begun.at < KEPT_FOR
