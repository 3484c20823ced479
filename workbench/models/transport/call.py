"""Asks a model. One call is at most one request, and ends by its deadline whatever the server does.

Nothing is retried, no redirect is followed, and neither the prompt nor the reply is logged.
"""

import asyncio
import threading
from concurrent.futures import Future
from typing import Final

from workbench.models.failures import ModelFailure
from workbench.models.transport import clients
from workbench.models.transport.endpoints import Endpoint, require_allowed
from workbench.models.transport.keys import key_for
from workbench.models.transport.question import Question
from workbench.models.transport.replies import text_of

GRACE_S: Final = 0.25  # past the deadline, for a request that cannot be cancelled


def require_ready(endpoint: Endpoint) -> None:
    """Raise whatever `ask` would raise before its request. It is quick, and needs no network."""
    require_allowed(endpoint)
    clients.require_installed(endpoint)
    key_for(endpoint)


def ask(endpoint: Endpoint, question: Question) -> str:
    """The model's finished text, or else a `ModelFailure`.

    It blocks, in any thread, with or without a running event loop. Hold no lock meanwhile.
    """
    require_ready(endpoint)
    clients.load(endpoint)
    outcome: Future[bytes] = Future()
    # A daemon, since nothing can cancel the look-up of a name, and exit must not wait for one.
    threading.Thread(
        target=asyncio.run, args=(_settle(outcome, endpoint, question),), name="model", daemon=True
    ).start()
    try:
        body = outcome.result(endpoint.timeout_s + GRACE_S)
    except TimeoutError:
        raise _late(endpoint) from None
    text = text_of(endpoint.api, body)
    if len(text.encode()) > question.max_bytes:
        raise ModelFailure("model_reply_too_large", limit=question.max_bytes)
    return text


async def _settle(outcome: Future[bytes], endpoint: Endpoint, question: Question) -> None:
    try:
        # The clients' own timeouts are for each read, which a slow drip of bytes never trips.
        async with asyncio.timeout(endpoint.timeout_s):
            outcome.set_result(await clients.request(endpoint, key_for(endpoint), question))
    except TimeoutError:
        outcome.set_exception(_late(endpoint))
    except Exception as error:
        outcome.set_exception(_failure(error, endpoint))


def _failure(error: Exception, endpoint: Endpoint) -> ModelFailure:
    """The clients wrap what the wire raises. Any other error's text may quote the prompt."""
    for each in (error, error.__cause__):
        if isinstance(each, ModelFailure):
            return each
    cause = type(error.__cause__ or error).__name__
    return ModelFailure("model_unreachable", address=endpoint.base_url, cause=cause)


def _late(endpoint: Endpoint) -> ModelFailure:
    return ModelFailure("model_timeout", seconds=f"{endpoint.timeout_s:g}")
