"""Single calls to a sandbox through the real python-telegram-bot client."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import telegram
from telegram.request import HTTPXRequest

TOKEN = "4242:sandbox-secret"


def with_bot(url, use, token=TOKEN):
    """Awaits `use(bot)`, with no getMe before it."""

    async def once():
        # Plain HTTP needs no certificates, and loading them would take most of the test's time.
        request = HTTPXRequest(httpx_kwargs={"trust_env": False, "verify": False})
        bot = telegram.Bot(
            token,
            base_url=f"{url}/bot",
            base_file_url=f"{url}/file/bot",
            request=request,
            get_updates_request=request,
        )
        async with request:
            return await use(bot)

    # In a thread, since Playwright keeps a loop running in this one.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, once()).result()


def call(url, method, *args, token=TOKEN, **kwargs):
    return with_bot(url, lambda bot: getattr(bot, method)(*args, **kwargs), token)
