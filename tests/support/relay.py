"""A bad network between a browser and our own server, both on 127.0.0.1."""

import socket
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import urlsplit


class Relay:
    """`delay` is in seconds, each way. A connection that has lost a packet stays silent."""

    def __init__(self, url):
        self.target = ("127.0.0.1", urlsplit(url).port)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/"
        self.delay, self.down = 0, False
        self.browsers, self.servers, self.deaf = [], [], set()
        _in_background(self._accept)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _shut(self.listener)
        self.reset()
        for end in (self.listener, *self.browsers, *self.servers):
            end.close()

    def reset(self):
        """Close every connection, so that both ends know."""
        for end in (*self.browsers, *self.servers):
            _shut(end)

    def lose_answers(self):
        self.deaf.update(self.browsers)

    def go_down(self):
        """Swallow everything, and tell nobody."""
        self.down = True
        self.deaf.update(self.browsers, self.servers)

    def come_back(self):
        self.down = False

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self.listener.accept()
                server = socket.socket()
                if server.connect_ex(self.target):  # as while it restarts
                    browser.close(), server.close()
                    continue
                self.browsers.append(browser)
                self.servers.append(server)
                for source, sink in ((browser, server), (server, browser)):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    packets = SimpleQueue()
                    _in_background(self._read, source, sink, packets)
                    _in_background(self._write, sink, packets)

    def _read(self, source, sink, packets):
        with suppress(OSError):
            while data := source.recv(2**16):
                if self.down:
                    self.deaf.update((source, sink))
                packets.put((time.monotonic() + self.delay, data))
        packets.put((0, b""))

    def _write(self, sink, packets):
        with suppress(OSError):
            while (packet := packets.get())[1]:
                time.sleep(max(0, packet[0] - time.monotonic()))
                if sink not in self.deaf:
                    sink.sendall(packet[1])
        if sink not in self.deaf:
            _shut(sink)


def _shut(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)


def _in_background(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
