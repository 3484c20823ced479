"""The plain pages: logging in and out, the first account, the demo's link, and the language."""

import re
from typing import Final

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from pipelines.history.practice import read_practice
from pipelines.records.findings import Refusal
from pipelines.records.practice import Staff
from pipelines.records.units import LANGUAGES
from workbench.practice import staff
from workbench.practice.access_log import record_access
from workbench.web.page.forms import Attempt, Form
from workbench.web.page.rendering import render
from workbench.web.server.guard import LANGUAGE_COOKIE, login_cookie
from workbench.web.site import LOGIN_LASTS
from workbench.web.visit import Visit

TRIES: Final = RateLimitItemPerMinute(5)
FIRST_PAGE: Final = "/review/"
_LOCAL_PATH: Final = re.compile(r"/[a-z-]+/?(\?[\w=&%.:+-]*)?", re.ASCII)
_A_YEAR_S: Final = 365 * 24 * 3_600


class Doors:
    """It keeps the count of tries to log in, for one server."""

    def __init__(self) -> None:
        self._tries = MovingWindowRateLimiter(MemoryStorage())

    def routes(self) -> list[Route]:
        return [
            Route("/", lambda _: RedirectResponse(FIRST_PAGE, 303)),
            Route("/login", self.login, methods=["GET", "POST"]),
            Route("/logout", _logout, methods=["POST"]),
            Route("/setup", _first_account, methods=["GET", "POST"]),
            Route("/enter", _enter_demo),
            Route("/language", _choose_language),
        ]

    async def login(self, request: Request) -> Response:
        if request.method != "POST":
            return _page(request, "login")
        typed = await _fields(request)
        try:
            account = await run_in_threadpool(self._authenticate, request.state.visit, typed)
        except Refusal as refusal:
            status = 429 if refusal.code == "too_many_tries" else 401
            return _page(request, "login", typed, refusal, status)
        return _logged_in(request, account, _local_path(request.query_params.get("next")))

    def _authenticate(self, visit: Visit, typed: dict[str, str]) -> Staff:
        """Tries count against the name, and failures against the address as well."""
        name = ("name", staff.name_key(typed.get("name", ""))[:500])
        address = ("address", visit.address)
        if not (self._tries.test(TRIES, *address) and self._tries.hit(TRIES, *name)):
            raise Refusal("too_many_tries", tries=TRIES.amount)
        account = staff.authenticate(visit.home, typed.get("name", ""), typed.get("password", ""))
        if account is None:
            self._tries.hit(TRIES, *address)
            # Not the name that was typed: that is sometimes a password.
            record_access(visit.home, "", visit.address, "login_failed")
            raise Refusal("login_failed")
        self._tries.clear(TRIES, *name)
        return account


async def _first_account(request: Request) -> Response:
    """The link is spent once there is an operator."""
    visit: Visit = request.state.visit
    if not _has_link_token(request) or staff.has_operator(read_practice(visit.home)):
        return _page(request, "login", refusal=Refusal("link_invalid"), status=403)
    if request.method != "POST":
        return _page(request, "setup")
    typed = await _fields(request)
    name, password = typed.get("name", ""), typed.get("password", "")
    try:
        if password != typed.get("password_again"):
            raise Refusal("passwords_differ", field="password_again")
        account = await run_in_threadpool(
            staff.add_staff, visit.home, name, "operator", password, "first run", only_if_first=True
        )
    except Refusal as refusal:
        return _page(request, "setup", typed, refusal, 400)
    return _logged_in(request, account, "/practice/")


def _enter_demo(request: Request) -> Response:
    visit: Visit = request.state.visit
    if visit.site.demo is None or not _has_link_token(request):
        return _page(request, "login", refusal=Refusal("link_invalid"), status=403)
    return _logged_in(request, visit.site.demo.operator, FIRST_PAGE)


def _logout(request: Request) -> Response:
    visit: Visit = request.state.visit
    visit.log("logout")
    visit.site.log_out(visit.token)
    response = RedirectResponse("/login", 303)
    response.delete_cookie(login_cookie(request))
    return response


def _choose_language(request: Request) -> Response:
    response = RedirectResponse(_local_path(request.query_params.get("next")), 303)
    if (language := request.query_params.get("to", "")) in LANGUAGES:
        response.set_cookie(LANGUAGE_COOKIE, language, max_age=_A_YEAR_S, httponly=True)
    return response


def _logged_in(request: Request, account: Staff, path: str) -> Response:
    visit: Visit = request.state.visit
    record_access(visit.home, account.name, visit.address, "login")
    response = RedirectResponse(path, 303)
    response.set_cookie(
        login_cookie(request),
        visit.site.log_in(account),
        max_age=int(LOGIN_LASTS.total_seconds()),
        httponly=True,
        secure=visit.site.is_secure,
    )
    return response


def _page(
    request: Request,
    name: str,
    typed: dict[str, str] | None = None,
    refusal: Refusal | None = None,
    status: int = 200,
) -> Response:
    say = request.state.visit.say
    form = Form(say, name, attempt=Attempt.refused(typed or {}, refusal) if refusal else None)
    here = request.url.path + (f"?{request.url.query}" if request.url.query else "")
    # After a spent link, the form must not post back to that link.
    action = here if request.url.path == f"/{name}" and status != 403 else "/login"
    return HTMLResponse(render("door.html", say, form=form, here=here, action=action), status)


def _has_link_token(request: Request) -> bool:
    visit: Visit = request.state.visit
    return visit.site.is_link_token(request.query_params.get("token", ""))


async def _fields(request: Request) -> dict[str, str]:
    async with request.form(max_files=0, max_fields=10) as form:
        return {name: value for name, value in form.items() if isinstance(value, str)}


def _local_path(path: str | None) -> str:
    """Only a path on this site, so that a link to the login cannot lead anywhere else."""
    return path if path and _LOCAL_PATH.fullmatch(path) else FIRST_PAGE
