"""A stand-in for Telegram's Bot API on loopback, with a page on which to chat with the bot.

It imports nothing else of coachbench and no Telegram client, so it cannot share a mistake with
the code that it tests. `world` is what it keeps, all in memory; `api` and `page` serve that.
"""

from bridge.sandbox.server import RunningSandbox, running, serve
from bridge.sandbox.world.chats import Button, Chat, Message, Person
from bridge.sandbox.world.faults import Fault
from bridge.sandbox.world.rules import BOT_USERNAME
from bridge.sandbox.world.seats import Seat
from bridge.sandbox.world.state import Sandbox

__all__ = [
    "BOT_USERNAME",
    "Button",
    "Chat",
    "Fault",
    "Message",
    "Person",
    "RunningSandbox",
    "Sandbox",
    "Seat",
    "running",
    "serve",
]
