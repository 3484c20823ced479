"""The doors of a real server, over HTTP."""

import re
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from pipelines.ledger.home import Home
from tests.support.builders import OPERATOR, PASSWORD
from tests.support.clinic import Clinic, serving
from workbench.practice.access_log import latest_accesses
from workbench.practice.staff import change_staff, remove_staff
from workbench.web.apps.navigation import SCREENS
from workbench.web.server.guard import MAX_BODY_BYTES


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    return Clinic(tmp_path_factory.mktemp("clinic") / "home")


@pytest.fixture(scope="module")
def site(clinic):
    clinic.hire("Mina")
    with serving(clinic.home.path) as link:
        yield httpx.URL(link)


@pytest.fixture
def client(site):
    with client_of(site) as client:
        yield client


def client_of(url):
    root = url.copy_with(path="/", query=None)
    return httpx.Client(
        base_url=root, headers={"accept-language": "en"}, timeout=60, trust_env=False
    )


def log_in(client, name="Mina", password=PASSWORD, **options):
    return client.post("/login", data={"name": name, "password": password}, **options)


def is_let_in(client):
    return client.get("/review/").status_code == 200


@pytest.mark.parametrize("app", [each.app for each in SCREENS])
def test_an_app_needs_a_login_and_returns_to_where_it_was_asked(client, app):
    door = client.get(f"/{app}/?tab=days").headers["location"]
    assert door.startswith("/login?")
    assert client.post(f"/{app}/api/kernel/set_ui_element_value").status_code == 401

    entered = client.post(door, data={"name": " mina ", "password": PASSWORD})
    assert entered.headers["location"] == f"/{app}/?tab=days"
    assert client.get(f"/{app}/").status_code == 200


def test_the_cookie_is_hidden_from_scripts_and_is_worthless_after_a_logout(client):
    cookie = log_in(client).headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=lax" in cookie
    kept = dict(client.cookies)

    client.post("/logout")
    client.cookies.update(kept)
    assert not is_let_in(client)


def test_a_new_password_or_a_removal_ends_a_login(clinic, client):
    coach = clinic.hire("Sora", "coach")
    log_in(client, "Sora")
    assert is_let_in(client)
    change_staff(
        clinic.home, coach.id, OPERATOR, role="coach", telegram_id=None, password="another one"
    )
    assert not is_let_in(client)

    log_in(client, "Sora", "another one")
    assert is_let_in(client)
    remove_staff(clinic.home, coach.id, OPERATOR)
    assert not is_let_in(client)


@pytest.mark.parametrize(
    "elsewhere",
    ["https://other.invalid/", "//other.invalid", "/\\other.invalid", "/review/\r\nx: y", ""],
)
def test_no_door_leads_off_the_site(client, elsewhere):
    assert log_in(client, params={"next": elsewhere}).headers["location"] == "/review/"
    changed = client.get("/language", params={"to": "en", "next": elsewhere})
    assert changed.headers["location"] == "/review/"


@pytest.mark.parametrize("origin", ["https://other.invalid", "http://127.0.0.1:1", "null"])
def test_another_origin_is_refused(client, origin):
    assert log_in(client, headers={"origin": origin}).status_code == 403
    assert not client.cookies


@pytest.mark.parametrize(("host", "status"), [("other.invalid", 400), ("localhost", 200)])
def test_only_our_own_names_are_answered(client, host, status):
    assert client.get("/login", headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "size", [{"content-length": str(MAX_BODY_BYTES + 1)}, {"transfer-encoding": "chunked"}]
)
def test_a_large_or_unmeasured_body_is_refused_before_it_is_read(site, size):
    connection = HTTPConnection(site.host, site.port, timeout=60)
    connection.request("POST", "/login", headers=size)
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize("path", ["/login", "/review/"])
def test_a_page_may_run_only_its_own_scripts_and_is_not_cached(client, path):
    log_in(client)
    headers = client.get(path).headers
    policy = dict(part.split(" ", 1) for part in headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["frame-ancestors"]) == ("'self'", "'none'")
    assert re.fullmatch(r"'self'( 'sha256-[\w+/=]+')*", policy["script-src"])
    assert headers["cache-control"] == "no-store"


def test_the_language_follows_the_browser_until_one_is_chosen(client):
    assert '<html lang="en">' in client.get("/login").text
    client.get("/language?to=ko")
    assert '<html lang="ko">' in client.get("/login").text


def test_the_demo_and_first_run_doors_are_shut_in_a_working_practice(client):
    assert client.get("/enter?token=").status_code == 403
    assert client.get("/setup?token=").status_code == 403


def test_the_log_records_logins_but_not_what_a_failed_one_typed(clinic, client):
    assert log_in(client, name="my password", password="wrong").status_code == 401
    log_in(client)
    client.post("/logout")
    assert [(each.who, each.action, each.origin) for each in latest_accesses(clinic.home, 3)] == [
        ("Mina", "logout", "127.0.0.1"),
        ("Mina", "login", "127.0.0.1"),
        ("", "login_failed", "127.0.0.1"),
    ]


def test_the_first_run_link_works_once_and_logins_stop_after_five_tries(tmp_path):
    account = {"name": "Mina", "password": PASSWORD, "password_again": PASSWORD}
    with serving(tmp_path / "home") as link, client_of(httpx.URL(link)) as client:
        assert client.post("/setup?token=wrong", data=account).status_code == 403
        mistyped = client.post(link, data=account | {"password_again": "other"})
        assert "The two passwords differ." in mistyped.text
        assert 'value="Mina"' in mistyped.text
        assert PASSWORD not in mistyped.text
        assert client.post(link, data=account).headers["location"] == "/practice/"
        assert client.post(link, data=account | {"name": "Other"}).status_code == 403

        assert [log_in(client, password="wrong").status_code for _ in range(5)] == [401] * 5
        assert log_in(client).status_code == 429
        assert log_in(client, name="Other").status_code == 429
    assert latest_accesses(Home(tmp_path / "home"), 1)[0].action == "login_failed"


@pytest.mark.parametrize(("logs_in", "origin"), [(False, None), (True, "http://127.0.0.1:9")])
def test_a_socket_needs_a_login_and_our_own_origin(client, site, logs_in, origin):
    def opens(origin):
        cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
        connection = HTTPConnection(site.host, site.port, timeout=60)
        headers = {
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "MDEyMzQ1Njc4OWFiY2RlZg==",
            "Cookie": cookies,
            "Origin": origin or f"http://{site.host}:{site.port}",
        }
        connection.request("GET", f"/review/ws?session_id=s_test{int(logs_in)}", headers=headers)
        with closing(connection):
            return connection.getresponse().status == 101

    if logs_in:
        log_in(client)
    assert not opens(origin)
    log_in(client)
    assert opens(None)
