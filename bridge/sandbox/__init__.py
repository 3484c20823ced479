"""A stand-in for Telegram's Bot API on loopback, with a page on which to chat with the bot.

It imports nothing else of coachbench and no Telegram client, so it cannot share a mistake with
the code that it tests. Everything is kept in memory.
"""

from bridge.sandbox.chats import Button, Chat, Message, Person
from bridge.sandbox.faults import Fault
from bridge.sandbox.rules import BOT_USERNAME
from bridge.sandbox.seats import Seat
from bridge.sandbox.server import RunningSandbox, running, serve
from bridge.sandbox.state import Sandbox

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
