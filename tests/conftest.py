import os
import signal
import sys
from concurrent.futures import Future
from pathlib import Path

import matplotlib
import pytest
from browser import CHROMIUM, Tab, chromium, running
from classes import Server
from hypothesis import settings
from relay import Relay

from dilemmas.cli import main
from dilemmas.model.engine.compiler import background
from dilemmas.model.loaded import LOADED

ROOT = Path(__file__).parent.parent
sys.path.append(str(ROOT / "benchmarks"))  # the plain Mesa models are our independent baseline
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
matplotlib.use("agg")  # on a laptop, pyplot would open windows
# On Windows, Numba swaps sys.stdout to colour its messages, and may put back another test's.
os.environ["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    """So that no server of ours touches the user's rooms."""
    os.environ["DILEMMAS_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run `dilemmas ...` in an empty folder; returns the exit status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["dilemmas", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return (stop.value.code, *capsys.readouterr())

    loaded_before = dict(LOADED)
    yield run
    LOADED.clear()  # What --load-methods brought in would outlive the command here.
    LOADED.update(loaded_before)


@pytest.fixture(scope="module")
def server():
    with running() as process:
        yield process


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("rooms")) as started:
        yield started


NEVER_READY = Future()
NEVER_READY.set_result(None)  # so that nothing waits for it


@pytest.fixture
def uncompiled(monkeypatch):
    """The app plays in Python, so that no settings cost a compilation."""
    monkeypatch.setattr(background, "ask_for", lambda *_: NEVER_READY)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("the browser tests need `chromium` on the PATH")
    with chromium() as launched:
        yield launched


@pytest.fixture
def open_tab(browser, server):
    tabs = []

    def opened(url="", before=""):
        tabs.append(Tab(browser, url if "//" in url else server.url + url, before))
        return tabs[-1]

    yield opened
    for tab in tabs:
        tab.page.close()
        assert [text for text in tab.trouble if not (tab.loses_packets and "net::" in text)] == []


@pytest.fixture
def relay(server):
    with Relay(server.url) as started:
        yield started


@pytest.fixture
def tab(open_tab):
    return open_tab()
