"""A server for class games, with a teacher and phones that speak to it without a browser."""

import io
import json
import secrets
import threading
import time
import urllib.error
import urllib.request
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pandas as pd
from browser import SERVE, running
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Refused(Exception):
    pass


class Server:
    """It can be killed, and started again on the same port and folder."""

    def __init__(self, folder, *options):
        self.options, self.port, self.stack = ["--data", str(folder), *options], [], ExitStack()

    def __enter__(self):
        self.process = self.stack.enter_context(running(*SERVE, *self.options, *self.port))
        self.url = self.process.url
        self.port = ["--port", str(urlsplit(self.url).port)]
        self.link = self.process.link
        self.key = self.link.partition("=")[2]
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.stack.close()

    kill, start = __exit__, __enter__

    def fetch(self, path, body=None, method=None, key=None):
        """A teacher's request."""
        headers = {"X-Teacher-Key": self.key if key is None else key}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(
            f"{self.url}rooms/desk/{path}", data, headers, method=method
        )
        try:
            with _DIRECT.open(request, timeout=120) as reply:
                return reply.read()
        except urllib.error.HTTPError as error:
            raise Refused(f"{error.code} {json.load(error)['error']}") from None

    def ask(self, *details, **options):
        return json.loads(self.fetch(*details, **options))


class Room:
    def __init__(self, server, code=None):
        self.server, self.code = server, code or server.ask("rooms", {})
        self.path = f"rooms/{self.code}"

    def view(self, query=""):
        return self.server.ask(f"{self.path}?{query}")

    def do(self, command, **details):
        return self.server.ask(self.path, {"do": command, "step": self.view()["step"], **details})

    def start(self, **plan):
        self.do("start", plan={"seconds": 0, "learners": 0, **plan})

    def rows(self, number=0):
        return pd.read_csv(io.BytesIO(self.server.fetch(f"{self.path}/{number}.csv")))

    def join(self, *names):
        return [Phone(self.server, self.code, name).until(phase=...) for name in names]


class Phone:
    """`heard` is every message that it has been sent."""

    is_asleep = False

    def __init__(self, server, code, name=None, token=None, **hello):
        self.server, self.heard, self.view = server, [], {}
        self.hello = {"code": code, "name": name, "token": token or secrets.token_hex(16), **hello}
        self.connect()

    def connect(self):
        address = f"{self.server.url.replace('http', 'ws')}rooms/line"
        self.socket = self.server.stack.enter_context(
            connect(address, open_timeout=60, close_timeout=0, max_queue=None)
        )
        self.view = {}
        self.socket.send(json.dumps(self.hello))
        threading.Thread(target=self._beat, args=[self.socket], daemon=True).start()
        return self

    def _beat(self, socket):
        with suppress(ConnectionClosed):
            while True:
                time.sleep(1.5)
                if not self.is_asleep:
                    socket.send('{"do": "beat"}')

    def send(self, command, **details):
        when = {name: self.view[name] for name in ("step", "round") if name in self.view}
        self.socket.send(json.dumps({"do": command, **when, **details}))
        return self

    def hear(self):
        """Wait for a message other than the answer to a heartbeat."""
        deadline, message = time.monotonic() + 120, None
        while not message:
            message = json.loads(self.socket.recv(max(0, deadline - time.monotonic())))
            assert time.monotonic() < deadline
        self.heard.append(message)
        self.view = message.get("view", self.view)
        if words := message.get("refused") or message.get("notice"):
            raise Refused(words)

    def until(self, **wanted):
        """`...` stands for any value."""
        while not all(
            n in self.view and value in (..., self.view[n]) for n, value in wanted.items()
        ):
            self.hear()
        return self

    def refusal(self):
        try:
            while True:
                self.hear()
        except Refused as error:
            return str(error)


def play(phones, *rounds):
    """Each round is a move for each phone."""
    for moves in rounds:
        number = phones[0].until(phase="playing").view["round"]
        for phone, move in zip(phones, moves, strict=True):
            phone.until(round=number).send("move", choice=move)
        for phone in phones:
            while (phone.view.get("last") or {}).get("round") != number:
                phone.hear()


def eventually(look, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found
