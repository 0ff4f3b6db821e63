"""A server of our own, and Chromium tabs that can reach nothing else."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

NAMES = "chromium-headless-shell", "chromium", "chromium-browser"  # the first opens tabs soonest
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
SERVE = (sys.executable, "-m", "dilemmas.cli", "serve", "--no-open")


@contextmanager
def running(*command, **options):
    """Yield the process, with the address and the teacher's link that it printed."""
    with subprocess.Popen(command or SERVE, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            server.url = re.search(r"http://\S+", server.stdout.readline())[0]
            lines = iter(server.stdout.readline, "")
            server.link = next(found[0] for x in lines if (found := re.search(r"\S+#key=\w+", x)))
            yield server
        finally:
            server.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[only_here])


class Tab:
    """A page, with what a user does on it. `trouble` lists script errors and outside requests."""

    loses_packets = False  # if so, the browser's complaints about the network are no trouble

    def __init__(self, browser, url, before=""):
        """`before` is a script that runs ahead of the page's own."""
        self.page = browser.new_page()
        if before:
            self.page.add_init_script(before)
        self.page.set_viewport_size({"width": 1366, "height": 768})
        self.page.set_default_timeout(30_000)
        self.trouble = []
        self.page.on("pageerror", lambda error: self.trouble.append(str(error)))
        self.page.on("console", self._console)
        self.page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), self._block)
        self.page.goto(url)
        self.page.wait_for_selector(".dl main")

    def _console(self, message):
        if message.type == "error":
            self.trouble.append(message.text)

    def _block(self, route):
        self.trouble.append(route.request.url)
        route.abort()

    def settle(self):
        """Wait until every request is answered and no job runs."""
        self.page.wait_for_function(
            "() => !document.querySelector('.dl[data-waiting], .dl .toast progress')",
            timeout=180_000,  # with an empty cache, Table 3 waits for seven loops
        )

    def reload(self):
        self.page.reload()
        self.page.wait_for_selector(".dl main")
        self.settle()

    def button(self, name):
        """To click without waiting for the answer."""
        return self.page.get_by_role("button", name=name).first

    def click(self, name):
        target = self.page.locator(".dl button:visible, .dl summary:visible")
        target.filter(has_text=re.compile(rf"^\s*{re.escape(name)}")).first.click()
        self.settle()

    def fill(self, label, text):
        self.page.get_by_label(label).first.fill(text)
        self.page.get_by_label(label).first.press("Enter")
        self.settle()

    def choose(self, label, value):
        self.page.locator(
            f"label:has-text('{label}') select, select[aria-label='{label}']"
        ).first.select_option(value)
        self.settle()

    def go(self, cycle):
        self.fill("Cycle to go to", str(cycle))

    def upload(self, command, name, content):
        frames = self.frames
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        self.page.locator(f"input[data-command={command}]").set_input_files(file)
        self.page.wait_for_selector(f".dl:not([data-frames='{frames}']), .toast.bad")
        self.settle()

    def open_sharing(self):
        """Open Keep and share, and every group in it."""
        self.click("Keep and share")
        shut = self.page.locator(".share .menu details:not([open]) > summary:visible")
        for _ in range(shut.count()):
            shut.first.click()

    def download(self, name):
        self.open_sharing()
        with self.page.expect_download() as download:
            self.click(name)
        return download.value.path().read_bytes()

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    @property
    def cycle(self):
        return int(self.text(".cycle").replace(",", ""))

    @property
    def frames(self):
        return int(self.page.get_attribute(".dl", "data-frames"))
