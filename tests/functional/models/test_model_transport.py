"""One call is one request, through the vendors' own clients, to a server on loopback."""

import asyncio
import logging
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from pipelines.records.event import Value
from tests.support.model_server import KEY, Drip, Drop, Http, ModelServer, Says, Stall
from workbench.models.failures import ModelFailure
from workbench.models.transport import endpoints
from workbench.models.transport.call import ask
from workbench.models.transport.endpoints import Endpoint
from workbench.models.transport.question import Question
from workbench.models.transport.strict_json import schema_of
from workbench.wording.phrases import Phrases

QUESTION = Question(instructions="Be brief.", content="체중 77.4", max_tokens=50, max_bytes=100)
PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}


class Answer(Value):
    ok: bool


@pytest.fixture(params=list(PATHS))
def endpoint(request, model_server):
    provider = "anthropic" if request.param == "messages" else "openai"
    return Endpoint(
        role="explainer",
        provider=provider,
        model="tiny",
        base_url=endpoints.VENDORS[provider],
        api=request.param,
        timeout_s=10,
    )


@pytest.fixture
def local(model_server):
    return Endpoint(
        role="explainer",
        provider="local",
        model="tiny",
        base_url=model_server.url,
        api="chat",
        timeout_s=10,
    )


@pytest.fixture
def elsewhere():
    """A server that is on no list, and that nothing may reach."""
    with ModelServer() as server:
        yield server
    assert server.requests == []


def failure_of(endpoint):
    """The failure's code, once its sentences have been seen to exist and to give nothing away."""
    with pytest.raises(ModelFailure) as caught:
        ask(endpoint, QUESTION)
    said = [Phrases(language).refusal(caught.value) for language in ("ko", "en")]
    assert not any(secret in sentence for secret in (KEY, "77.4") for sentence in said)
    return caught.value.code


def test_a_question_is_one_request_that_asks_to_store_nothing(model_server, endpoint):
    model_server.will("좋습니다.")
    assert ask(endpoint, QUESTION) == "좋습니다."

    (request,) = model_server.requests
    assert (request.path, request.content) == (PATHS[endpoint.api], QUESTION.content)
    assert b"Be brief." in request.raw
    assert request.body.get("store") is (None if endpoint.api == "messages" else False)
    assert not request.body.keys() & {"tools", "stream", "user", "metadata"}
    assert request.headers.get("x-api-key", request.headers.get("authorization")).endswith(KEY)


def test_a_schema_is_sent_where_each_api_expects_it(model_server, endpoint):
    model_server.will({"ok": True})
    schema = schema_of(Answer)
    assert ask(endpoint, replace(QUESTION, schema=schema)) == '{"ok": true}'

    body = model_server.requests[0].body
    strict = {"name": "reply", "schema": schema, "strict": True}
    field, expected = {
        "chat": ("response_format", {"type": "json_schema", "json_schema": strict}),
        "responses": ("text", {"format": {"type": "json_schema", **strict}}),
        "messages": ("output_config", {"format": {"type": "json_schema", "schema": schema}}),
    }[endpoint.api]
    assert body[field] == expected


@pytest.mark.parametrize(
    ("step", "code"),
    [
        (Http(429, headers=(("Retry-After", "0"),)), "model_http_error"),
        (Http(500, b'{"error": {"message": "77.4"}}'), "model_http_error"),
        (Http(400, headers=(("X-Should-Retry", "true"),)), "model_http_error"),
        (Http(401), "model_http_error"),
        (Http(307, headers=(("Location", "/again"),)), "model_http_error"),
        (Drop(), "model_unreachable"),
        (Http(200, b"<html>"), "model_not_the_api"),
        (Http(200, b"{}"), "model_not_the_api"),
        (Says("Nearly", ending="cut"), "model_reply_unfinished"),
        (Says("No", ending="declined"), "model_declined"),
        (Says(" \n"), "model_reply_empty"),
        (Says("가" * 34), "model_reply_too_large"),
        (Drip(size=200_000, pause_s=0), "model_reply_too_large"),
        (Says("Hello", model="moonshotai/Kimi-K2"), "model_prohibited"),
    ],
    ids=lambda each: each if isinstance(each, str) else getattr(each, "status", ""),
)
def test_a_failure_is_never_followed_by_a_second_request(model_server, endpoint, step, code):
    model_server.will(step, "A second try would have worked.")
    assert failure_of(endpoint) == code
    assert len(model_server.requests) == 1


