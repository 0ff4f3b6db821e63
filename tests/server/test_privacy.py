"""The server reaches out to nobody."""

import os
import subprocess
import sys

# Any attempt is noted and stopped before it is made.
WATCHED = """
import os, sys, threading, time

def watch(event, details):
    if event == "socket.connect" and sys._getframe(1).f_code.co_name.endswith("socketpair"):
        return  # on Windows, asyncio connects to itself
    if event in ("socket.getaddrinfo", "socket.connect", "socket.sendto", "http.client.connect"):
        print("REACHED OUT", event, flush=True)
        raise OSError

def stop_once_started():
    while "uvicorn.lifespan.on" not in sys.modules:
        time.sleep(0.1)
    time.sleep(2)
    os._exit(0)

sys.addaudithook(watch)
threading.Thread(target=stop_once_started, daemon=True).start()
from dilemmas.server import serve
serve(open_browser=False)
"""


def test_serving_sends_no_telemetry():
    as_a_user = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    printed = subprocess.check_output(
        [sys.executable, "-c", WATCHED], env=as_a_user, text=True, timeout=120
    )
    assert "Dilemmas is at" in printed and "REACHED OUT" not in printed
