"""A model's server on loopback, which speaks all three APIs, follows a script and counts."""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from workbench.models.transport import endpoints
from workbench.models.transport.keys import VARIABLES

KEY = "key-for-tests"
PATIENCE_S = 20
CANONICAL, WARM = "저장된 오늘 기록을 확인했습니다.", "오늘도 빠짐없이 기록해 주셔서 감사합니다."


def selection(*variants):
    """A reply to the selector."""
    chosen = [{"slot_id": "daily.acknowledgement.v1", "variant_id": each} for each in variants]
    return {"schema_version": "korean-expression-v1", "surface": "daily", "selections": chosen}


@dataclass
class Request:
    path: str
    headers: dict
    raw: bytes

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def content(self):
        """What was asked, apart from the instructions."""
        return self.body.get("input") or self.body["messages"][-1]["content"]


@dataclass
class Says:
    """A well-formed reply. `ending` is "whole", "cut" or "declined"."""

    text: str
    ending: str = "whole"
    model: str = "tiny"

    def body(self, path):
        place = ("whole", "cut", "declined").index(self.ending)
        if path.endswith("/messages"):
            reason = ("end_turn", "max_tokens", "refusal")[place]
            parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": self.text}]
            return {"model": self.model, "stop_reason": reason, "content": parts}
        if path.endswith("/responses"):
            status = ("completed", "incomplete", "completed")[place]
            part = {"type": ("output_text", "output_text", "refusal")[place], "text": self.text}
            output = [{"type": "reasoning"}, {"type": "message", "content": [part]}]
            return {"model": self.model, "status": status, "output": output}
        reason = ("stop", "length", "content_filter")[place]
        choice = {"finish_reason": reason, "message": {"role": "assistant", "content": self.text}}
        return {"model": self.model, "choices": [choice]}

    def play(self, handler):
        Http(200, json.dumps(self.body(handler.path)).encode()).play(handler)


@dataclass
class Http:
    status: int
    body: bytes = b"{}"
    headers: tuple = ()

    def play(self, handler):
        handler.begin(self.status, ("Content-Length", len(self.body)), *self.headers)
        handler.wfile.write(self.body)


@dataclass
class Stall:
    """Says nothing until the server is released. Then it plays `then`, or hangs up."""

    then: object = None

    def play(self, handler):
        handler.server.released.wait(PATIENCE_S)
        if self.then is not None:
            _step(self.then).play(handler)


@dataclass
class Drip:
    """A reply that never ends: `size` bytes at a time."""

    size: int = 1
    pause_s: float = 0.02

    def play(self, handler):
        handler.begin(200)
        while not handler.server.released.wait(self.pause_s):
            handler.wfile.write(b" " * self.size)


class Drop:
    def play(self, handler):
        """The connection closes with no answer."""


def _step(step):
    if isinstance(step, dict):
        step = json.dumps(step, ensure_ascii=False)
    return Says(step) if isinstance(step, str) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.server.next_step(Request(self.path, headers, raw))
        with suppress(ConnectionError):
            step.play(self)

    do_GET = do_CONNECT = do_POST  # noqa: N815

    def begin(self, status, *headers):
        self.send_response(status)
        for name, value in (("Content-Type", "application/json"), *headers):
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"
        self.requests = []
        self.asked = threading.Event()
        self.released = threading.Event()
        self._script = deque()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def will(self, *steps):
        """One step for each request: text, a dict, a class above, or a function of the request."""
        self._script.extend(steps)

    def next_step(self, request):
        self.requests.append(request)
        self.asked.set()
        step = self._script.popleft() if self._script else Http(500)
        return _step(step(request) if callable(step) else step)

    def stand_in_for_vendors(self, monkeypatch):
        """In this process, the allow-list names this server and no vendor's host."""
        for provider, url in (("openai", self.url), ("anthropic", self.root)):
            monkeypatch.setitem(endpoints.VENDORS, provider, url)
            monkeypatch.setenv(VARIABLES[provider], KEY)

    def serve(self, home_path, role, **settings):
        """Switch the role on in the home, with this server as its model: by default a local one."""
        table = {"provider": "local", "model": "tiny", "base_url": self.url} | settings
        lines = [f"{name} = {json.dumps(value)}" for name, value in table.items()]
        with (home_path / "settings.toml").open("a", encoding="utf-8") as file:
            file.write("\n".join([f"\n[models.{role}]", *lines, ""]))