@pytest.mark.parametrize("step", [Stall(), Drip()], ids=["stall", "drip"])
def test_the_deadline_covers_the_whole_call(model_server, endpoint, step):
    model_server.will("The client is warm.", step)
    ask(endpoint, QUESTION)
    started = time.monotonic()
    assert failure_of(replace(endpoint, timeout_s=0.4)) == "model_timeout"
    assert (
        time.monotonic() - started < 10
    )  # the server would have gone on for twice that, or for ever
    assert len(model_server.requests) == 2


def test_a_redirect_takes_the_prompt_nowhere_else(model_server, endpoint, elsewhere):
    model_server.will(Http(308, headers=(("Location", elsewhere.root + PATHS[endpoint.api]),)))
    assert failure_of(endpoint) == "model_http_error"


def test_a_vendors_name_does_not_open_another_host(model_server, endpoint, elsewhere):
    assert failure_of(replace(endpoint, base_url=elsewhere.url)) == "model_host_unlisted"
    assert model_server.requests == []


def test_a_client_that_resolves_another_host_is_stopped(endpoint, elsewhere, monkeypatch):
    library = __import__(endpoint.provider)
    name = "AsyncAnthropic" if endpoint.api == "messages" else "AsyncOpenAI"
    real = getattr(library, name)
    monkeypatch.setattr(library, name, lambda **given: real(**given | {"base_url": elsewhere.url}))
    assert failure_of(endpoint) == "model_host_unlisted"


def test_kimi_is_never_asked(model_server, endpoint, local):
    for each in (endpoint, local):
        for model in ("kimi", "ＫＩＭＩ-k2", "moonshot_v1", "moonshotai/x", "org/K2.5"):
            assert failure_of(replace(each, model=model)) == "model_prohibited"
    assert failure_of(replace(endpoint, provider="Moonshot")) == "model_prohibited"
    assert model_server.requests == []


def test_the_environment_adds_and_diverts_nothing(
    model_server, endpoint, elsewhere, monkeypatch, caplog
):
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.setenv(name, elsewhere.root)
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    for name in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, "ambient")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "Authorization: ambient\nX-Api-Key: ambient\nX-Extra: ambient")
    for logger in (None, "openai", "anthropic"):  # as OPENAI_LOG and ANTHROPIC_LOG do
        caplog.set_level(logging.DEBUG, logger)
    model_server.will("비밀")

    assert ask(endpoint, QUESTION) == "비밀"
    assert "ambient" not in str(model_server.requests)
    assert {record.name for record in caplog.records} <= {"asyncio"}


def test_a_local_model_is_given_no_key(model_server, local):
    model_server.will("Hello")
    assert ask(local, QUESTION) == "Hello"
    assert KEY not in str(model_server.requests)
    assert "authorization" not in model_server.requests[0].headers


def test_the_selector_may_not_use_a_local_model(model_server, local):
    assert failure_of(replace(local, role="selector")) == "model_selector_not_local"
    assert model_server.requests == []


def test_a_key_comes_from_its_file_before_the_environment(model_server, endpoint, tmp_path):
    with_file = replace(endpoint, key_file=tmp_path / "key")
    assert failure_of(with_file) == "file_unreadable"
    with_file.key_file.write_text("one\nX-Extra: two\n")
    assert failure_of(with_file) == "model_key_invalid"
    with_file.key_file.write_text("from-the-file\n")
    model_server.will("Hello")
    ask(with_file, QUESTION)
    (request,) = model_server.requests
    assert "from-the-file" in str(request.headers)


def test_without_a_key_nothing_is_asked(model_server, endpoint, monkeypatch):
    monkeypatch.delenv(f"{endpoint.provider.upper()}_API_KEY")
    assert failure_of(endpoint) == "model_key_missing"
    assert model_server.requests == []


def test_a_missing_extra_is_named(model_server, local, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    claude = replace(local, provider="anthropic", api="messages", base_url=model_server.root)
    assert failure_of(claude) == "model_extra_missing"


def test_it_can_be_called_inside_a_running_event_loop(model_server, local):
    async def inside():
        return ask(local, QUESTION)

    model_server.will("Hello")
    assert asyncio.run(inside()) == "Hello"


def test_the_libraries_are_not_imported_until_a_model_is_asked():
    code = "import sys, workbench.models.transport.call; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "workbench.models.transport.clients" in loaded.stdout.split()
    assert not {"openai", "anthropic", "httpx2"} & set(loaded.stdout.split())
