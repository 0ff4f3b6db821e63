"""Firefox and WebKit, the engine of Safari and of iPhones, as the system has them.

Playwright drives only its own builds of these, so Selenium does it here. It is given each driver's
path, without which it would download one.
"""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from operator import methodcaller

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.support.wait import WebDriverWait
from urllib3.exceptions import ReadTimeoutError

LAUNCHES = 5
PROGRAMS = {
    "firefox": [("firefox-esr", "firefox"), ("geckodriver",)],
    "webkit": [("WebKitWebDriver",), ("Xvfb",)],
}
# A page may draw an element again, or cover it, between two commands.
PASSING = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)
NOTE_ERRORS = """
    window.errors = [];
    addEventListener('error', event => errors.push(event.message));
    addEventListener('unhandledrejection', event => errors.push(String(event.reason)));
    console.error = error => errors.push(String(error));  // Vue catches errors, and logs them
"""
VISIBLE = """
    const [selector, text] = arguments;
    const words = each => [each.innerText, each.ariaLabel, each.labels?.[0]?.innerText].join();
    return [...document.querySelectorAll(selector)].filter(each =>
        each.checkVisibility() && each.ariaDisabled !== 'true' && words(each).includes(text));
"""
# WebKit would ask where to save the file, in a window that no driver can reach.
CATCH_DOWNLOAD = """
    URL.createObjectURL = blob => (blob.text().then(text => (window.downloaded = text)), 'blob:');
    HTMLAnchorElement.prototype.click = () => {};
"""


def programs_for(engine):
    """The path of each program that this engine needs, or None where it is missing."""
    return [next(filter(None, map(shutil.which, names)), None) for names in PROGRAMS[engine]]


@contextmanager
def launched(engine):
    """Yield a driver. Its proxy, for all but 127.0.0.1, is a port of ours that accepts nothing."""
    with socket.socket() as dead_end:
        dead_end.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{dead_end.getsockname()[1]}"
        proxy = webdriver.Proxy(
            {"httpProxy": address, "sslProxy": address, "noProxy": ["127.0.0.1"]}
        )
        launch = {"firefox": _firefox, "webkit": _webkit}[engine]
        with launch(proxy, *programs_for(engine)) as driver:
            yield driver


def _firefox(proxy, firefox, geckodriver):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.proxy = firefox, proxy
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(geckodriver))


@contextmanager
def _webkit(proxy, webkit_driver, xvfb):
    """It has no headless mode, so it gets a screen in memory."""
    options = webdriver.WebKitGTKOptions()
    options.proxy = proxy
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = f":{screen.stdout.readline().strip()}"
            environment = os.environ | {"DISPLAY": display, "GDK_BACKEND": "x11"}
            with _webkit_started(webkit_driver, environment, options) as driver:
                yield driver
        finally:
            screen.terminate()


@contextmanager
def _webkit_started(webkit_driver, environment, options):
    """On a busy machine, one launch in twenty never answers. So it is given up, and tried again."""
    for _ in range(LAUNCHES):
        service = webdriver.WebKitGTKService(webkit_driver, env=environment)
        service.start()
        try:
            url, config = service.service_url, ClientConfig(service.service_url, timeout=30)
            try:
                driver = webdriver.Remote(url, options=options, client_config=config)
            except ReadTimeoutError:
                continue
            config.timeout = 120
            with driver:
                yield driver
            return
        finally:
            service.stop()
    raise AssertionError(f"WebKit did not start in {LAUNCHES} tries")


class Window:
    """A window of its own, with what a user does in it. Each action waits for its element."""

    def __init__(self, driver, url, width=1366):
        driver.switch_to.new_window("window")
        driver.set_window_size(width, 850)
        driver.get(url)
        driver.execute_script(NOTE_ERRORS)
        self._driver, self._handle = driver, driver.current_window_handle

    @property
    def driver(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, look, wanted=""):
        wait = WebDriverWait(self.driver, 60, 0.05, PASSING)
        try:
            return wait.until(lambda _: look())
        except exceptions.TimeoutException:
            page = self.run("return [window.errors, document.body.innerText]")
            raise AssertionError(f"Waited in vain for {wanted}: {page}") from None

    def on(self, selector, text, action):
        """Apply `action` to the first visible match that has this text, as soon as there is one."""

        def attempt():
            found = self.run(VISIBLE, selector, text)
            return found and [action(found[0])]

        return self.until(attempt, f"{selector} with {text!r}")[0]

    def shows(self, text, selector="main"):
        self.on(selector, text, bool)

    def text(self, selector):
        return self.on(selector, "", lambda element: " ".join(element.text.split()))

    def click(self, text, selector="button, summary, a"):
        self.on(selector, text, lambda element: element.click())
        self.settle()

    def fill(self, label, text):
        for keys in (Keys.CONTROL + "a", text + Keys.ENTER):
            self.on("input", label, methodcaller("send_keys", keys))
        self.settle()

    def settle(self):
        """Wait until the app has every request answered, and runs no job."""
        busy = ".dl[data-waiting], .dl .toast progress"
        self.until(lambda: not self.driver.find_elements(By.CSS_SELECTOR, busy), "an answer")

    def download(self, button):
        """Return the text of the file that this button offers."""
        self.run(CATCH_DOWNLOAD)
        self.click(button)
        return self.until(lambda: self.run("return window.downloaded"), "a download")

    def reload(self):
        assert self.errors == []
        self.driver.refresh()
        self.run(NOTE_ERRORS)

    @property
    def errors(self):
        return self.run("return window.errors")

    def close(self):
        self.driver.close()
        self._driver.switch_to.window(self._driver.window_handles[0])
