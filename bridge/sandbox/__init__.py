"""A stand-in for Telegram's Bot API on loopback, with a page that shows what the bot sent.

It imports nothing else of coachbench and no Telegram client, so it cannot share a mistake with
the code that it tests. Everything is kept in memory.
"""

from bridge.sandbox.chats import Chat, Message
from bridge.sandbox.faults import Fault
from bridge.sandbox.methods import BOT_USERNAME
from bridge.sandbox.server import RunningSandbox, running, serve
from bridge.sandbox.state import Sandbox

__all__ = [
    "BOT_USERNAME",
    "Chat",
    "Fault",
    "Message",
    "RunningSandbox",
    "Sandbox",
    "running",
    "serve",
]
