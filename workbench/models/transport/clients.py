"""One request in each of the three APIs, through its vendor's own client.

The libraries take a second or more to import, so they are imported when a model is first asked.
"""

import logging
import threading
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Final

from workbench.models.failures import ModelFailure
from workbench.models.transport.endpoints import Endpoint
from workbench.models.transport.question import Question

if TYPE_CHECKING:
    from openai import AsyncOpenAI

# The wire adds the real key. Given none at all, a client would look for one in the environment.
_PLACEHOLDER: Final = "unused"
_SCHEMA_NAME: Final = "reply"
# A hosted model's hidden reasoning counts against the limit on its output.
_REASONING_TOKENS: Final = 4_000
# Two threads that import one tangle of modules at once can each be handed a half-made one.
_IMPORTING: Final = threading.Lock()


def require_installed(endpoint: Endpoint) -> None:
    if endpoint.api == "messages" and find_spec("anthropic") is None:
        raise ModelFailure("model_extra_missing")


def load(endpoint: Endpoint) -> None:
    """Import the library, and silence it: at some levels it logs whole prompts."""
    library = "anthropic" if endpoint.api == "messages" else "openai"
    with _IMPORTING:
        for module in (f"{library}.resources", "workbench.models.transport.wire"):
            import_module(module)
    for name in (library, "httpx2", "httpcore2"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


async def request(endpoint: Endpoint, key: str | None, question: Question) -> bytes:
    """The body of a successful reply."""
    send = _through_anthropic if endpoint.api == "messages" else _through_openai
    return await send(endpoint, key, question)


async def _through_openai(endpoint: Endpoint, key: str | None, question: Question) -> bytes:
    import openai

    from workbench.models.transport.wire import http_client

    client = openai.AsyncOpenAI(
        api_key=_PLACEHOLDER,
        base_url=endpoint.base_url,
        max_retries=0,
        timeout=None,
        http_client=http_client(endpoint, key),
    )
    try:
        async with client:
            send = _responses if endpoint.api == "responses" else _chat
            return await send(client, endpoint, question)
    except openai.APIStatusError as error:
        raise ModelFailure("model_http_error", status=error.status_code) from None


async def _chat(client: "AsyncOpenAI", endpoint: Endpoint, question: Question) -> bytes:
    from openai import omit

    reply = await client.chat.completions.with_raw_response.create(
        model=endpoint.model,
        messages=[
            {"role": "system", "content": question.instructions},
            {"role": "user", "content": question.content},
        ],
        response_format=omit
        if question.schema is None
        else {
            "type": "json_schema",
            "json_schema": {"name": _SCHEMA_NAME, "schema": question.schema, "strict": True},
        },
        # Local servers know the older name for the limit, which OpenAI's models refuse.
        max_tokens=question.max_tokens if endpoint.is_local else omit,
        max_completion_tokens=omit if endpoint.is_local else _with_reasoning(question),
        store=False,
    )
    return reply.http_response.content


async def _responses(client: "AsyncOpenAI", endpoint: Endpoint, question: Question) -> bytes:
    from openai import omit

    reply = await client.responses.with_raw_response.create(
        model=endpoint.model,
        instructions=question.instructions,
        input=question.content,
        text=omit
        if question.schema is None
        else {
            "format": {
                "type": "json_schema",
                "name": _SCHEMA_NAME,
                "schema": question.schema,
                "strict": True,
            }
        },
        max_output_tokens=_with_reasoning(question),
        store=False,
    )
    return reply.http_response.content


async def _through_anthropic(endpoint: Endpoint, key: str | None, question: Question) -> bytes:
    import anthropic

    from workbench.models.transport.wire import http_client

    client = anthropic.AsyncAnthropic(
        api_key=_PLACEHOLDER,
        base_url=endpoint.base_url,
        max_retries=0,
        timeout=None,
        open_telemetry=False,
        http_client=http_client(endpoint, key),
    )
    # This API takes no bounds in a schema, so the library moves them into descriptions.
    schema = question.schema and anthropic.transform_schema(question.schema)
    try:
        async with client:
            reply = await client.messages.with_raw_response.create(
                model=endpoint.model,
                system=question.instructions,
                messages=[{"role": "user", "content": question.content}],
                output_config={"format": {"type": "json_schema", "schema": schema}}
                if schema
                else anthropic.omit,
                max_tokens=_with_reasoning(question),
            )
    except anthropic.APIStatusError as error:
        raise ModelFailure("model_http_error", status=error.status_code) from None
    return reply.http_response.content


def _with_reasoning(question: Question) -> int:
    return question.max_tokens + _REASONING_TOKENS
